"""A check's plain-text message as HTML that still makes sense where a narrow screen wraps its lines."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import NamedTuple

from markupsafe import Markup, escape

from grader.reports.text_layout import columns

_CARET = re.compile(r" +\^+ *")
_LABEL = re.compile(r"\s+[\w ]{1,20}: +")
_LONGEST_COMPARED = 600
_SHORTEST_LIKENESS = 3


class _Row(NamedTuple):
    label: str
    text: Markup


def prose(text: str) -> Markup:
    """Indented lines are set in a fixed-width font. Above a caret, the differing characters are marked instead."""
    lines = text.strip("\n").split("\n")
    rows: list[_Row] = []
    for index, line in enumerate(lines):
        pair = lines[max(index - 2, 0) : index]
        if _CARET.fullmatch(line) and len(pair) == 2 and all(map(_LABEL.match, pair)):
            rows[-2:] = _compared_rows(pair, line.index("^"))
        elif margin := _margin(lines, index):
            rows.append(_Row(line[:margin].strip(), escape(line[margin:])))
        else:
            rows.append(_Row("", Markup("<code>%s</code>") % line if line[:1] in (" ", "\t") else escape(line)))
    pieces = []
    for labelled, run in groupby(rows, key=lambda row: bool(row.label)):
        if labelled:
            cells = Markup().join(Markup("<code>%s</code><code>%s</code>") % row for row in run)
            pieces.append(Markup('<span class="compared">%s</span>') % cells)
        else:
            pieces.append(Markup("\n").join(row.text for row in run))
    return Markup('<p class="prose">%s</p>') % Markup().join(pieces)


def _margin(lines: Sequence[str], index: int) -> int:
    """Where the values start, if this line is one of several with a label each. They then wrap beside their labels."""
    before = takewhile(bool, map(_LABEL.match, reversed(lines[:index])))
    from_here = list(takewhile(bool, map(_LABEL.match, lines[index:])))
    labels = [label for label in (*before, *from_here) if label]
    if not from_here or len(labels) < 2:
        return 0
    margin = min(label.end() for label in labels)
    return margin if all(len(label[0].rstrip()) < margin for label in labels) else 0


def _compared_rows(pair: Sequence[str], column: int) -> Iterator[_Row]:
    starts = [_index_at(line, column) for line in pair]
    margin = min(*starts, *(label.end() for label in map(_LABEL.match, pair) if label))
    runs = list(_alike_and_differing_parts(*(line[start:] for line, start in zip(pair, starts, strict=True))))
    for side, (line, start) in enumerate(zip(pair, starts, strict=True)):
        rest = Markup().join(Markup("<mark>%s</mark>" if differs else "%s") % run[side] for differs, run in runs)
        yield _Row(line[:margin].strip(), line[margin:start] + rest)


def _index_at(line: str, column: int) -> int:
    width = 0
    for index, letter in enumerate(line):
        if width >= column and columns(letter):
            return index
        width += columns(letter)
    return len(line)


def _alike_and_differing_parts(one: str, other: str) -> Iterator[tuple[bool, tuple[str, str]]]:
    """The two texts cut into stretches that differ and stretches that are alike. A letter or two alike is chance."""
    done = done_other = 0
    compared = SequenceMatcher(None, one[:_LONGEST_COMPARED], other[:_LONGEST_COMPARED], autojunk=False)
    for at, at_other, size in compared.get_matching_blocks():
        ends_both = (at + size, at_other + size) == (len(one), len(other))
        if size >= _SHORTEST_LIKENESS or (size and ends_both):
            if (at, at_other) != (done, done_other):
                yield True, (one[done:at], other[done_other:at_other])
            yield False, (one[at : at + size],) * 2
            done, done_other = at + size, at_other + size
    if one[done:] or other[done_other:]:
        yield True, (one[done:], other[done_other:])
