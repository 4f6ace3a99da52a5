"""Lays out a student's classes in rows: a parent above its children, and a holder above what it holds.

An arrow that spans several rows is given a slot of its own in each row between, so it never runs behind a box.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal

from grader.reports.text_layout import columns, one_line
from grader.result import ClassBox

LINE_HEIGHT = 16
_CHARACTER = 7.3  # of a 12 px monospaced font
_PADDING, _BOX_GAP, _ROW_GAP, _MARGIN = 10, 24, 56, 4
_WIDEST_ROW = 960
_MOST_CLASSES, _MOST_MEMBERS, _MOST_ARROWS, _LONGEST_MEMBER = 30, 100, 90, 72

# A place in a row: a class by its index, or an arrow's way through by (its index, the row).
_Slot = int | tuple[int, int]


@dataclass(frozen=True)
class Label:
    text: str
    role: Literal["kind", "name", "member"]
    y: int
    """From the top of its box, like the rules."""


@dataclass(frozen=True)
class Shape:
    labels: tuple[Label, ...]
    rules: tuple[int, ...]
    width: int
    height: int


@dataclass(frozen=True)
class Box:
    shape: Shape
    x: int
    y: int


@dataclass(frozen=True)
class Arrow:
    kind: Literal["parent", "holds"]
    points: tuple[tuple[int, int], ...]
    """From tail to head, in pairs: each pair is a straight run through a row, and curves join the pairs."""
    sentence: str

    @property
    def path(self) -> str:
        parts = ["M{} {}".format(*self.points[0])]
        for index, ((x0, y0), (x, y)) in enumerate(pairwise(self.points)):
            middle = (y0 + y) // 2
            parts.append(f"C{x0} {middle} {x} {middle} {x} {y}" if index % 2 else f"L{x} {y}")
        return "".join(parts)


@dataclass(frozen=True)
class Diagram:
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]
    width: int
    height: int
    left_out: int


@dataclass(frozen=True)
class _Link:
    kind: Literal["parent", "holds"]
    tail: int
    head: int


def class_diagram(classes: Sequence[ClassBox]) -> Diagram | None:
    shown = classes[:_MOST_CLASSES]
    if not shown:
        return None
    shapes = [_shape(each, {other.name for other in shown}) for each in shown]
    links = _links(shown)
    row_of = _rows(shapes, links)
    routes = [_route(index, link, row_of) for index, link in enumerate(links)]
    rows = _order_rows(row_of, routes)
    spans, width = _horizontal_spans(rows, shapes, routes)
    tops = [_MARGIN]
    for row in rows:
        tops.append(tops[-1] + max(shapes[slot].height for slot in row if isinstance(slot, int)) + _ROW_GAP)
    boxes = tuple(Box(shape, spans[index][0], tops[row_of[index]]) for index, shape in enumerate(shapes))
    arrows = []
    for index, (link, route) in enumerate(zip(links, routes, strict=True)):
        upper, lower = sorted((link.tail, link.head), key=row_of.__getitem__)
        xs = [
            _arrow_position(index, 0, routes, spans),
            *(spans[slot][0] for slot in route[1:-1]),
            _arrow_position(index, -1, routes, spans),
        ]
        # The straight ends leave room for an arrowhead.
        ys = [(boxes[upper].y + shapes[upper].height, tops[row_of[upper] + 1] - _ROW_GAP + 12)]
        ys += [(tops[row] - 12, tops[row + 1] - _ROW_GAP + 12) for row in range(row_of[upper] + 1, row_of[lower])]
        ys += [(boxes[lower].y - 12, boxes[lower].y)]
        points = tuple((x, y) for x, pair in zip(xs, ys, strict=True) for y in pair)
        verb = "is a kind of" if link.kind == "parent" else "holds"
        sentence = f"{shown[link.tail].name} {verb} {shown[link.head].name}."
        arrows.append(Arrow(link.kind, points if upper == link.tail else points[::-1], sentence))
    return Diagram(boxes, tuple(arrows), width, tops[-1] - _ROW_GAP + _MARGIN, len(classes) - len(shown))


def _shape(box: ClassBox, drawn: set[str]) -> Shape:
    head: list[tuple[str, Literal["kind", "name", "member"]]] = [(box.name, "name")]
    if box.kind != "class":
        head.insert(0, (f"«{box.kind}»", "kind"))
    if outside := [parent for parent in box.parents if parent not in drawn]:
        head.append((f"({', '.join(outside)})", "kind"))
    labels, rules, y = [], [], 0
    for part in filter(None, (head, _members(box.fields), _members(box.methods))):
        rules.append(y)
        for text, role in part:
            y += LINE_HEIGHT
            labels.append(Label(_truncated(text), role, y + 1))
        y += 10
    width = round(max(columns(label.text) for label in labels) * _CHARACTER) + 2 * _PADDING
    return Shape(tuple(labels), tuple(rules[1:]), max(width, 96), y)


def _members(members: Sequence[str]) -> list[tuple[str, Literal["kind", "name", "member"]]]:
    if len(members) > _MOST_MEMBERS + 1:
        members = [*members[:_MOST_MEMBERS], f"… and {len(members) - _MOST_MEMBERS} more"]
    return [(member, "member") for member in members]


def _truncated(text: str) -> str:
    text = one_line(text[: _LONGEST_MEMBER + 1])
    return text if len(text) <= _LONGEST_MEMBER else text[: _LONGEST_MEMBER - 1] + "…"


def _links(classes: Sequence[ClassBox]) -> list[_Link]:
    """Inheritance first, so that it has the first say in what goes above what."""
    index_of = {box.name: index for index, box in reversed(list(enumerate(classes)))}
    links = [_Link("parent", i, index_of[n]) for i, box in enumerate(classes) for n in box.parents if n in index_of]
    links += [_Link("holds", i, index_of[n]) for i, box in enumerate(classes) for n in box.holds if n in index_of]
    return [link for link in dict.fromkeys(links) if link.tail != link.head][:_MOST_ARROWS]


def _rows(shapes: Sequence[Shape], links: Sequence[_Link]) -> list[int]:
    """The row of each class. Linked classes never share one, and no row is empty."""
    above: list[set[int]] = [set() for _ in shapes]
    for link in links:
        upper, lower = (link.head, link.tail) if link.kind == "parent" else (link.tail, link.head)
        if lower not in above[upper]:  # In a cycle, the last link points upwards.
            for index, known in enumerate(above):
                if index == lower or lower in known:
                    known |= above[upper] | {upper}
    linked = {end for link in links for end in (link.tail, link.head)}
    order = sorted(range(len(shapes)), key=lambda index: (index not in linked, len(above[index])))
    row_of, used = [0] * len(shapes), [0] * (len(shapes) + 1)
    for index in order:
        row = max((row_of[upper] + 1 for upper in above[index]), default=0)
        while used[row] and used[row] + shapes[index].width > _WIDEST_ROW:
            row += 1
        row_of[index] = row
        used[row] += shapes[index].width + _BOX_GAP
    # A class with nothing above it sinks towards the classes below it, which shortens its arrows.
    for index in (index for index in order if index in linked and not above[index]):
        row = min(row_of[lower] for lower, known in enumerate(above) if index in known) - 1
        if used[row] + shapes[index].width <= _WIDEST_ROW:
            used[row_of[index]] -= shapes[index].width + _BOX_GAP
            used[row] += shapes[index].width + _BOX_GAP
            row_of[index] = row
    taken = sorted(set(row_of))
    return [taken.index(row) for row in row_of]


def _route(index: int, link: _Link, row_of: Sequence[int]) -> list[_Slot]:
    upper, lower = sorted((link.tail, link.head), key=row_of.__getitem__)
    return [upper, *((index, row) for row in range(row_of[upper] + 1, row_of[lower])), lower]


def _neighbours(routes: Sequence[list[_Slot]]) -> tuple[dict[_Slot, list[_Slot]], dict[_Slot, list[_Slot]]]:
    over: dict[_Slot, list[_Slot]] = {}
    under: dict[_Slot, list[_Slot]] = {}
    for upper, lower in (pair for route in routes for pair in pairwise(route)):
        over.setdefault(lower, []).append(upper)
        under.setdefault(upper, []).append(lower)
    return over, under


def _order_rows(row_of: Sequence[int], routes: Sequence[list[_Slot]]) -> list[list[_Slot]]:
    """Each slot moves towards its neighbours in the next row, which undoes most crossings."""
    rows: list[list[_Slot]] = [
        [i for i, row in enumerate(row_of) if row == wanted] for wanted in range(max(row_of) + 1)
    ]
    for slot in (slot for route in routes for slot in route if isinstance(slot, tuple)):
        rows[slot[1]].append(slot)
    over, under = _neighbours(routes)
    place = {slot: (index + 0.5) / len(row) for row in rows for index, slot in enumerate(row)}
    for near, sweep in ((over, rows), (under, rows[::-1]), (over, rows)):
        for row in sweep:
            row.sort(key={slot: fmean(place[other] for other in near.get(slot, [slot])) for slot in row}.__getitem__)
            place |= {slot: (index + 0.5) / len(row) for index, slot in enumerate(row)}
    return rows


def _horizontal_spans(
    rows: Sequence[list[_Slot]], shapes: Sequence[Shape], routes: Sequence[list[_Slot]]
) -> tuple[dict[_Slot, tuple[int, int]], int]:
    """Each slot's left and right edge, as near under its neighbours as the row allows; and the whole width."""
    widths = {slot: shapes[slot].width if isinstance(slot, int) else 0 for row in rows for slot in row}
    needs = [sum(widths[slot] + _BOX_GAP for slot in row) - _BOX_GAP for row in rows]
    whole = max(needs)
    over, _ = _neighbours(routes)
    spans: dict[_Slot, tuple[int, int]] = {}
    for row, need in zip(rows, needs, strict=True):
        left, spare = _MARGIN, whole - need
        wishes, packed = [], left
        for slot in row:
            centres = [sum(spans[other]) / 2 for other in over.get(slot, ())]
            wishes.append(fmean(centres) - widths[slot] / 2 - packed if centres else spare / 2)
            packed += widths[slot] + _BOX_GAP
        for index, slot in enumerate(row):
            # Shifts may only grow along a row; of all such shifts, these keep the worst miss smallest.
            shift = (max(wishes[: index + 1]) + min(wishes[index:])) / 2
            x = left + round(min(max(shift, 0), spare))
            spans[slot] = (x, x + widths[slot])
            left += widths[slot] + _BOX_GAP
    return spans, whole + 2 * _MARGIN


def _arrow_position(
    index: int, end: Literal[0, -1], routes: Sequence[list[_Slot]], spans: dict[_Slot, tuple[int, int]]
) -> int:
    """Where an arrow meets its box. Arrows that share an edge are spread over it, in the order they leave in."""
    box, onward = routes[index][end], 1 if end == 0 else -2
    sharing = sorted((sum(spans[route[onward]]), i) for i, route in enumerate(routes) if route[end] == box)
    left, right = spans[box]
    return left + (right - left) * ([i for _, i in sharing].index(index) + 1) // (len(sharing) + 1)
