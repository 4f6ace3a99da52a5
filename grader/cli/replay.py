"""`grader replay`: runs one failing case again."""

import argparse
import sys

from grader.api.console import Console
from grader.cli.shared_options import add_running_arguments, find_work, options_from
from grader.errors import UsageError
from grader.grading.case_code import parse_case
from grader.grading.engine import Engine, find_check
from grader.grading.replaying import replay
from grader.reports.escaping import printable
from grader.reports.terminal import check_text, steps_text, transcript_text

NO_STEPS = (
    "There are no steps to show. They need a Java or Python program whose own code runs in this case, "
    "and that does the same when it is run again."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="a bundled slug, a folder or a kit")
    parser.add_argument("path", metavar="PATH", help="the work to run")
    parser.add_argument("case", metavar="CASE", help="as the feedback printed it")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--interactive", action="store_true", help="type the input yourself, under the same chance")
    way.add_argument("--steps", action="store_true", help="also show each line that ran, and what it did")
    add_running_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    work = find_work(arguments.assignment, arguments.path, encoding=arguments.encoding)
    case = parse_case(arguments.case)
    if find_check(work.assignment, case.check).hidden and not arguments.show_hidden:
        raise UsageError(f"{case.check} is a hidden check. Add --show-hidden to replay it.")
    with Engine(work.assignment, options_from(arguments)) as engine, replay(engine, work.read(), case) as again:
        if arguments.interactive:
            if again.console is None:
                raise UsageError("this case is not a dialogue, so there is nothing to type. Leave out --interactive.")
            return _play_interactively(again.console)
        trace = again.trace() if arguments.steps else ()
    print(f"{printable(again.verdict.title)}\n")
    if again.steps:
        print(f"{transcript_text(again.steps)}\n")
    passed = again.verdict.status == "passed"
    if arguments.steps and not passed:
        print(f"{steps_text(trace, again.sources) if trace else NO_STEPS}\n")
    print("This case passes now." if passed else check_text(again.verdict, work.replay_prefix))
    return 0 if passed else 1


def _play_interactively(console: Console) -> int:
    print("Your program is running with the same chance as in that case. You type the input.\n", file=sys.stderr)
    print(printable(console.read()), end="", flush=True)
    while console.waiting:
        line = sys.stdin.readline()
        if not line:
            return 0
        print(printable(console.send(line.rstrip("\r\n"))), end="", flush=True)
    if fault := console.fault:
        places = [f"  {finding.where}: {finding.source.strip()}" for finding in fault.findings]
        print(printable("\n".join(["", fault.message, *places])))
    return 1 if console.fault else 0
