"""Counts and lists of names, as a sentence holds them."""

from collections.abc import Sequence

from grader.result import tidy


def counted(number: float, noun: str) -> str:
    return f"{tidy(number):,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 4, joiner: str = "and") -> str:
    shown = [shortened(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def shortened(name: str) -> str:
    return name if len(name) <= 100 else f"{name[:30]}...{name[-60:]}"
