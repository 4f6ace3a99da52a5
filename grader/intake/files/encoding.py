"""Bytes become text. Unicode is certain; a code page is a guess, which the user is told of and can overrule."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.errors import UsageError

ENCODING_HELP = "of files that are not Unicode, such as windows-1250 (default: guessed)"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_EAST_ASIAN = ("gb18030", "cp932", "cp950", "cp949", "euc_jp")
# Among every code page that there is, one curly apostrophe in a page of ASCII would fit dozens.
WINDOWS_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", *_EAST_ASIAN)
DOS_PAGES = ("cp850", "cp852", "cp866", *_EAST_ASIAN)


@dataclass(frozen=True)
class Decoded:
    text: str
    """With its line ends as they were, and U+FFFD for each byte that does not fit."""
    codec: str
    guessed: bool

    @property
    def label(self) -> str:
        """The encoding's name as an editor shows it."""
        return re.sub("^CP(?=125)", "Windows-", re.sub("-(sig|le|be)$", "", self.codec).upper())

    def note(self, what: str) -> str:
        remedy = ", which is a guess. If letters look wrong, name the right one with --encoding" if self.guessed else ""
        return f"Read {what} as {self.label}{remedy}."


def decode(data: bytes, encoding: str | None = None, pages: Sequence[str] = WINDOWS_PAGES) -> Decoded:
    """`encoding` takes the place of a guess. What is not text comes back holding control characters."""
    import chardet

    found = chardet.detect(data, include_encodings=(*_UNICODE, *pages), max_bytes=len(data) + 1, compat_names=False)
    codec = (found["encoding"] or "ascii").replace("ascii", "utf-8")
    guessed = codec not in _UNICODE
    codec = encoding if guessed and encoding else codec
    return Decoded(data.decode(codec, "replace"), codec, guessed and not encoding)


def codec_named(name: str | None) -> str | None:
    """What --encoding names."""
    try:
        "a".encode(name or "ascii")  # Refuses codecs such as hex, which make no text.
        return codecs.lookup(name).name if name else None
    except (LookupError, ValueError):
        raise UsageError(f'--encoding: "{name}" is not an encoding. Use a name such as windows-1250 or gbk.') from None


def is_text(text: str) -> bool:
    """A stray NUL does not make a file binary."""
    return text.count("\0") <= max(1, len(text) // 500) and not re.search("[\1-\6]", text[:200])


def unix_lines(text: str) -> str:
    # A CRLF file that went through a second conversion has two CRs for one line end.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
