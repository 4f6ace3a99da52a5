"""A wheel of the engine alone, made from the installed package: no network, and no build tool."""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from importlib import metadata
from pathlib import Path

from grader.errors import UsageError
from grader.resources import PACKAGE, bundled
from grader.version import VERSION

WHEEL = f"gradewright-{VERSION}-py3-none-any.whl"
_INFO = f"gradewright-{VERSION}.dist-info"
FOR_STAFF_ONLY = ("markdown-it-py", "nbformat", "openpyxl", "python-calamine", "pyyaml", "rich", "tomli-w")
"""These libraries serve authoring and grading a class, so the wheel does not ask for them."""
_SCAFFOLDS = "new"
"""The templates of `grader new`. An assignment that began as one may still share its solution."""


def engine_wheel(unneeded: Collection[str]) -> bytes:
    """It asks for no library that is for staff only, or among the `unneeded`."""
    files = {f"grader/{path}": content for path, content in _files(PACKAGE, without="bundled")}
    templates = _files(bundled("templates"), without=_SCAFFOLDS)
    files |= {f"grader/bundled/templates/{path}": content for path, content in templates}
    files |= {f"{_INFO}/{name}": text.encode() for name, text in _metadata_files({*FOR_STAFF_ONLY, *unneeded}).items()}
    record = [f"{path},sha256={_digest(content)},{len(content)}\n" for path, content in files.items()]
    return zipped({**files, f"{_INFO}/RECORD": "".join([*record, f"{_INFO}/RECORD,,\n"]).encode()})


def zipped(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    """The same files give the same bytes. A script can be run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for path, content in files.items():
            member = zipfile.ZipInfo(path)
            member.create_system = 3
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files(folder: Path, without: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if (
            path.is_file()
            and parts[0] != without
            and not any(part == "__pycache__" or part[0] == "." for part in parts)
        ):
            yield "/".join(parts), path.read_bytes()


def _metadata_files(unneeded: Collection[str]) -> dict[str, str]:
    try:
        installed = metadata.distribution("gradewright")
    except metadata.PackageNotFoundError:
        raise UsageError("a kit is made from the installed Gradewright. Install it with pip, then try again.") from None
    fields = [f"{name}: {installed.metadata[name]}" for name in ("Name", "Summary", "Requires-Python")]
    fields += [f"Requires-Dist: {one}" for one in installed.requires or () if _checking_needs(one, unneeded)]
    return {
        "METADATA": "\n".join(["Metadata-Version: 2.1", f"Version: {VERSION}", *fields, ""]),
        "WHEEL": "Wheel-Version: 1.0\nGenerator: gradewright\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
        "LICENSE": installed.read_text("licenses/LICENSE") or installed.read_text("LICENSE") or "",
    }


def _checking_needs(requirement: str, unneeded: Collection[str]) -> bool:
    name = re.split(r"[^\w.-]", requirement)[0].lower()
    return name not in unneeded and not re.search(r"\bextra\s*==", requirement)


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
