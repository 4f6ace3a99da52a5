"""One student's file, folder or archive becomes a Submission. Nothing is unpacked to the disk."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.intake.files import size_limits
from grader.intake.files.attachments import (
    BUILD_FOLDERS,
    KINDS,
    PROGRAM_MARKS,
    WrittenWork,
    data_files,
    text_cells,
    written_work,
)
from grader.intake.files.encoding import Decoded, decode, is_text, unix_lines
from grader.intake.files.size_limits import MB, ReadingQuota, Unopened, Unreadable
from grader.intake.files.tree import ARCHIVE_SUFFIX, Node, on_disk
from grader.intake.submission import SourceFile, Submission
from grader.phrasing import listed, shortened
from grader.result import Flag

# What an editor or a browser adds after the real suffix, perhaps with a copy's number: Main.java (1).txt
_DISGUISED = re.compile(r"(.+)(\.\w+)( ?\(\d+\)|-\d+)?\.(?:txt|text|json)", re.IGNORECASE)
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_NOT_TEXT = {
    b"{\\rtf": "it is rich text (RTF), not plain text",
    b"%PDF-": "it is a PDF under another name",
    b"PK\x03\x04": "it is a Word file or a zip under another name",
    **dict.fromkeys(PROGRAM_MARKS, "it is compiled code, not source code"),
}
_MOST_NOTES = 5
_LAUNCHER_MARK = b"# Gradewright's launcher."
"""A kit's check.py begins so. It is often handed in with the work, and is none of it."""


def read_submission(
    path: Path,
    suffixes: Collection[str],
    student: str | None = None,
    *,
    ignore: Collection[str] = (),
    encoding: str | None = None,
) -> Submission:
    """Read the files that end in one of `suffixes`. `ignore` holds relative paths to leave out without a note."""
    if not os.path.exists(path):
        raise UsageError(f"There is no file or folder at {path}. Give the path of the work to grade.")
    node = on_disk(os.path.abspath(path), follow_link=True)
    name = node.name if node.is_folder else without_suffix(node.name)
    nodes = [node.named("") if node.is_folder else node]
    submission = read_nodes(nodes, suffixes, student or name, ignore=ignore, encoding=encoding)
    if submission.unopened and not submission.files:
        raise UsageError(submission.unopened)
    return submission


def read_nodes(
    nodes: Sequence[Node],
    suffixes: Collection[str],
    student: str,
    *,
    ignore: Collection[str] = (),
    encoding: str | None = None,
    keep_written: bool = False,
) -> Submission:
    """A folder named "" stands for what it holds."""
    search = _Search(
        frozenset(suffix.lower() for suffix in suffixes), frozenset(path.strip("/") for path in ignore), encoding
    )
    search.folder(nodes, _Place())
    search.read_sources()
    if not search.found:
        search.last_resorts()
    others = [(place.prefix + node.name, node) for node, place in search.others]
    written = WrittenWork()
    data: dict[str, bytes] = {}
    try:
        written = written_work(others) if keep_written else written
        data = data_files(others) if any(found.text.strip() for found in search.found) else data
    except Unopened as reason:
        search.unopened.append(str(reason))
    submission = search.submission(student, written.paths)
    remedy = "Give this account the right to read it, then run the command again."
    unopened = f"Did not read {search.unopened[0]}. {remedy}" if search.unopened else ""
    flags = (*submission.flags, *written.flags)
    for_markers = {**text_cells(submission.files if keep_written else ()), **written.files}
    return replace(submission, data=data, written=for_markers, flags=flags, unopened=unopened)


def without_suffix(name: str) -> str:
    """`ada` for ada.tar.gz, ada.java and ada.java.txt."""
    if ARCHIVE_SUFFIX.search(name):
        return ARCHIVE_SUFFIX.sub("", name) or name
    return re.sub(r"(?i)\.[a-z][a-z0-9]{0,4}(\.txt)?$", "", name) or name


class _Place(Struct, frozen=True):
    prefix: str = ""
    project: str = ""
    """The part of the prefix that only wraps the work. Ignored paths start after it."""
    folders: int = 0
    archives: int = 0

    def within(self, name: str, *, alone: bool, archive: bool = False) -> "_Place":
        prefix = f"{self.prefix}{name}/" if name else self.prefix
        project = prefix if alone and self.project == self.prefix else self.project
        return _Place(prefix, project, self.folders + 1, self.archives + archive)


@dataclass(frozen=True)
class _Found:
    path: str
    handed_in_as: str
    text: str
    decoded: Decoded


