"""Words that look like slips for other words. The class's own writing is most of the dictionary."""

import functools
import re
from collections.abc import Container, Iterator

_WORD = re.compile(r"[A-Z]?[a-z]{4,20}(?![a-z])|[A-Z]{5,20}(?![a-z])")
_VOWELS, _LETTERS = "aeiou", "abcdefghijklmnopqrstuvwxyz"
# Words of beginners' programs that are often misspelt, and that Python's help texts may lack.
_OFTEN_MISSPELT = (
    "account achieve address amount answer average balance beginning believe business calculate calendar celsius "
    "choice congratulations correct customer definitely deposit difficulty employee environment fahrenheit finally "
    "friend guessed guesses height incorrect initialise initialize insufficient invalid maximum message minimum "
    "necessary occurred opponent password percentage player please purchase quantity receipt receive recommend "
    "remaining retrieve separate shuffle student successful successfully temperature tomorrow transaction triangle "
    "unfortunately weight welcome winner withdraw withdrawal"
)


def words_in(text: str) -> set[str]:
    """Those of `playerScore` and `player_score` too."""
    return {word.lower() for word in set(_WORD.findall(re.sub(r"\\\w", " ", text)))}


@functools.cache
def english_words() -> frozenset[str]:
    """Mostly the few thousand words of the help texts that come with Python."""
    from pydoc_data.topics import topics

    return frozenset(word.lower() for word in set(_WORD.findall(" ".join([_OFTEN_MISSPELT, *topics.values()]))))


def intended_word(word: str, known: Container[str]) -> str | None:
    """The known word of which this one is a likely slip."""
    return next((other for other in _corrections(word) if other in known), None)


def _corrections(word: str) -> Iterator[str]:
    """Short words, and a word's ends, are left alone: a change there mostly gives another real word."""
    for at in range(1, len(word) - 1) if len(word) >= 6 else ():
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield before + after[0] + letter + after[1:]
        yield before + letter + letter + after
        if letter == after[0] or (len(word) >= 8 and len(after) > 1):
            yield before + after
        if len(word) >= 7 and len(after) > 2:
            yield from (before + missing + letter + after for missing in _LETTERS)
            yield from (before + vowel + after for vowel in _VOWELS if letter in _VOWELS)
