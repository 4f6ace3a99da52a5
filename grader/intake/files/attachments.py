"""What is handed in beside the sources: data for the program, and written work for a marker."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from grader.intake.files import size_limits
from grader.intake.files.encoding import decode
from grader.intake.files.size_limits import MB, Unopened, Unreadable
from grader.intake.files.tree import Node
from grader.intake.submission import SourceFile
from grader.phrasing import listed
from grader.result import Flag
from grader.storage import folded, safe_name

KINDS = {
    "compiled code": (".class", ".pyc", ".jar", ".exe", ".o", ".ilk", ".gch"),
    "a picture": (".png", ".jpg", ".jpeg", ".gif", ".heic", ".bmp", ".webp"),
    "a PDF": (".pdf",),
    "a Word file": (".doc", ".docx"),
    "a document": (".odt", ".rtf", ".pages"),
    "a shortcut": (".lnk", ".url", ".webloc"),
}
BUILD_FOLDERS = frozenset({"bin", "out", "build", "target", "dist", "Debug", "Release"})
_NO_DATA = (*KINDS["compiled code"], *KINDS["a shortcut"])
PROGRAM_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\x00")
"""A compiled program begins with one of these, whatever it is called."""
_BEGINNING_BYTES = 32 * 1024
_DOCUMENTS = (*KINDS["a PDF"], *KINDS["a Word file"], *KINDS["a document"])
# Never a page or a drawing that can hold a script: the marker's browser opens these.
_WRITTEN = (_DOCUMENTS, (".md", ".txt"), KINDS["a picture"])
_TYPED = ("onlinetext.html", "text.html", "link.html", "_submissionText.html")
_Placed = tuple[str, Node]


def data_files(others: Sequence[_Placed]) -> dict[str, bytes]:
    """The smallest first, so that one large file crowds no others out, and documents and pictures last.

    A document, or a picture that is too large, keeps only its beginning: a test may ask whether it was handed in.
    """
    data: dict[str, bytes] = {}
    room = size_limits.DATA_BYTES

    def is_for_people(path: str) -> bool:
        return path.lower().endswith((*_DOCUMENTS, *KINDS["a picture"]))

    for path, node in sorted(
        _outside_build_folders(others), key=lambda one: (is_for_people(one[0]), one[0].count("/"), one[1].size)
    ):
        fits = len(data) < size_limits.DATA_FILES and (node.size <= room or is_for_people(path))
        if fits and not path.lower().endswith(_NO_DATA) and (content := _read(node)) is not None:
            if content.startswith(PROGRAM_MARKS):
                continue
            whole = node.size <= room and not path.lower().endswith(_DOCUMENTS)
            data[path] = content if whole else content[:_BEGINNING_BYTES]
            room -= len(data[path])
    return dict(sorted(data.items()))


@dataclass(frozen=True)
class WrittenWork:
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By names that a file can have."""
    paths: tuple[str, ...] = ()
    """Of those files, as they were handed in."""
    flags: tuple[Flag, ...] = ()


def written_work(others: Sequence[_Placed]) -> WrittenWork:
    """Documents come first, and one that is past the limits is flagged."""
    kept: dict[str, bytes] = {}
    paths, dropped, room = [], [], size_limits.WRITTEN_BYTES
    for suffixes in (_TYPED, *_WRITTEN):
        for path, node in _outside_build_folders(others):
            if not node.size or not path.lower().endswith(tuple(map(str.lower, suffixes))):
                continue
            fits = len(kept) < size_limits.WRITTEN_FILES and node.size <= room
            if not fits or (content := _read(node)) is None:
                dropped.append(path)
                continue
            room -= node.size
            paths.append(path)
            stem, suffix = posixpath.splitext(posixpath.basename(path))
            if suffixes is _TYPED:
                content, suffix = _without_markup(content), ".txt"
            stem, taken = safe_name(stem), {folded(name) for name in kept}
            names = (f"{stem}{f'-{number}' * (number > 1)}{suffix.lower()}" for number in range(1, len(kept) + 2))
            kept[next(name for name in names if folded(name) not in taken)] = content
    limit = f"{size_limits.WRITTEN_FILES} files and {size_limits.WRITTEN_BYTES // MB} MB"
    flags = (
        Flag(
            "unread_files", f"Did not keep {listed(dropped, 2)}: damaged, or past the limit of {limit} of written work."
        ),
    )
    return WrittenWork(kept, tuple(paths), flags if any(p.lower().endswith(_DOCUMENTS) for p in dropped) else ())


def text_cells(files: Sequence[SourceFile]) -> dict[str, bytes]:
    """The text of each notebook that was made for nbgrader or otter, where students answer in words too."""
    found: dict[str, bytes] = {}
    notebooks = [one for one in files if one.path.endswith(".ipynb") and re.search('"(nbgrader|otter)":', one.text)]
    for file in notebooks[: size_limits.WRITTEN_FILES]:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            cells = enumerate(json.loads(file.text)["cells"], 1)
            texts = [f"[cell {at}]\n{''.join(one['source'])}" for at, one in cells if one["cell_type"] == "markdown"]
            name = f"{safe_name(posixpath.basename(file.path))}.txt"
            found |= {name: "\n\n".join(texts)[:MB].encode("utf-8-sig", errors="replace")} if texts else {}
    return found


def _outside_build_folders(others: Sequence[_Placed]) -> list[_Placed]:
    return [(path, node) for path, node in others if BUILD_FOLDERS.isdisjoint(path.split("/")[:-1])]


def _read(node: Node) -> bytes | None:
    try:
        return node.read()
    except Unopened as reason:
        raise Unopened(f"{node.name}: {reason}") from None
    except Unreadable:
        return None


def _without_markup(page: bytes) -> bytes:
    from markupsafe import Markup

    paragraphs = re.split(r"(?i)<br\s*/?>|</(?:p|div|li|h\d)>", decode(page).text[:MB])
    return "\n".join(Markup(paragraph).striptags() for paragraph in paragraphs).strip().encode("utf-8-sig")
