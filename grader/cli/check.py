"""`grader check`: grades one submission, and prints its report."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from grader.cli.shared_options import Work, add_running_arguments, find_work, options_from
from grader.errors import GraderFault, UsageError
from grader.grading.case_code import replay_command
from grader.grading.engine import Engine
from grader.reports.disclosure import for_student
from grader.result import Result

NOT_ISOLATED = (
    "grader: this submission ran with no isolation, so its code could have read the hidden checks or forged its score. "
    "`grader doctor` says why. Take the mark of record from `grader grade` on a machine that isolates."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", metavar="ASSIGNMENT", help="a bundled slug, a folder or a kit")
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file, folder, archive or notebook (default: .)")
    parser.add_argument("--json", action="store_true", help="print the Result alone on stdout")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="play other cases (default: 0)")
    parser.add_argument("--only", action="append", default=[], metavar="CHECK", help="run this check; may be repeated")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write the feedback as a page")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    parser.add_argument("--gradescope", type=Path, metavar="FILE", help="also write Gradescope's results.json")
    parser.add_argument("--watch", action="store_true", help="check again at every save")
    add_running_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.watch and arguments.json:
        raise UsageError("--json prints one Result, so it cannot be used with --watch.")
    work = find_work(arguments.assignment, arguments.path, arguments.language, arguments.encoding)
    only = tuple(name for names in arguments.only for name in names.split(","))
    with Engine(work.assignment, options_from(arguments, arguments.seed, only)) as engine:
        if arguments.watch:
            from grader.cli.watch import watch

            watch(work, engine, lambda result: _report(result, work, arguments))
        result = engine.grade(work.read())
    _report(result, work, arguments)
    if result.status == "error":
        raise GraderFault(result.message)
    return 0 if result.status == "graded" and all(check.status == "passed" for check in result.checks) else 1


def _report(whole: Result, work: Work, arguments: argparse.Namespace) -> None:
    result = whole if arguments.show_hidden else for_student(whole)
    if arguments.json:
        sys.stdout.buffer.write(result.to_json())
    else:
        _show(result, work)
    if arguments.html:
        from grader.reports.student_page import student_page

        _write(arguments.html, student_page(result, show_hidden=True, replay_prefix=work.replay_prefix))
    if arguments.junit:
        from grader.reports.junit import junit_xml

        _write(arguments.junit, junit_xml(result, replay_prefix=work.replay_prefix))
    if arguments.gradescope:
        _write(arguments.gradescope, _for_gradescope(whole))


def _for_gradescope(result: Result) -> str:
    """Students read it at home, in their kit. Only staff are told about isolation, on stderr and in `extra_data`."""
    from grader.reports.gradescope import gradescope_results

    if result.isolation == "none":
        print(NOT_ISOLATED, file=sys.stderr)
    return gradescope_results(result, replay_prefix=replay_command(result.assignment, "."))


def _show(result: Result, work: Work) -> None:
    from grader.reports.terminal import terminal_report, wants_colour

    width = min(shutil.get_terminal_size().columns, 100)
    heading = work.path.resolve().name
    colour = wants_colour(sys.stdout)
    text = terminal_report(result, replay_prefix=work.replay_prefix, colour=colour, width=width, heading=heading)
    if os.environ.get("GITHUB_ACTIONS") != "true":
        print(text.rstrip("\n"))
        return
    from grader.reports.github import annotations, guarded, job_summary

    root = Path(os.path.relpath(work.path if work.path.is_dir() else work.path.parent)).as_posix()
    print(guarded(text).rstrip("\n"))
    print(annotations(result, root="" if root == "." else root), end="")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(job_summary(result, replay_prefix=work.replay_prefix))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
