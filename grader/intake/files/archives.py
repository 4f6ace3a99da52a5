"""Zip, tar, 7-Zip and RAR files, opened in memory. The format is told by the first bytes, since names lie."""

import importlib
import io
import os
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.intake.files.encoding import codec_of_zip_names
from grader.intake.files.size_limits import MB, ReadingQuota, Unreadable
from grader.intake.files.tree import ARCHIVE_SUFFIX, LINK, SPECIAL, Node, from_paths, tidy_name

_COMPRESSED = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_FOR_LIBARCHIVE = {b"Rar!": "RAR", b"7z\xbc\xaf": "7-Zip"}
_DAMAGED = "the archive is damaged"
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error)
_DAMAGE_OR_WORSE = (*_DAMAGE, OSError, EOFError, ValueError, OverflowError, RuntimeError, IndexError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def open_archive(name: str, data: bytes, allowance: ReadingQuota) -> Sequence[Node]:
    for magic, kind in _FOR_LIBARCHIVE.items():
        if data.startswith(magic):
            return _libarchive_nodes(kind, data, allowance)
    if not data:
        raise Unreadable("it is empty")
    try:
        for magic, module in _COMPRESSED.items():
            if data.startswith(magic):
                data = _decompress(module, data, allowance)
                if not _is_tar(data) and not data.startswith(b"PK"):
                    return [Node(ARCHIVE_SUFFIX.sub("", name), len(data), partial(bytes, data))]
                break
        if _is_tar(data):
            return _tar_nodes(data, allowance)
        # Counting the directory's records is far quicker than letting zipfile parse a million of them.
        allowance.take_files(data.count(b"PK\x01\x02"))
        return _zip_nodes(zipfile.ZipFile(io.BytesIO(data)))
    except _DAMAGE_OR_WORSE as error:
        raise Unreadable(_DAMAGED) from error


def open_large_zip(path: Path) -> Sequence[Node]:
    """A whole class's zip stays on the disk, and open for as long as its nodes live."""
    try:
        return _zip_nodes(zipfile.ZipFile(path))
    except _DAMAGE_OR_WORSE as error:
        raise Unreadable(_DAMAGED) from error


def _is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar"


def _decompress(module: str, data: bytes, allowance: ReadingQuota) -> bytes:
    library = importlib.import_module(module)
    pieces = []
    try:
        with library.open(io.BytesIO(data)) as stream:
            while piece := stream.read(MB):
                allowance.take_bytes(len(piece))
                pieces.append(piece)
    except getattr(library, "LZMAError", EOFError) as error:
        raise Unreadable(_DAMAGED) from error
    return b"".join(pieces)


def _tar_nodes(data: bytes, allowance: ReadingQuota) -> Sequence[Node]:
    nodes = []
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as archive:
        for member in archive:
            allowance.take_files(1)
            name = tidy_name(member.name)
            if member.isdir():
                nodes.append(Node(name, children=tuple))
            elif member.isreg() and not member.issparse():
                content = memoryview(data)[member.offset_data : member.offset_data + member.size]
                nodes.append(Node(name, len(content), content.tobytes))
            else:
                nodes.append(Node(name, refusal=LINK if member.issym() or member.islnk() else SPECIAL))
    return from_paths(nodes)


def _libarchive_nodes(kind: str, data: bytes, allowance: ReadingQuota) -> Sequence[Node]:
    """These formats can only be read from start to end, so all is unpacked at once, and counted as it comes."""
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError):
        raise Unreadable(f"it is a {kind} archive, and this machine lacks the libarchive library to open it") from None
    nodes = []
    try:
        with libarchive.memory_reader(data) as archive:
            for member in archive:
                allowance.take_files(1)
                name = tidy_name(os.fsdecode(member.pathname or "unnamed"))
                if member.isdir:
                    nodes.append(Node(name, children=tuple))
                elif member.isreg and not member.islnk:
                    content = bytearray()
                    for block in member.get_blocks(MB // 16):
                        allowance.take_bytes(len(block))
                        content += block
                    nodes.append(Node(name, len(content), partial(bytes, content)))
                else:
                    nodes.append(Node(name, refusal=LINK if member.issym or member.islnk else SPECIAL))
    except libarchive.ArchiveError as error:
        why = (
            "is encrypted with a password"
            if "ncrypt" in str(error)
            else "is damaged, or of a kind that cannot be opened"
        )
        raise Unreadable(f"the {kind} archive {why}") from error
    if not nodes:
        raise Unreadable(f"the {kind} archive is empty or damaged")
    return from_paths(nodes)


def _zip_nodes(archive: zipfile.ZipFile) -> Sequence[Node]:
    nodes = []
    unmarked = _unmarked_names(archive.infolist())
    for member in archive.infolist():
        name = tidy_name(unmarked.get(member.filename, member.filename))
        if name.endswith(("/", "\\")):
            nodes += [Node(name, children=tuple)] if name.strip("/\\") else []
        elif stat.S_ISLNK(member.external_attr >> 16):
            nodes.append(Node(name, refusal=LINK))
        else:
            nodes.append(Node(name, member.file_size, partial(_read_member, archive, member)))
    return from_paths(nodes)


def _unmarked_names(members: Sequence[zipfile.ZipInfo]) -> dict[str, str]:
    """macOS writes UTF-8 without saying so, and Windows its DOS code page. zipfile takes both for code page 437."""
    unmarked = [member for member in members if not member.flag_bits & _UTF8_NAME]
    # Where the two differ, zipfile has found the name in a Unicode field of its own.
    names = [m.filename for m in unmarked if not m.filename.isascii() and m.filename == m.orig_filename]
    if not names:
        return {}
    codec = codec_of_zip_names("\n".join(names[:500]).encode("cp437"))
    return {name: name.encode("cp437").decode(codec, "replace") for name in names}


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("the zip is encrypted with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot stop the other methods at a size, so a member that lies about its own could fill the memory.
        raise Unreadable("the zip uses an unusual compression method")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE_OR_WORSE as error:
        raise Unreadable(_DAMAGED) from error
