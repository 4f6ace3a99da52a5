"""`grader grade`: a whole class."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import GraderFault, UsageError
from grader.intake.files.encoding import ENCODING_HELP, codec_named
from grader.intake.files.tree import tidy_name
from grader.phrasing import counted

if TYPE_CHECKING:
    from grader.classroom.class_run import ClassReport, ClassRequest

FORGET = "none"
_Settings = dict[str, tuple[str, Callable[[str], object], object]]
"""For each option: the field that remembers it, how to parse it, and its value once it is forgotten."""
_STATUSES = {
    "graded": "graded",
    "build_failed": "did not build",
    "no_submission": "with nothing to grade",
    "error": "without a score",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT", help="a bundled assignment's name, or an assignment's folder")
    add("source", metavar="SOURCE", type=Path, help="an LMS download, or a folder with one entry for each student")
    add("--out", metavar="DIR", type=Path, required=True, help="the results folder; a rerun redoes only what changed")
    add("--jobs", metavar="N", type=int, help="how many submissions to grade at once (default: one for each core)")
    add("--show-hidden", action="store_true", help="put hidden checks' messages in the students' reports")
    add("--drop-absent", action="store_true", help="remove the students who are no longer in the download")
    add(
        "--forget-attempts",
        metavar="STUDENT",
        action="append",
        help="keep only this download's attempts of that student; may be repeated",
    )
    add("--scheduler", metavar="ADDRESS", help="grade on a Dask cluster, such as tcp://127.0.0.1:8786")
    add("--no-sandbox", action="store_true", help="run the students' programs with all your rights")
    add = parser.add_argument_group("remembered in DIR", f"Give one again to change it, or as `{FORGET}`.").add_argument
    add("--attempt", choices=("latest", "first", "best", FORGET), help="which attempt counts (default: latest)")
    add("--seed", metavar="N", help="the seed for chance (default: 0, as in `grader check`)")
    add("--language", help="grade only this language's files (default: detected for each student)")
    add("--subfolder", metavar="PATH", help="read only this folder of each student's work, such as hw1")
    add("--as-of", metavar="TIME", help="for git clones: grade the last commit up to then, by the student's own dates")
    add("--roster", metavar="FILE", help="a table of the class, so that missing students get a row")
    add("--groups", metavar="FILE", help="a table with the columns `group` and `student`: each member gets the mark")
    add("--due", metavar="TIME", help='the due date, such as "2026-10-05 23:59"')
    add("--time-zone", metavar="ZONE", help="of the due date and of the download's times, such as America/New_York")
    add("--late-penalty", metavar="AMOUNT", help="for each day or part of one: points (5), or of full marks (10%%)")
    add("--late-cap", metavar="AMOUNT", help="the most that lateness can cost")
    add("--grace", metavar="MINUTES", help="how long after the due date work still counts as on time")
    add("--times", metavar="FILE", help="a table with the columns `student` and `submitted at`")
    add("--encoding", metavar="NAME", help=ENCODING_HELP)


def run(arguments: argparse.Namespace) -> int:
    from grader.assignment.loading import load_assignment
    from grader.classroom.class_run import grade_class
    from grader.reports.escaping import printable

    assignment = load_assignment(arguments.assignment)
    request = _request(arguments)
    assignment.chosen_languages(request.options.language or "")  # Refuses before anything is written.
    outcome = grade_class(assignment, request)
    for line in _summary_lines(outcome, arguments.out):
        print(printable(line).replace("\n", " "))
    faults = [line for line in outcome.class_state.lines if line.status == "error"]
    if not faults:
        return 0
    who = faults[0].student + (f" and {len(faults) - 1} more have" if len(faults) > 1 else " has")
    if outcome.missing_tool:
        raise UsageError(f"{who} no score. {outcome.missing_tool}")
    raise GraderFault(f"{who} no score, and will be tried again by the same command. {faults[0].message}")


def _request(arguments: argparse.Namespace) -> "ClassRequest":
    from grader.classroom.class_run import ClassRequest
    from grader.classroom.folder import ResultsFolder
    from grader.classroom.records import ClassState
    from grader.grading.engine import Options
    from grader.intake.people.groups import read_groups
    from grader.intake.people.roster import Roster, read_roster
    from grader.marking.times_file import read_times
    from grader.sandbox.isolation import choose_isolation
    from grader.workers.pool import usable_cores

    if arguments.jobs is not None and arguments.jobs < 1:
        raise UsageError("--jobs must be 1 or more. Leave it out to use every core.")
    isolation = choose_isolation(required=True, disabled=arguments.no_sandbox)
    class_state = ResultsFolder(arguments.out).class_state() or ClassState(assignment="")
    options: dict[str, Any] = {"seed": class_state.seed, "language": class_state.language}
    options |= _changed_settings(
        arguments, {"seed": ("seed", _parse_seed, 0), "language": ("language", str.lower, None)}
    )
    encoding = None if arguments.encoding == FORGET else codec_named(arguments.encoding or class_state.encoding)
    roster = read_roster(Path(arguments.roster), encoding) if _names_a_file(arguments.roster) else Roster(())
    groups = read_groups(Path(arguments.groups), encoding) if _names_a_file(arguments.groups) else Roster(())
    times, guess = read_times(Path(arguments.times), encoding) if _names_a_file(arguments.times) else ((), "")
    return ClassRequest(
        source=arguments.source,
        out=arguments.out,
        options=Options(seed=options["seed"], language=options["language"] or None, isolation=isolation),
        jobs=arguments.jobs or usable_cores(),
        scheduler=arguments.scheduler,
        show_hidden=arguments.show_hidden,
        drop_absent=arguments.drop_absent,
        forget_attempts=tuple(arguments.forget_attempts or ()),
        settings=_setting_changes(arguments),
        policy=_policy_changes(arguments),
        roster=None if arguments.roster is None else roster.people,
        groups=None if arguments.groups is None else groups.people,
        times=None if arguments.times is None else times,
        encoding=encoding,
        notes=tuple(filter(None, (roster.guess, groups.guess, guess))),
    )


def _names_a_file(given: str | None) -> bool:
    return given not in (None, FORGET)


def _changed_settings(arguments: argparse.Namespace, settings: _Settings) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for option, (name, parse, unset) in settings.items():
        if (given := getattr(arguments, option)) is not None:
            try:
                changes[name] = unset if given == FORGET else parse(given)
            except ValueError as problem:
                raise UsageError(f"--{option.replace('_', '-')}: {problem}.") from None
    return changes


def _setting_changes(arguments: argparse.Namespace) -> dict[str, Any]:
    from grader.marking.times import parse_deadline

    settings: _Settings = {
        "attempt": ("attempt", str, "latest"),
        "subfolder": ("subfolder", _parse_subfolder, ""),
        "as_of": ("as_of", parse_deadline, None),
    }
    return _changed_settings(arguments, settings)


def _policy_changes(arguments: argparse.Namespace) -> dict[str, Any]:
    from grader.marking.policy import Amount
    from grader.marking.times import parse_deadline, time_zone

    settings: _Settings = {
        "due": ("due", parse_deadline, None),
        "time_zone": ("zone", lambda name: str(time_zone(name)), None),
        "late_penalty": ("penalty", Amount.parse, None),
        "late_cap": ("cap", Amount.parse, None),
        "grace": ("grace_minutes", _parse_minutes, 0),
    }
    changes = _changed_settings(arguments, settings)
    if arguments.due == FORGET:
        changes.setdefault("penalty", None)
    return changes


def _parse_seed(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f'"{text}" is not a whole number') from None


def _parse_subfolder(text: str) -> str:
    parts = [part for part in tidy_name(text).replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts:
        raise ValueError(f'"{text}" leaves the student\'s work. Give a path inside it, such as hw1')
    return "/".join(parts)


def _parse_minutes(text: str) -> int:
    if not text.isdecimal() or len(text) > 6:
        raise ValueError(f'"{text}" is not a whole number of minutes')
    return int(text)


def _summary_lines(outcome: "ClassReport", out: Path) -> Iterator[str]:
    from grader.phrasing import listed

    lines = outcome.class_state.lines
    yield from outcome.notes
    counts: Counter[str] = Counter(line.status for line in lines)
    statuses = ", ".join(f"{counts[status]} {words}" for status, words in _STATUSES.items() if counts[status])
    yield f"{outcome.class_state.title}, {counted(len(lines), 'student')}: {statuses}."
    if outcome.graded < len(lines):
        yield f"{counted(outcome.graded, 'submission')} had to be run; the other results were kept."
    if outcome.newcomers:
        yield f"New since the last run: {listed(outcome.newcomers)}."
    if outcome.moves:
        yield f"Marks moved for {counted(len(outcome.moves), 'student')}:"
    for move in outcome.moves:
        before, after = ("no score" if total is None else total for total in (move.before, move.after))
        yield f"  {move.student}: {before} -> {after} ({'; '.join(move.causes)})"
    if outcome.needing_a_look:
        yield f"Flagged for a look on the dashboard: {counted(outcome.needing_a_look, 'student')}."
    if unmarked := sum(bool(line.unmarked) and line.status != "no_submission" for line in lines):
        yield f"Manual marks are still missing for {counted(unmarked, 'student')}: fill in {out / 'marks.csv'}."
    if outcome.alike:
        yield outcome.alike.summary
    yield f"Grades:    {out / 'grades.csv'}"
    yield f"Reports:   {out / 'reports'}"
    yield f"Dashboard: {out / 'index.html'}"
    if outcome.alike:
        yield f"Similar:   {out / 'similar' / 'index.html'}"
