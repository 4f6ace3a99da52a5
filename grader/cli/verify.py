"""`grader verify`: tests an assignment's checks against its references."""

import argparse
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import closing

from grader.assignment.loading import load_assignment
from grader.assignment.model import Assignment
from grader.authoring.mutation import mutation_verdicts, survivors_path
from grader.authoring.recording import uses_recordings
from grader.authoring.references import Reference, references_of
from grader.authoring.suite_advice import older_listing
from grader.authoring.suite_discovery import record_suite
from grader.authoring.survivors import read_survivors
from grader.authoring.verdict import Verdict
from grader.authoring.verify import handout_verdict, points_verdict, recordings_verdict, reference_verdicts
from grader.authoring.verify_advice import case_advice
from grader.authoring.verify_pool import VerifyPool
from grader.errors import UsageError
from grader.grading.engine import Options
from grader.languages.registry import prepare, suffixes
from grader.phrasing import counted
from grader.reports.escaping import printable
from grader.reports.terminal import wants_colour
from grader.reports.text_layout import without_commands
from grader.sandbox.isolation import choose_isolation
from grader.workers.pool import usable_cores

MARKS = {"sound": ("✓", 32), "fault": ("✗", 31), "note": ("-", 33)}
LINE_SECONDS = 10.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="a bundled slug or an assignment's folder")
    parser.add_argument("--language", help="verify this language alone (default: each of the assignment's)")
    parser.add_argument("--seeds", type=int, default=10, metavar="N", help="for each correct reference (default: 10)")
    parser.add_argument("--jobs", type=int, metavar="N", help="work in N processes (default: one for each core)")
    parser.add_argument("--record", action="store_true", help="first record what the reference prints and returns")
    parser.add_argument("--mutate", action="store_true", help="also try small faults in the model answer")
    parser.add_argument("--mutate-only", metavar="FILE", help="as --mutate, in the files that match this pattern")
    parser.add_argument("--save-survivors", action="store_true", help="as --mutate, and add to survivors.toml")
    parser.add_argument("--no-sandbox", action="store_true", help="run the code without isolation")


def run(arguments: argparse.Namespace) -> int:
    for name in ("seeds", "jobs"):
        if getattr(arguments, name) is not None and getattr(arguments, name) < 1:
            raise UsageError(f"--{name} must be 1 or more.")
    isolation = choose_isolation(required=False, disabled=arguments.no_sandbox)
    notes = record_suite(arguments.assignment, isolation) if arguments.record else ()
    assignment = load_assignment(arguments.assignment)
    languages = assignment.chosen_languages(arguments.language)
    references = {language: references_of(assignment, language) for language in languages}
    prepare(suffixes(languages, assignment.known_languages))
    print(printable(assignment.title))
    faults = _show([points_verdict(assignment), *older_listing(assignment, isolation)])
    _show(Verdict("note", note) for note in notes)
    if uses_recordings(assignment):
        recordings = recordings_verdict(assignment, languages, isolation, save=arguments.record)
        if _show([recordings]):
            print("\nNothing more can be verified until the recordings are right.")
            return 1
    jobs = arguments.jobs or usable_cores()
    recorded = load_assignment(str(assignment.folder))
    with closing(VerifyPool(recorded, Options(isolation=isolation), jobs, _Progress())) as pool:
        for language in languages:
            print(f"\n{assignment.known_languages[language].title}", flush=True)
            found = _verify_language(assignment, references[language], pool, arguments)
            if not found and language == languages[-1]:
                _show(case_advice(recorded, language, isolation))
            faults += found
    print(f"\nFound {counted(faults, 'fault')}." if faults else "\nFound no faults.")
    return 1 if faults else 0


def _verify_language(
    assignment: Assignment, references: Sequence[Reference], pool: VerifyPool, arguments: argparse.Namespace
) -> int:
    solution = references[0]
    read_survivors(survivors_path(assignment, solution.language))  # A mistake in it should not wait for the mutants.
    verdicts = list(reference_verdicts(assignment, references, arguments.seeds, pool))
    faults = _show(verdicts)
    if any(verdict.halts for verdict in verdicts):
        return faults + _show([Verdict("note", "The rest waits until the model answer passes")])
    faults += _show([handout_verdict(assignment, solution.language)])
    if arguments.mutate or arguments.mutate_only or arguments.save_survivors:
        pattern = arguments.mutate_only or "*"
        faults += _show(mutation_verdicts(assignment, solution, pool, pattern, save=arguments.save_survivors))
    return faults


def _show(verdicts: Iterable[Verdict]) -> int:
    faults = 0
    for verdict in verdicts:
        mark, colour = MARKS[verdict.kind]
        mark = f"\x1b[{colour}m{mark}\x1b[0m" if wants_colour(sys.stdout) else mark
        details = [f"      {line}".rstrip() for line in verdict.details.split("\n") if verdict.details]
        print(f"  {mark} {without_commands(printable(chr(10).join([verdict.title, *details])))}", flush=True)
        faults += verdict.kind == "fault"
    return faults


class _Progress:
    """On stderr: one line that is written over on a terminal, and now and then a plain one anywhere else."""

    def __init__(self) -> None:
        self._shown_at = time.monotonic()

    def __call__(self, label: str, done: int, total: int) -> None:
        line = f"{label}: {done} of {total}"
        if wants_colour(sys.stderr):
            print(f"\r\x1b[K{line * (done < total)}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._shown_at >= LINE_SECONDS:
            self._shown_at = time.monotonic()
            print(line, file=sys.stderr, flush=True)
