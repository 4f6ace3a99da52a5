"""`grader doctor`: says what this machine can grade and isolate."""

import argparse
import os
import platform

from grader.errors import GraderFault, UsageError
from grader.languages.capabilities import Releases, Suites
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, with_capability
from grader.resources import cache_folder
from grader.sandbox.isolation import NO_ISOLATION, Isolation, choose_isolation, examine_processes, survey
from grader.version import VERSION


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", metavar="ASSIGNMENT", help="also install this assignment's libraries")


def run(arguments: argparse.Namespace) -> int:
    isolation = choose_isolation(required=False)
    print(f"Gradewright {VERSION} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Cache: {cache_folder()}\n\nLanguages")
    working = [_examine(language, isolation) for language in LANGUAGES.values()]
    print("\nTest frameworks, for `grader new --tests`")
    for language in with_capability(Suites).values():
        print(f"  {language.title}: {language.suite_support().framework_advice()}")
    if arguments.assignment:
        _install_libraries(arguments.assignment)
    print("\nIsolation")
    for mechanism in survey():
        advice = "" if mechanism.works else f": {mechanism.reason}. {mechanism.remedy}"
        print(f"  {'ok' if mechanism.works else 'no'}  {mechanism.name}{advice}")
    print(f"\nIn force: {isolation.name}.")
    if isolation == NO_ISOLATION:
        print("`grader check` runs without isolation. `grader grade` refuses until you give it --no-sandbox.")
    return 0 if any(working) else UsageError.exit_code


def _install_libraries(name: str) -> None:
    """After this, grading needs no network."""
    from grader.assignment.language_tools import ready_libraries
    from grader.assignment.loading import load_assignment

    assignment = load_assignment(name)
    ready_libraries(assignment)
    names = [
        *(assignment.libraries.versions or assignment.libraries.packages),
        *(file.name for file in assignment.libraries.files),
    ]
    print(f"\nLibraries of {assignment.slug}\n  ok  {', '.join(names) or 'it has none'}")


def _examine(language: Language, isolation: Isolation) -> bool:
    """Start a real host, since a tool that is installed may still not run in the sandbox."""
    from contextlib import closing

    from grader.languages.language import BuildRequest
    from grader.languages.terminal import TerminalToolchain
    from grader.running.chance import Chance
    from grader.running.hosted.connection import Host
    from grader.sandbox.limits import Limits

    try:
        with closing(language.toolchain()) as toolchain:
            level = language.default_level if isinstance(language, Releases) else ""
            if isinstance(toolchain, TerminalToolchain):
                language.version()
                if not (processes := examine_processes(isolation)).works:
                    raise UsageError(f"the sandbox cannot run a compiler: {processes.reason}. {processes.remedy}")
            else:
                payload = {**toolchain.build([], BuildRequest((), None, level)).payload, "plain": False}
                with closing(Host(toolchain.host_command(Limits()), isolation, Limits(), payload)) as host:
                    host.start_run(Chance(0), {}, 0, once=True)
    except (UsageError, GraderFault) as error:
        print(f"  no  {language.title}: {error}")
        return False
    print(f"  ok  {language.title} {language.version()}")
    return True
