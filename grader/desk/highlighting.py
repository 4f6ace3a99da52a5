"""Source lines in colour."""

import functools
import time

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

# A lexer can be very slow on text that is hardly code. What it has not reached by then stays plain.
_MOST_SECONDS = 0.4
_STYLES = ((Comment, "c"), (String, "s"), (Keyword, "k"), (Number, "m"), (Name.Function, "f"), (Name.Class, "f"))


@functools.lru_cache(maxsize=256)
def highlighted(lines: tuple[str, ...], language: str) -> list[Markup]:
    text = "\n".join(lines) + "\n"
    deadline = time.thread_time() + _MOST_SECONDS
    pieces, done = [], 0
    for _, kind, word in _lexer(language).get_tokens_unprocessed(text):
        if not text.startswith(word, done) or time.thread_time() > deadline:
            break
        done += len(word)
        safe = str(escape(word))
        if style := _style(kind):
            safe = "\n".join(f'<span class="{style}">{part}</span>' if part else "" for part in safe.split("\n"))
        pieces.append(safe)
    pieces.append(str(escape(text[done:])))
    return [Markup(line) for line in "".join(pieces).split("\n")[:-1]]


def _lexer(language: str) -> Lexer:
    """An assignment may declare a language under any name."""
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return get_lexer_by_name("text")


@functools.cache
def _style(kind: _TokenType) -> str:
    return next((style for family, style in _STYLES if is_token_subtype(kind, family)), "")
