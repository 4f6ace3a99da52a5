"""Parses the command line, and turns every way of stopping into an exit code."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from grader.errors import GraderFault, UsageError, unforeseen
from grader.version import VERSION

# Each has a module `grader.cli.<name>` with `add_arguments(parser)` and `run(arguments) -> int`.
# Only the chosen one is imported, so that `grader --help` starts at once.
COMMANDS = {
    "list": "List the bundled assignments",
    "check": "Grade one submission",
    "replay": "Run one failing case again, step by step",
    "grade": "Grade a class from a folder or an LMS download",
    "mend": "Keep a copy of one student's work to mend, with a deduction",
    "review": "Mark a graded class by hand, in the browser",
    "similar": "Show which submissions are unusually alike",
    "history": "List who changed which mark, or undo a change",
    "export": "Write a gradebook, feedback or tidied sources from a results folder",
    "new": "Start an assignment",
    "verify": "Test an assignment's checks against its references",
    "handout": "Render an assignment's handout",
    "release": "Build the student kit",
    "doctor": "Say what this machine can grade and isolate",
}
DEBUG_HELP = "show tracebacks of the grader's own faults"


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _never_fail_on_encoding()
    # Looking for garbage among what was only just imported, and again at exit, took a tenth of a student's check.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        arguments = _parser(words).parse_args(words)
        gc.freeze()
        gc.set_threshold(10_000)
        code: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if "--debug" in words:
            import traceback

            traceback.print_exc()
        return _report(error)
    return code


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="grader", description="Gradewright grades programming assignments.")
    parser.add_argument("--version", action="version", version=f"gradewright {VERSION}")
    parser.add_argument("--debug", action="store_true", help=DEBUG_HELP)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    chosen = next((word for word in words if not word.startswith("-")), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.")
        if name == chosen:
            module = importlib.import_module(f"grader.cli.{name}")
            module.add_arguments(command)
            command.add_argument("--debug", action="store_true", default=argparse.SUPPRESS, help=DEBUG_HELP)
            command.set_defaults(run=module.run)
    return parser


def _report(error: Exception) -> int:
    from grader.reports.escaping import printable

    if isinstance(error, UsageError | GraderFault):
        message, code = str(error), error.exit_code
    elif isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        message, code = f"{where}{error.strerror}. Put that right, then run the command again.", UsageError.exit_code
    elif isinstance(error, ModuleNotFoundError):
        remedy = "A kit's wheel installs only what checking needs. For the other commands, install Gradewright in full."
        message, code = f"this needs the library {error.name}, which is not installed. {remedy}", UsageError.exit_code
    else:
        message, code = str(unforeseen(error)), GraderFault.exit_code
    print(f"grader: {printable(message)}", file=sys.stderr)
    return code


def _never_fail_on_encoding() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows gives a pipe or a file an old code page, which has no tick and few alphabets.
            legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if legacy else None, errors="backslashreplace")
