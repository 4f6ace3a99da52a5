"""Plain words for a compiler's or a runtime's message, chosen from a language's table."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_CURLY = "“”‘’„‚«»"


class Advice(NamedTuple):
    kinds: str
    """Diagnostic codes or exception names, separated by spaces. Empty for any."""
    words: str
    """What to say. `{0}` and `{1}` are the groups that `message` and then `line` found."""
    message: str = ""
    line: str = ""
    """Both are patterns that must be found, if given: in the message, and in the line that it points at."""


def advise(table: Iterable[Advice], kind: str, message: str, source_line: str) -> str:
    """The first row that fits, so particular rows go before general ones."""
    for row in table:
        if row.kinds and kind not in row.kinds.split():
            continue
        said, written = re.search(row.message, message[:1000]), re.search(row.line, source_line[:300])
        if said and written:
            return row.words.format(*(group for group in (*said.groups(), *written.groups()) if group is not None))
    return ""


def pasted_characters(source_line: str, comment: str) -> str:
    """Advice on the first character outside strings and comments that a word processor or a web page put there."""
    quote, escaped = "", False
    for index, letter in enumerate(source_line):
        if quote:
            if letter == quote and not escaped:
                quote = ""
            escaped = letter == "\\" and not escaped
        elif letter in "\"'":
            quote = letter
        elif source_line.startswith(comment, index):
            break
        elif letter in _CURLY:
            return _curly_quote_advice(letter)
        elif not letter.isascii() and unicodedata.category(letter)[0] in "CZPS":
            name = unicodedata.name(letter, f"U+{ord(letter):04X}")
            return (
                f"This line holds a character that is not allowed in code: {name}. It may be invisible or look like "
                "an ordinary one, and usually comes from pasting. Delete it and type that part again."
            )
    closers = "”“" if quote == '"' else "’‘" if quote else ""
    return next((_curly_quote_advice(letter) for letter in reversed(source_line) if letter in closers), "")


def _curly_quote_advice(letter: str) -> str:
    return (
        f"This line uses a curly quote ({letter}) where code needs a straight one (\" or '). Curly quotes come from "
        "pasting out of a document or a web page. Delete them and type the quotes again in your editor."
    )
