"""`grader new`: starts an assignment, from an example or from a course's own tests."""

import argparse
import shlex
from pathlib import Path

from grader.authoring.new import kinds, new_assignment
from grader.errors import UsageError
from grader.languages.capabilities import ObjectCalls
from grader.languages.registry import LANGUAGES, toolchain_versions, with_capability
from grader.reports.templating import render


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or an empty folder")
    parser.add_argument("--kind", choices=kinds(), default="console", help="what students write (default: console)")
    parser.add_argument(
        "--language", choices=[*LANGUAGES, "both"], default="both", help="(default: both Java and Python)"
    )
    own = parser.add_argument_group("to start from a course's own tests")
    own.add_argument(
        "--tests",
        type=Path,
        metavar="PATH",
        help="pytest, unittest, doctest, JUnit, check50, Classroom, ok, otter, nbgrader, or .in and .out files",
    )
    own.add_argument("--solution", type=Path, metavar="FOLDER", help="the model answer, which must pass them")
    own.add_argument("--starter", type=Path, metavar="FOLDER", help="what students are given (default: we make one)")
    own.add_argument(
        "--library",
        action="append",
        default=[],
        metavar="NAME_OR_PATH",
        help="a package, a library's file or a folder of those; repeat it for more",
    )
    own.add_argument("--no-sandbox", action="store_true", help="run the tests without isolation")


def run(arguments: argparse.Namespace) -> int:
    if arguments.tests or arguments.solution or arguments.starter or arguments.library:
        return _import_course(arguments)
    languages = list(with_capability(ObjectCalls)) if arguments.language == "both" else [arguments.language]
    ready = [name for name, version in toolchain_versions(languages).items() if version]
    try:
        new_assignment(arguments.folder, arguments.kind, languages)
    except UsageError as error:
        if ready and ready != languages:
            raise UsageError(f"{error} To do without those tools, add --language {ready[0]}.") from error
        raise
    print(render("authoring/started.txt.j2", folder=shlex.quote(str(arguments.folder)), language=languages[0]), end="")
    return 0


def _import_course(arguments: argparse.Namespace) -> int:
    from grader.authoring.formats.course_format import Given
    from grader.authoring.formats.registry import adopt_format
    from grader.authoring.suite_import import adopt_course
    from grader.reports.escaping import printable
    from grader.sandbox.isolation import choose_isolation

    if not (arguments.tests and arguments.solution):
        raise UsageError("give both --tests and --solution. Without tests, name libraries in assignment.toml.")
    isolation = choose_isolation(required=False, disabled=arguments.no_sandbox)
    given = Given(arguments.tests, arguments.solution, arguments.library, isolation, arguments.starter)
    made = adopt_format(arguments.folder, given)
    made = made or adopt_course(
        arguments.folder, given.tests, given.solution, given.starter, given.libraries, isolation
    )
    print(printable(render("authoring/adopted.txt.j2", made=made, folder=shlex.quote(str(arguments.folder)))), end="")
    return 0