@dataclass
class _Search:
    suffixes: frozenset[str]
    ignore: frozenset[str]
    encoding: str | None
    allowance: ReadingQuota = field(default_factory=ReadingQuota)
    found: list[_Found] = field(default_factory=list)
    others: list[tuple[Node, _Place]] = field(default_factory=list)
    clutter: list[str] = field(default_factory=list)
    refused: dict[str, list[str]] = field(default_factory=dict)
    """Paths, by the reason why they were not read."""
    unopened: list[str] = field(default_factory=list)
    sources: list[tuple[Node, str, str]] = field(default_factory=list)
    """Not read yet. With each, its path, and the path that it was handed in under."""
    source_bytes: int = 0
    visited: int = 0

    def folder(self, nodes: Sequence[Node], place: _Place) -> None:
        # Beginners save their own files at the top of a virtual environment, so only its folders are passed over.
        environment = any(node.name in _ENVIRONMENT_MARKS for node in nodes)
        alone = sum(not node.is_clutter for node in nodes) == 1
        for node in nodes:
            path = place.prefix + node.name
            if path in self.ignore or path.removeprefix(place.project) in self.ignore:
                continue
            if node.is_clutter or (environment and node.is_folder and node.name != "src"):
                self.clutter.append(path + "/" * node.is_folder)
                continue
            try:
                self._visit(node, place, alone)
            except Unreadable as reason:
                self._refuse(path or "the folder", reason)

    def read_sources(self) -> None:
        """Those in small folders first, so that a library which was handed in too cannot use up the limits."""

        def folders(path: str) -> list[str]:
            return [path[:end] for end, letter in enumerate(path) if letter == "/"]

        sizes = Counter(folder for _, path, _ in self.sources for folder in folders(path))
        for node, path, handed_in_as in sorted(self.sources, key=lambda s: [sizes[f] for f in folders(s[1])]):
            try:
                self._read_source(node, path, handed_in_as)
            except Unreadable as reason:
                self._refuse(handed_in_as, reason)
        order = {handed_in_as: place for place, (_, _, handed_in_as) in enumerate(self.sources)}
        self.found.sort(key=lambda found: order[found.handed_in_as])

    def _refuse(self, path: str, reason: Unreadable) -> None:
        self.refused.setdefault(str(reason), []).append(path)
        if isinstance(reason, Unopened):
            self.unopened.append(f"{shortened(path)}: {reason}")

    def last_resorts(self) -> None:
        """With no source in sight, try what might be an archive: BlueJ exports its sources in a jar."""
        for node, place in self.others[:20]:
            if posixpath.splitext(node.name)[1].lower() in ("", ".jar"):
                trial = _Search(self.suffixes, self.ignore, self.encoding, self.allowance)
                try:
                    trial._read_archive(node, place, alone=len(self.others) == 1)
                except Unopened as reason:
                    self._refuse(node.name, reason)
                except Unreadable:
                    continue
                trial.read_sources()
                if trial.found:
                    self.found, self.refused = trial.found, trial.refused | self.refused
                    self.others = [other for other in self.others if other[0] is not node] + trial.others
                    return

    def _visit(self, node: Node, place: _Place, alone: bool) -> None:
        self.visited += 1
        if self.visited > size_limits.FILES:
            raise Unreadable(f"it is past the limit of {size_limits.FILES:,} files")
        if node.refusal:
            raise (Unopened if node.unopened else Unreadable)(node.refusal)
        if node.is_folder:
            if place.folders > size_limits.FOLDER_DEPTH:
                raise Unreadable(f"it is past the limit of {size_limits.FOLDER_DEPTH} folders inside each other")
            self.folder(node.inside(), place.within(node.name, alone=alone))
        elif name := self._source_name(node.name):
            self.sources.append((node, place.prefix + name, place.prefix + node.name))
        elif ARCHIVE_SUFFIX.search(node.name):
            self._read_archive(node, place, alone)
        elif node.size > size_limits.UNPACKED_BYTES:
            raise Unreadable(f"it is past the limit of {size_limits.UNPACKED_BYTES // MB} MB")
        else:
            self.others.append((node, place))

    def _read_archive(self, node: Node, place: _Place, alone: bool) -> None:
        if place.archives >= size_limits.ARCHIVE_DEPTH:
            raise Unreadable(f"it is past the limit of {size_limits.ARCHIVE_DEPTH} archives inside each other")
        self.allowance.take_bytes(node.size)
        from grader.intake.files.archives import open_archive

        nodes = open_archive(node.name, node.read(), self.allowance)
        if not nodes:
            raise Unreadable("it is empty")
        self.folder(nodes, place.within("" if alone else node.name, alone=alone, archive=True))

    def _source_name(self, name: str) -> str | None:
        stem, suffix = posixpath.splitext(name.rstrip(". "))
        if suffix.lower() in self.suffixes:
            return stem + suffix.lower()
        disguised = _DISGUISED.fullmatch(name)
        if disguised and disguised[2].lower() in self.suffixes:
            return disguised[1] + (disguised[3] or "") + disguised[2].lower()
        return None

    def _read_source(self, node: Node, path: str, handed_in_as: str) -> None:
        if node.size > size_limits.SOURCE_BYTES:
            raise Unreadable(f"it is past the limit of {size_limits.SOURCE_BYTES // MB} MB for a source file")
        if self.source_bytes + node.size > size_limits.ALL_SOURCE_BYTES:
            raise Unreadable(f"it is past the limit of {size_limits.ALL_SOURCE_BYTES // MB} MB for all source files")
        if len(self.found) >= size_limits.SOURCE_FILES:
            raise Unreadable(f"it is past the limit of {size_limits.SOURCE_FILES:,} source files")
        self.source_bytes += node.size
        data = node.read()
        if data.removeprefix(b"\xef\xbb\xbf").startswith(_LAUNCHER_MARK):
            return
        for magic, reason in _NOT_TEXT.items():
            if data.startswith(magic):
                raise Unreadable(reason)
        decoded = decode(data, self.encoding)
        # Old editors end a file with Ctrl-Z, and a file that was padded ends in NULs.
        text = decoded.text.rstrip("\0\x1a").lstrip("\ufeff")
        if not is_text(text):
            raise Unreadable("it is not a text file")
        self.found.append(_Found(path, handed_in_as, unix_lines(text), decoded))

    def submission(self, student: str, written: Sequence[str]) -> Submission:
        refusals = [f"Did not read {listed(paths, 2)}: {why}." for why, paths in self.refused.items()]
        others = [place.prefix + node.name for node, place in self.others]
        flags = tuple(Flag("unread_files", refusal) for refusal in refusals)
        if not any(found.text.strip() for found in self.found):
            return Submission(student, (), tuple(refusals), flags, self._nothing_usable(others, refusals))
        kept, copies = _without_build_copies(self.found)
        files, notes = _name_files(kept)
        if copies:
            notes.append(f"Left out {listed(copies)}: a build folder's copy of a file that is also elsewhere.")
        if written:
            notes.append(f"Kept for your marker to read: {listed(written)}.")
        if left_out := [path for path in others if path not in written] + self.clutter:
            notes.append(f"Not read as source code: {listed(left_out)}.")
        return Submission(student, files, (*refusals, *notes), flags)

    def _nothing_usable(self, others: Sequence[str], refusals: Sequence[str]) -> str:
        seen = [f"{found.handed_in_as} (an empty file)" for found in self.found] + [_with_kind(p) for p in others]
        if seen or not refusals:
            opening = f"We found no source code, only {listed(seen)}." if seen else "We found no files."
        else:
            opening = "We found no source code that we could read."
        wanted = listed(sorted(self.suffixes), 9, "or")
        return " ".join([opening, *refusals, f"Hand in your {wanted} files themselves, or an ordinary zip of them."])


