"""Keeping student text inert wherever it is shown."""

import re

# Controls other than tab and newline, line separators, direction overrides, lone surrogates and non-characters.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on, or that XML forbids."""
    return _ACTIVE.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def fence_for(text: str) -> str:
    """A Markdown code fence that nothing in `text` can close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
