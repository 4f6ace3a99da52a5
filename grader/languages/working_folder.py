"""Lays a submission's files out as they will lie in a run's working folder."""

import re
from collections.abc import Iterator, Mapping, Sequence

_UNWRITABLE = re.compile(r'[\x00-\x1f<>:"\\|?*\ud800-\udfff]|^\.{0,2}$')
_LONGEST_NAME_BYTES = 200


def seen_from(root: Sequence[str], files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """The files by their paths from `root`, the folder of the program, and then from each folder above it.

    A program is started either beside its code or at the top of its project, and finds its data both ways.
    """
    left = dict(files)
    for depth in range(len(root), -1, -1):
        prefix = "".join(f"{folder}/" for folder in root[:depth])
        for path in [path for path in left if path.startswith(prefix)]:
            yield path.removeprefix(prefix), left.pop(path)


def laid_out(files: Sequence[tuple[str, bytes]]) -> dict[str, bytes]:
    """Those that can be written on every system. Where two would clash, even if only by capitals, the first stays."""
    kept: dict[str, bytes] = {}
    taken: set[str] = set()
    folders: set[str] = set()
    for path, content in files:
        parts = path.casefold().split("/")
        *above, whole = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
        if any(_UNWRITABLE.search(part) or len(part.encode()) > _LONGEST_NAME_BYTES for part in parts):
            continue
        if whole not in folders and taken.isdisjoint([*above, whole]):
            kept[path] = content
            taken.add(whole)
            folders.update(above)
    return kept