def _with_kind(path: str) -> str:
    if posixpath.basename(path) == "a.out":
        return f"{path} (compiled code)"
    return next((f"{path} ({kind})" for kind, endings in KINDS.items() if path.lower().endswith(endings)), path)


def _without_build_copies(files: Sequence[_Found]) -> tuple[list[_Found], list[str]]:
    """Leave out `bin/a/X` where `src/a/X` or `a/X` exists. A source that lives only in a build folder stays."""
    built = [not BUILD_FOLDERS.isdisjoint(file.path.split("/")[:-1]) for file in files]
    originals = {posixpath.basename(file.path) for file, is_built in zip(files, built, strict=True) if not is_built}
    kept, copies = [], []
    for file, is_built in zip(files, built, strict=True):
        if is_built and file.text and posixpath.basename(file.path) in originals:
            copies.append(file.handed_in_as)
        else:
            kept.append(file)
    return (kept, copies) if any(file.text.strip() for file in kept) else (list(files), [])


def _name_files(found: Sequence[_Found]) -> tuple[tuple[SourceFile, ...], list[str]]:
    """Give each file a path of its own, and say what had to be interpreted."""
    files: dict[str, SourceFile] = {}
    repeats: dict[str, int] = {}
    notes = []
    for file in sorted(found, key=lambda file: file.path != file.handed_in_as):
        path = file.path
        while path in files:
            repeats[file.path] = repeats.get(file.path, 1) + 1
            stem, suffix = posixpath.splitext(file.path)
            path = f"{stem} ({repeats[file.path]}){suffix}"
        files[path] = SourceFile(path, file.text)
        if path != file.handed_in_as:
            notes.append(f"Read {shortened(file.handed_in_as)} as {shortened(posixpath.basename(path))}.")
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"Renamed {len(notes) - _MOST_NOTES:,} more in the same way."]
    for label in sorted({file.decoded.label for file in found} - {"UTF-8"}):
        alike = [file for file in found if file.decoded.label == label]
        notes.append(alike[0].decoded.note(listed([file.path for file in alike])))
    return tuple(files[path] for path in sorted(files)), notes
