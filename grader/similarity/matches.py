"""Two submissions side by side: each passage beside the one that it matches, with the matching code marked."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby
from statistics import median_high

from grader.languages.capabilities import Similarity
from grader.languages.registry import with_capability
from grader.languages.tokens import Tokens
from grader.similarity.comparison import Cohort, Pair
from grader.similarity.features import LONG_RUN, EncodedPassage, ngram_hashes
from grader.similarity.profiles import Profile
from grader.similarity.same_code import signature
from grader.similarity.shared_quirks import normalised_words

UNMARKED, COMMON, RARE = range(3)
_MOST_STARTS = 8
_MOST_MATCHES, _MOST_LINES, _LONGEST_LINE = 60, 300, 400
_SHOWN_WHOLE, _CONTEXT, _COMMENT_ABOVE = 40, 2, 8


@dataclass(frozen=True)
class Line:
    number: str
    """Empty where lines are left out."""
    pieces: tuple[tuple[int, str], ...] = ()
    """Each text with how it is marked."""


@dataclass(frozen=True)
class Excerpt:
    path: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class SideBySide:
    matches: tuple[tuple[Excerpt, Excerpt], ...]
    """Those with the most rare code first."""
    left_out: int
    covered: tuple[int, int]
    """For each of the two, the percentage of its code, the starter aside, that is matched."""


@dataclass(eq=False)
class _File:
    tokens: Tokens

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.tokens.parsed.split(b"\n"))]

    def line_at(self, byte: int) -> int:
        return bisect_right(self.line_starts, byte) - 1

    @cached_property
    def comment_lines(self) -> set[int]:
        spans = ((self.line_at(start), text.count(b"\n")) for _, text, start in self.tokens.comments)
        return {line for first, more in spans for line in range(first, first + more + 1)}


@dataclass(eq=False)
class _Passage:
    file: _File
    code: EncodedPassage
    runs: list[int]
    own: list[bool]
    """For each token, that it is no part of the starter."""
    taken: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Tile:
    """The same tokens in a row in both."""

    first: _Passage
    first_at: int
    second: _Passage
    second_at: int
    length: int


_Marks = dict[tuple[_Passage, _Passage], tuple[dict[int, int], dict[int, int]]]
"""For two passages that match, the mark of each token on either side."""


def side_by_side(pair: Pair) -> SideBySide:
    first, second = _passages(pair.first, pair.cohort), _passages(pair.second, pair.cohort)
    marks = _whole_passages(first, second, pair.cohort) if pair.same_code else _mark_matches(first, second, pair.cohort)
    ordered = sorted(marks.items(), key=lambda item: -sum(mark**3 for mark in item[1][0].values()))
    ordered = [item for item in ordered if item[1][0]]
    odd = {normalised_words(trace.text) for trace in pair.traces if trace.kind == "comment"}
    matches = tuple(
        (_excerpt(one, left, odd), _excerpt(other, right, odd))
        for (one, other), (left, right) in ordered[:_MOST_MATCHES]
    )
    covered = (100, 100) if pair.same_code else (_percent_matched(first), _percent_matched(second))
    return SideBySide(matches, len(ordered) - len(matches), covered)


def matched_percent(pair: Pair) -> int:
    """The figure beside a pair: how much of the two's own code the side-by-side view marks."""
    if pair.same_code:
        return 100
    first, second = _passages(pair.first, pair.cohort), _passages(pair.second, pair.cohort)
    _mark_matches(first, second, pair.cohort)
    return _percent_matched([*first, *second])


def _mark_matches(first: Sequence[_Passage], second: Sequence[_Passage], cohort: Cohort) -> _Marks:
    marks: _Marks = defaultdict(lambda: ({}, {}))
    for tile in _matching_runs(first, second, cohort):
        left, right = marks[tile.first, tile.second]
        for offset, mark in _token_marks(tile, cohort):
            left[tile.first_at + offset] = right[tile.second_at + offset] = mark
    return marks


def _whole_passages(first: Sequence[_Passage], second: Sequence[_Passage], cohort: Cohort) -> _Marks:
    """In the same code, each passage matches its counterpart as a whole, in whatever order its statements stand."""

    def in_order(passages: Sequence[_Passage]) -> list[_Passage]:
        own = [one for one in passages if signature(one.code.tokens) not in cohort.starter.signatures]
        return sorted(own, key=lambda one: (signature(one.code.tokens), [token[1] for token in one.code.tokens]))

    def marked(one: _Passage) -> dict[int, int]:
        return dict(_token_marks(_Tile(one, 0, one, 0, len(one.code.tokens)), cohort))

    both = zip(in_order(first), in_order(second), strict=True)
    return {(one, other): (marked(one), marked(other)) for one, other in both}


def _passages(profile: Profile, cohort: Cohort) -> list[_Passage]:
    files = with_capability(Similarity)[profile.language].tokens(profile.work.files)
    passages = []
    for file, coded in zip(map(_File, files), cohort.starter.coded(files), strict=True):
        for code in coded:
            found = list(ngram_hashes(code.shapes, LONG_RUN))
            own = [bool(found)] * len(code.shapes)
            for at, run in enumerate(found):
                if run in cohort.starter.features:
                    own[at : at + LONG_RUN] = [False] * LONG_RUN
            passages.append(_Passage(file, code, found, own))
    return passages


