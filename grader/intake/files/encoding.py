"""Decodes files. Unicode is certain; a code page is a guess, which the user is told of and can overrule."""

import codecs
import re
from dataclasses import dataclass

import rs_chardet
import webencodings

from grader.errors import UsageError

ENCODING_HELP = "of files that are not Unicode, such as windows-1250 (default: guessed)"
_WITH_BYTE_ORDER_MARK = {"utf-8": "utf-8-sig", "utf-16-le": "utf-16", "utf-16-be": "utf-16"}
"""The codecs that write a file back as it was."""
_DOS_PAGES = ("utf-8", "cp850", "cp852", "cp866", "gb18030", "cp932", "cp950", "cp949", "euc_jp")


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


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The text of a file. `encoding` takes the place of a guess. What is not text comes back with control characters.

    The guess is that of chardetng, which ignores ASCII, so a few words in a page of code decide it.
    """
    guess = rs_chardet.detect_rs_enc_name(data)
    named = encoding and guess != "UTF-8" and webencodings.Encoding(encoding, codecs.lookup(encoding))
    text, used = webencodings.decode(data, named or guess)
    codec = used.codec_info.name
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Decoded(text, _WITH_BYTE_ORDER_MARK[codec], guessed=False)
    return Decoded(text, codec, guessed=guess != "UTF-8" and not encoding)


def codec_of_zip_names(names: bytes) -> str:
    """The code page of the file names in a zip. Windows writes them in a page of DOS, which chardetng does not know."""
    import chardet

    return chardet.detect(names, include_encodings=_DOS_PAGES, compat_names=False)["encoding"] or "cp437"


def codec_named(name: str | None) -> str | None:
    """The codec that --encoding names."""
    try:
        "a".encode(name or "ascii")  # Refuses codecs such as hex, which make no text.
        return codecs.lookup(name).name if name else None
    except (LookupError, ValueError):
        raise UsageError(f'--encoding: "{name}" is not an encoding. Use a name such as windows-1250 or gbk.') from None


def is_text(text: str) -> bool:
    """Whether this is text, and not the bytes of a binary file. A stray NUL is allowed."""
    return text.count("\0") <= max(1, len(text) // 500) and not re.search("[\1-\6]", text[:200])


def unix_lines(text: str) -> str:
    # A CRLF file that went through a second conversion has two CRs for one line end.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
