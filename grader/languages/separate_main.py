"""Builds a program whose class is started from a second file, as with the Main that an IDE makes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.languages.duplicate_files import plain_stem
from grader.languages.language import Build, BuildRequest, Toolchain
from grader.source.outline import Outline

_TEST_FILE = re.compile(r"Test|(?<![A-Za-z])test")


def build_with_launcher(toolchain: Toolchain, outlines: Sequence[Outline], request: BuildRequest) -> Build:
    """Where the one class that is asked for has no main, run the one other file that uses it."""
    files = [one.file for one in outlines]
    owners = [one for one in outlines if any(declared.name == request.main for declared in one.classes)]
    users = [
        one
        for one in outlines
        if request.main in one.names
        and one not in owners
        and (one.has_main or not one.classes)
        and not (one.graphical or one.broken or _TEST_FILE.search(one.stem))
    ]
    if request.classes != (request.main,) or not owners or any(one.has_main for one in owners) or len(users) != 1:
        return toolchain.build(files, request)
    starters = [declared.name for declared in users[0].classes if declared.method("main")]
    launcher = starters[0] if starters else plain_stem(users[0].file.path)
    build = toolchain.build(files, replace(request, classes=(*request.classes, launcher)))
    if launcher not in build.mains or request.classes[0] in build.broken:
        return toolchain.build(files, request)
    note = f"{request.main} does not start the program itself, so we ran {users[0].file.path}."
    return replace(build, mains={**build.mains, request.classes[0]: build.mains[launcher]}, notes=(*build.notes, note))