def _matching_runs(first: Sequence[_Passage], second: Sequence[_Passage], cohort: Cohort) -> Iterator[_Tile]:
    """The longest first, and no token twice."""
    starts: dict[int, list[tuple[_Passage, int]]] = defaultdict(list)
    for passage in second:
        for at, run in enumerate(passage.runs):
            if run not in cohort.starter.features and len(starts[run]) < _MOST_STARTS:
                starts[run].append((passage, at))
    candidates = []
    for passage in first:
        ends: dict[tuple[_Passage, int], int] = {}
        for at, run in enumerate(passage.runs):
            for other, other_at in starts.get(run, ()):
                if at >= ends.get((other, other_at - at), 0):
                    count, most = 1, min(len(passage.runs) - at, len(other.runs) - other_at)
                    while count < most and passage.runs[at + count] == other.runs[other_at + count]:
                        count += 1
                    ends[other, other_at - at] = at + count
                    candidates.append(_Tile(passage, at, other, other_at, count + LONG_RUN - 1))
    for tile in sorted(candidates, key=_tie_breaker):
        yield from _free_parts(tile)


def _tie_breaker(tile: _Tile) -> tuple[int, int]:
    """Among matches of one length, such as getters, the one with the most names and texts in common."""
    left = tile.first.code.tokens[tile.first_at : tile.first_at + tile.length]
    right = tile.second.code.tokens[tile.second_at : tile.second_at + tile.length]
    return -tile.length, sum(one[1] != other[1] for one, other in zip(left, right, strict=True))


def _free_parts(tile: _Tile) -> Iterator[_Tile]:
    def is_free(offset: int) -> bool:
        return tile.first_at + offset not in tile.first.taken and tile.second_at + offset not in tile.second.taken

    for offsets in [list(offsets) for free, offsets in groupby(range(tile.length), is_free) if free]:
        if len(offsets) >= LONG_RUN:
            part = _Tile(tile.first, tile.first_at + offsets[0], tile.second, tile.second_at + offsets[0], len(offsets))
            part.first.taken.update(range(part.first_at, part.first_at + part.length))
            part.second.taken.update(range(part.second_at, part.second_at + part.length))
            yield part


def _token_marks(tile: _Tile, cohort: Cohort) -> Iterator[tuple[int, int]]:
    marks = [COMMON] * tile.length
    for offset in range(tile.length - LONG_RUN + 1):
        if 0 < cohort.holders.get(tile.first.runs[tile.first_at + offset], 0) <= cohort.few:
            marks[offset : offset + LONG_RUN] = [RARE] * LONG_RUN
    return ((offset, mark) for offset, mark in enumerate(marks) if tile.first.own[tile.first_at + offset])


def _percent_matched(passages: Sequence[_Passage]) -> int:
    matched = sum(passage.own[at] for passage in passages for at in passage.taken)
    return 100 * matched // max(1, sum(sum(passage.own) for passage in passages))


def _marked_spans(passage: _Passage, marks: dict[int, int]) -> dict[int, list[tuple[int, int, int]]]:
    """For each line, the bytes to mark. A line takes the mark that most of its tokens have, to be readable."""
    file, tokens = passage.file, passage.code.tokens
    spans: dict[int, list[tuple[int, int, int]]] = {}
    for line, group in groupby(sorted(marks), lambda at: file.line_at(tokens[at][2])):
        places = list(group)
        mark = median_high(marks[at] for at in places)
        on_line = spans[line] = []
        for at in places:
            _, text, start = tokens[at]
            near = on_line and at - 1 in marks and len(file.tokens.parsed[on_line[-1][1] : start].strip()) < 6
            on_line.append((on_line.pop()[0] if near else start, start + len(text), mark))
    return spans


def _excerpt(passage: _Passage, marks: dict[int, int], odd_comments: set[str]) -> Excerpt:
    file, tokens, spans = passage.file, passage.code.tokens, _marked_spans(passage, marks)
    top, bottom = file.line_at(tokens[0][2]), file.line_at(tokens[-1][2])
    if bottom - top < _SHOWN_WHOLE and len(marks) * 3 > len(tokens):
        shown = set(range(top, bottom + 1))
    else:
        shown = {
            line + step for line in spans for step in range(-_CONTEXT, _CONTEXT + 1) if top <= line + step <= bottom
        }
    for line in range(top - 1, top - 1 - _COMMENT_ABOVE, -1):
        if line not in file.comment_lines or line + 1 not in shown:
            break
        shown.add(line)
    lines: list[Line] = []
    for line in sorted(shown)[:_MOST_LINES]:
        if lines and line - 1 not in shown:
            lines.append(Line(""))
        lines.append(_line(file, line, spans.get(line, []), odd_comments))
    return Excerpt(file.tokens.file.path, tuple(lines + [Line("")] * (len(shown) > _MOST_LINES)))


def _line(file: _File, line: int, spans: Sequence[tuple[int, int, int]], odd_comments: set[str]) -> Line:
    source, at = file.tokens.parsed, file.line_starts[line]
    end = min(file.line_starts[line + 1] - 1, at + _LONGEST_LINE)
    pieces = []
    for start, stop, mark in spans:
        pieces += [(UNMARKED, source[at : min(start, end)]), (mark, source[start : min(stop, end)])]
        at = stop
    rest = source[at:end]
    is_odd = line in file.comment_lines and normalised_words(rest.decode(errors="replace")) in odd_comments
    indent = len(rest) - len(rest.lstrip())
    pieces += [(UNMARKED, rest[:indent]), (RARE, rest[indent:])] if is_odd else [(UNMARKED, rest)]
    places = file.tokens.file.places
    number = places[line] if line < len(places) else str(line + 1)
    return Line(number, tuple((mark, text.decode(errors="replace")) for mark, text in pieces if text))
