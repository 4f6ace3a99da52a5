"""Folders and archives as one kind of tree, whose files are read only when asked for."""

import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.intake.files.encoding import decode
from grader.intake.files.size_limits import FOLDER_DEPTH, Unopened

ARCHIVE_SUFFIX = re.compile(r"(\.tar)?\.(zip|tar|gz|tgz|bz2|tbz2|xz|txz|rar|7z)$", re.IGNORECASE)
LINK = "it is a link, and links are never followed"
SPECIAL = "it is not an ordinary file"
_CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "node_modules", "site-packages"})
# CMake leaves C programs of its own in these, each with a `main`.
_BUILD_CLUTTER = re.compile(r"CMakeFiles|cmake-build-[\w-]+|.+\.(dSYM|tlog)")


@dataclass(frozen=True)
class Node:
    name: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    """Gives at most `size` bytes, or raises Unreadable."""
    children: Callable[[], Sequence["Node"]] | None = None
    """For a folder: what it holds, sorted by name. May raise Unreadable."""
    refusal: str = ""
    """Why this is never read."""
    unopened: bool = False
    """The refusal is this machine's fault."""

    @property
    def is_folder(self) -> bool:
        return self.children is not None

    @property
    def is_clutter(self) -> bool:
        """Left by a system or a tool, and never somebody's work."""
        hidden = self.name.startswith(".") and not self.name.startswith("..")
        return hidden or self.name.lower() in _CLUTTER or bool(_BUILD_CLUTTER.fullmatch(self.name))

    def inside(self) -> Sequence["Node"]:
        return self.children() if self.children else ()

    def named(self, name: str) -> "Node":
        return replace(self, name=name)


def tidy_name(name: str) -> str:
    """The same name from every system: macOS splits accents off, and a disk may hold bytes that are not UTF-8."""
    if name.isascii():
        return name
    if re.search("[\ud800-\udfff]", name):
        name = decode(os.fsencode(name)).text
    return unicodedata.normalize("NFC", name)


def on_disk(path: str, *, follow_link: bool = False) -> Node:
    name = tidy_name(os.path.basename(path))
    try:
        status = os.stat(path, follow_symlinks=follow_link)
    except OSError as error:
        return Node(name, refusal=_describe_error(error), unopened=True)
    if stat.S_ISDIR(status.st_mode):
        return Node(name, children=partial(_list_folder, path))
    if stat.S_ISREG(status.st_mode):
        return Node(name, status.st_size, partial(_read_file, path, status.st_size))
    return Node(name, refusal=LINK if stat.S_ISLNK(status.st_mode) else SPECIAL)


def from_paths(files: Iterable[Node]) -> Sequence[Node]:
    """Arrange files that are named by their paths, as in an archive, into folders."""
    placed: list[tuple[Sequence[str], Node]] = []
    for file in files:
        path = file.name.replace("\\", "/")
        # What lies deeper than this is refused anyway, and splitting it all could take long.
        parts = [part for part in path.split("/", 2 * FOLDER_DEPTH) if part not in ("", ".")]
        if ".." in parts or re.match("/|[A-Za-z]:/", path):
            # It stays with the folder that it starts in, so that in a class's archive the right student is told.
            start = parts[: parts.index("..")][:FOLDER_DEPTH] if ".." in parts else []
            shown = "/".join(parts[len(start) :]) if start else path
            placed.append(([*start, shown], Node(shown, refusal="its path leaves the archive")))
        elif parts:
            placed.append((parts, file))
    return _build_tree(placed)


def _build_tree(placed: Sequence[tuple[Sequence[str], Node]]) -> Sequence[Node]:
    nodes = []
    folders: dict[str, list[tuple[Sequence[str], Node]]] = {}
    for parts, node in placed:
        if len(parts) > 1:
            folders.setdefault(parts[0], []).append((parts[1:], node))
        elif node.is_folder:
            folders.setdefault(parts[0], [])
        else:
            nodes.append(node.named(parts[0]))
    nodes += [Node(name, children=partial(_build_tree, held)) for name, held in folders.items()]
    return sorted(nodes, key=lambda node: node.name)


def _list_folder(path: str) -> Sequence[Node]:
    try:
        nodes = [on_disk(os.path.join(path, name)) for name in sorted(os.listdir(path))]
    except OSError as error:
        raise Unopened(_describe_error(error)) from error
    if any("\\" in node.name and not node.is_folder for node in nodes):
        # Some unzip tools leave a Windows archive's paths as file names.
        files = from_paths(node for node in nodes if not node.is_folder)
        nodes = [*files, *(node for node in nodes if node.is_folder)]
    return sorted(nodes, key=lambda node: node.name)


def _read_file(path: str, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError as error:
        raise Unopened(_describe_error(error)) from error


def _describe_error(error: OSError) -> str:
    return f"it cannot be opened ({(error.strerror or 'no reason given').lower()})"
