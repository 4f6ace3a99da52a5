"""Bytes become text, whichever editor saved them.

A general detector is no use on source code: with one odd byte in a page of ASCII it takes the apostrophe of "I’m" and
the letter after it for a Chinese character. So the odd bytes are judged here, by what stands next to them.
"""

import codecs
import re
import unicodedata
from dataclasses import dataclass

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# The two-byte codes of everyday characters, kana and punctuation. Text in another code page falls outside them.
_EVERYDAY = {
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    "cp932": re.compile(rb"[\x81-\x83\x88-\x98].", re.DOTALL),
    "euc_jp": re.compile(rb"[\xa1\xa4\xa5\xb0-\xcf][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1\xa4-\xc6].", re.DOTALL),
    "cp949": re.compile(rb"[\xa1\xb0-\xc8][\xa1-\xfe]"),
}
_LABELS = {"gb18030": "GBK", "cp932": "Shift-JIS", "cp950": "Big5", "cp949": "EUC-KR", "euc_jp": "EUC-JP"}
_OTHER_ALPHABETS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874"]
_DECLARED = re.compile(rb"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_PASTED_PUNCTUATION = frozenset(b"\x85\x91\x92\x93\x94\x96\x97\xa0")
_SAMPLE = 4000


@dataclass(frozen=True)
class Decoded:
    text: str
    """Without the BOM, and with its line ends as they were."""
    codec: str
    bom: bool = False

    @property
    def label(self) -> str:
        """The encoding's name as an editor shows it."""
        if self.codec.startswith("utf-"):
            return self.codec.upper().removesuffix("-LE").removesuffix("-BE")
        return _LABELS.get(self.codec) or self.codec.upper().replace("CP", "Windows-")


def decode(data: bytes) -> Decoded:
    """Never fails. What is not text comes back holding NUL characters."""
    for bom, codec in _BOMS:
        if data.startswith(bom):
            body = data[len(bom) :]
            return Decoded(_patched(body, codec) if codec == "utf-8" else body.decode(codec, "replace"), codec, True)
    if b"\0" in data:
        wide = _utf16_without_bom(data)
        return Decoded(data.decode(wide or "utf-8", "replace"), wide or "utf-8")
    try:
        return Decoded(data.decode(), "utf-8")
    except UnicodeDecodeError:
        codec = _declared(data) or _legacy(data)
        return Decoded(_patched(data, codec), codec)


def is_text(text: str) -> bool:
    """A stray NUL does not make a file binary."""
    return text.count("\0") <= max(1, len(text) // 500) and not re.search("[\1-\6]", text[:200])


def unix_lines(text: str) -> str:
    # A CRLF file that went through a second conversion has two CRs for one line end.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _patched(data: bytes, codec: str) -> str:
    """Decode, reading each byte that does not fit as Windows-1252: it was pasted in from elsewhere."""
    strays = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
    return data.decode(codec, "surrogateescape").translate(strays)


def _utf16_without_bom(data: bytes) -> str | None:
    head = data[:_SAMPLE]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) * 4 < len(head) or min(even, odd) * 10 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _declared(data: bytes) -> str | None:
    """The encoding that a `coding:` comment in the first two lines names, if the bytes bear it out."""
    found = _DECLARED.match(data[:400])
    if not found:
        return None
    try:
        codec = codecs.lookup(found[1].decode()).name
        data.decode(codec)
    except (LookupError, ValueError):
        return None
    if not codec.startswith(("cp", "iso8859", "gb", "big5", "euc", "shift", "koi8", "mac")):
        return None
    # People declare the ISO page and save the Windows one, which adds the curly quotes.
    return {"iso8859-1": "cp1252", "iso8859-9": "cp1254"}.get(codec, codec)


def _legacy(data: bytes) -> str:
    lines = [line for line in data.splitlines() if not line.isascii()][:200]
    sample = b"\n".join(lines)[: _SAMPLE * 10]
    odd = [byte for byte in sample if byte > 127]
    if _PASTED_PUNCTUATION.issuperset(odd) and not re.search(rb"[\x80-\xff]\\[^nt]", sample):
        return "cp1252"
    fitting = len(re.sub("[\0-\x7f]", "", sample.decode("utf-8", "ignore")).encode())
    if fitting >= 0.6 * len(odd):
        return "utf-8"
    if codec := _east_asian(sample):
        return codec
    if sum(map(len, re.findall(rb"[\xc0-\xff]{4,}", sample))) * 2 > len(odd):
        return _other_alphabet(sample)
    if re.search(rb"[A-Za-z][\xb3\xb9\x9f\xbf][a-z]|[\xec\xf8]\xed|\x9c[\xe6c]", sample):
        return "cp1250"
    return "cp1254" if re.search(rb"[\xd0\xdd\xde\xf0\xfd\xfe]", sample) else "cp1252"


def _east_asian(sample: bytes) -> str | None:
    shares = {codec: _everyday_share(sample, codec) for codec in _EVERYDAY}
    best = max(shares, key=lambda codec: shares[codec])
    # Every Korean syllable is also a Chinese character, but eight Chinese ones in a row are hardly ever all Korean.
    if shares["cp949"] == 1 and sum(byte > 127 for byte in sample) >= 16:
        return "cp949"
    return best if shares[best] >= 0.6 else None


def _everyday_share(sample: bytes, codec: str) -> float:
    try:
        text = sample.decode(codec)
    except UnicodeDecodeError:
        return 0
    everyday = total = 0
    for run in re.finditer("[^\0-\x7f]+", text):
        total += len(run[0])
        neighbours = text[max(run.start() - 1, 0) : run.start()] + text[run.end() : run.end() + 1]
        inside_a_word = len(run[0]) == 1 and any(letter.isalpha() for letter in neighbours)
        if not inside_a_word or unicodedata.category(run[0]).startswith("P"):
            everyday += sum(bool(_EVERYDAY[codec].fullmatch(letter.encode(codec, "replace"))) for letter in run[0])
    return everyday / total if total else 0


def _other_alphabet(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    words = b" ".join(re.findall(rb"[\x80-\xff]+", sample))
    best = from_bytes(words, cp_isolation=_OTHER_ALPHABETS).best()
    return best.encoding if best else "cp1251"
