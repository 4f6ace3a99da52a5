"""Where a Java submission's files lie in the working folder."""

from collections.abc import Mapping, Sequence

from grader.languages.working_folder import laid_out, seen_from
from grader.source.outline import Outline

_MOST_SOURCES = 100
"""A run that writes a file costs the next one a new copy of them all."""


def working_files(built: Sequence[Outline], data: Mapping[str, bytes]) -> dict[str, bytes]:
    """A terminal starts a program beside its code and an IDE at the top of its project, so the paths of both work.

    The first of `built` is the file that the assignment asks for first.
    """
    folder = built[0].file.path.split("/")[:-1]
    package = built[0].package.split(".") if built[0].package else []
    root = _without(folder, package)
    project = _without(_without(root, ["main", "java"]), ["src"])
    sources = {one.file.path: one.file.text.encode(errors="replace") for one in built[:_MOST_SOURCES]}
    files = {**data, **sources}
    return laid_out([*seen_from(project, files), *seen_from(root, files), *seen_from(folder, data)])


def _without(folder: list[str], ending: list[str]) -> list[str]:
    return folder[: -len(ending)] if ending and folder[-len(ending) :] == ending else folder
