"""Puts a later attempt that holds only some files on top of the attempt before it."""

import posixpath
import re
from dataclasses import replace

from grader.intake.submission import SourceFile, Submission
from grader.phrasing import listed
from grader.result import Flag


def overlay(earlier: Submission, later: Submission) -> Submission:
    """Every file of `later`, and those of `earlier` of which it holds no newer version."""
    if not earlier.files:
        return later
    newer = {old.path: _newer_version(old, later.files) for old in earlier.files}
    carried = [old for old in earlier.files if newer[old.path] is None]
    if not carried:
        return later
    # A file that was sent again on its own belongs in the folder of the one that it replaces.
    folders = {new.path: posixpath.dirname(path) for path, new in newer.items() if new and "/" not in new.path}
    moved = [replace(new, path=posixpath.join(folders.get(new.path, ""), new.path)) for new in later.files]
    files = {file.path: file for file in (*carried, *moved)}
    note = f"Took {listed([file.path for file in carried])} from an earlier attempt: the later one has no such file."
    return Submission(
        later.student,
        tuple(files[path] for path in sorted(files)),
        tuple(dict.fromkeys((*later.notes, note, *earlier.notes))),
        tuple(dict.fromkeys((*later.flags, Flag("choice_of_attempt", note), *earlier.flags))),
    )


def _newer_version(old: SourceFile, files: tuple[SourceFile, ...]) -> SourceFile | None:
    """The file of the same name, or else one that is mostly the same lines: Game.java may be back as Final.java."""
    for new in files:
        if _plain_name(new) == _plain_name(old):
            return new
    lines = _lines(old)
    for new in files[:50]:
        others = _lines(new)
        if len(lines & others) > 0.6 * max(len(lines), len(others)):
            return new
    return None


def _plain_name(file: SourceFile) -> str:
    return re.sub(r"( ?\(\d+\)|-\d+)(?=\.\w+$)", "", posixpath.basename(file.path)).casefold()


def _lines(file: SourceFile) -> set[str]:
    return {line.strip() for line in file.text.split("\n") if len(line.strip()) > 3}
