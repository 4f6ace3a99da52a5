"""Puts a release on the disk. Only what an earlier release wrote, and nobody has edited since, is ever replaced."""

import contextlib
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.assignment.kit import MANIFEST, digest, kit_around, manifest_of, released_files
from grader.assignment.loading import KIT_FOLDER
from grader.errors import UsageError
from grader.phrasing import listed
from grader.release.contents import BUNDLE, BUNDLE_MARK

_ELSEWHERE = "Nothing was written. Move that away, or choose another --out."


def write_kit(out: Path, files: Mapping[str, bytes]) -> None:
    if _is_bundle(out / BUNDLE):
        raise UsageError(f"{out} holds {BUNDLE}, which has the hidden checks and is not for students. {_ELSEWHERE}")
    earlier = released_files(out)
    ours = {
        path for path, known in earlier.items() if _is_file(out, path) and digest((out / path).read_bytes()) == known
    }
    ours |= {MANIFEST} if earlier else set()
    files = {**files, MANIFEST: manifest_of(files)}
    # Whatever else lay in the assignment's folder would become part of the assignment.
    inside = [path.relative_to(out).as_posix() for path in (out / KIT_FOLDER).rglob("*") if not path.is_dir()]
    strays = [path for path in inside if "__pycache__" not in path]
    if clashes := sorted(path for path in {*files, *strays} - ours if _is_in_the_way(out, path, files.get(path))):
        raise UsageError(
            f"{out} already holds {listed(clashes)}, which a release did not write as it is now. {_ELSEWHERE}"
        )
    for path in sorted(ours - files.keys()):
        (out / path).unlink()
        with contextlib.suppress(OSError):
            os.removedirs((out / path).parent)
    for path, content in files.items():
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        (out / path).write_bytes(content)


def write_bundle(out: Path, content: bytes) -> Path:
    path = out / BUNDLE
    if kit := kit_around(out.resolve()):
        raise UsageError(f"{kit} is a student kit, and the bundle holds the hidden checks. Choose another --out.")
    if os.path.lexists(path) and not _is_bundle(path):
        raise UsageError(f"{path} is already there, and a release did not write it. {_ELSEWHERE}")
    out.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _is_file(out: Path, path: str) -> bool:
    """An ordinary file inside `out`, reached through no link."""
    return (out / path).is_file() and (out / path).resolve() == out.resolve() / path and not Path(path).is_absolute()


def _is_in_the_way(out: Path, path: str, content: bytes | None) -> bool:
    if os.path.lexists(out / path):
        return not _is_file(out, path) or (out / path).read_bytes() != content
    return any((out / folder).is_file() for folder in Path(path).parents)


def _is_bundle(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == BUNDLE_MARK
    except (OSError, zipfile.BadZipFile):
        return False
