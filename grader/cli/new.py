"""`grader new`"""

import argparse
import shlex
from pathlib import Path

from grader.authoring.new import kinds, new_assignment
from grader.errors import UsageError
from grader.languages.registry import LANGUAGES, toolchain_versions
from grader.reports.templating import render


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or an empty folder")
    parser.add_argument("--kind", choices=kinds(), default="console", help="what students write (default: console)")
    parser.add_argument("--language", choices=[*LANGUAGES, "both"], default="both", help="(default: both)")


def run(arguments: argparse.Namespace) -> int:
    languages = list(LANGUAGES) if arguments.language == "both" else [arguments.language]
    ready = [name for name, version in toolchain_versions(languages).items() if version]
    try:
        new_assignment(arguments.folder, arguments.kind, languages)
    except UsageError as error:
        if ready and ready != languages:
            raise UsageError(f"{error} To do without those tools, add --language {ready[0]}.") from error
        raise
    print(render("authoring/started.txt.j2", folder=shlex.quote(str(arguments.folder)), language=languages[0]), end="")
    return 0
