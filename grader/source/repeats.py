"""Finding a block that was copied, with only names changed."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.intake.submission import SourceFile
from grader.result import Finding
from grader.source.details import Body, Statement

_Key = tuple[tuple[str, int], ...]


class _Start(Struct, frozen=True):
    file: SourceFile
    body: Body
    index: int


def repeats(bodies: Sequence[tuple[SourceFile, Body]], lines: int) -> Iterator[Finding]:
    """One finding for each copy, at the later place. A block lies within one method, so runs of getters are none."""
    seen: dict[_Key, list[_Start]] = {}
    for file, body in bodies:
        reported_until = 0
        for index in range(0 if body.boilerplate else len(body.statements) - lines + 1):
            window = body.statements[index : index + lines]
            key = tuple((statement.shape, statement.depth - window[0].depth) for statement in window)
            here, earlier = _Start(file, body, index), seen.setdefault(key, [])
            for first in earlier if index >= reported_until else ():
                original, copy = _longest_match(first, here)
                if _is_a_copy(original, lines) and _is_a_copy(copy, lines):
                    reported_until = index + len(copy)
                    yield file.finding(copy[0].line, _message(first, original, here, copy))
                    break
            if len(earlier) < 5:
                earlier.append(here)


def _longest_match(first: _Start, second: _Start) -> tuple[Sequence[Statement], Sequence[Statement]]:
    end = second.index if first.body is second.body else len(first.body.statements)
    # The cap keeps a table of thousands of rows from being compared in full at each of them.
    one = first.body.statements[first.index : min(end, first.index + 200)]
    other = second.body.statements[second.index : second.index + 200]
    length = 0
    for left, right in zip(one, other, strict=False):
        if left.shape != right.shape or left.depth - one[0].depth != right.depth - other[0].depth:
            break
        length += 1
    return one[:length], other[:length]


def _is_a_copy(block: Sequence[Statement], lines: int) -> bool:
    """Tables and runs of assignments look alike by nature: they have few kinds of line, and next to no logic."""
    return (
        len({statement.shape for statement in block if not statement.plain}) >= 2
        and len({statement.shape for statement in block}) >= min(4, lines)
        and len({statement.line for statement in block}) >= lines
    )


def _message(first: _Start, original: Sequence[Statement], second: _Start, copy: Sequence[Statement]) -> str:
    def block(start: _Start, statements: Sequence[Statement]) -> str:
        inside = f" in {start.body.name}" if start.body.name else ""
        if start.file.places:
            return f"lines from {start.file.finding(statements[0].line, '').place}{inside}"
        return f"lines {statements[0].line} to {statements[-1].line}{inside}"

    elsewhere = "" if first.file is second.file else f" ({first.file.path})"
    return (
        f"The {block(second, copy)} repeat the {block(first, original)}{elsewhere}, with only names, values or "
        "arguments changed. Move the shared steps into one method, and call it from both places."
    )
