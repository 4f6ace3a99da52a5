"""Arrays and data frames: compared cell by cell with a tolerance, so that a difference can name its row and column."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Literal

import msgspec

from grader.compare.scalars import STRICT, Tolerance, for_precision_of, same_scalar
from grader.phrasing import counted, listed

Cell = bool | int | float | str | None


class Table(msgspec.Struct, frozen=True, eq=False):
    """A table is an array, a series or a data frame.

    Its `==` allows for rounding, and takes another table, a list, a list of rows, or a dict of columns or of items.
    """

    kind: Literal["array", "series", "data frame"]
    rows: tuple[str, ...]
    columns: tuple[str, ...] | None
    """None where there is one dimension."""
    cells: tuple[tuple[Cell, ...], ...]
    """Row by row. None is a missing value."""
    remote: Any = None
    """The live one, in the student's program."""
    tolerance: Any = STRICT
    """The assignment's."""

    def __post_init__(self) -> None:
        width = 1 if self.columns is None else len(self.columns)
        if (len(self.cells) != len(self.rows) and width) or any(len(row) != width for row in self.cells):
            raise ValueError("the cells do not fit the labels")

    def __eq__(self, other: object) -> bool:
        return table_difference(other, self, self.tolerance) is None

    def __ne__(self, other: object) -> bool:
        return not self == other

    def expect(self, expected: object, tolerance: float | None = None) -> None:
        """Fail unless it equals `expected`, naming the first row and column that differ."""
        if found := table_difference(expected, self, replace(self.tolerance, absolute=tolerance or 0)):
            raise AssertionError(found)

    def _stored(self, _: object) -> object:
        return {
            "table": {name: getattr(self, name) for name in ("kind", "rows", "columns", "cells")} | {"remote": None}
        }

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Any]:
        return iter([row[0] if self.columns is None else list(row) for row in self.cells])

    def __getitem__(self, key: int | str) -> Any:
        """A row by its place; by a name, a frame's column or a series' item."""
        if isinstance(key, int):
            return list(self)[key]
        labels = self.rows if self.columns is None else self.columns
        if key not in labels:
            raise AssertionError(f'The {self.kind} has no {"column" if self.columns else "row"} "{key}".')
        at = labels.index(key)
        return self.cells[at][0] if self.columns is None else [row[at] for row in self.cells]

    def __repr__(self) -> str:
        columns = "" if self.columns is None else f" and {counted(len(self.columns), 'column')}"
        return f"{'an' if self.kind == 'array' else 'a'} {self.kind} with {counted(len(self), 'row')}{columns}"


def table_from(data: object, remote: object = None, tolerance: Tolerance = STRICT) -> Table:
    """Raises ValueError for data that is no table."""
    try:
        return msgspec.structs.replace(msgspec.convert(data, Table), remote=remote, tolerance=tolerance)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None


def table_difference(expected: object, actual: object, tolerance: Tolerance = STRICT) -> str | None:
    """One of the two is a Table. None if they agree."""
    wanted = expected if isinstance(expected, Table) else _as_table_like(expected, actual)
    found = actual if isinstance(actual, Table) else _as_table_like(actual, expected)
    if wanted is None or found is None or (wanted.columns is None) != (found.columns is None):
        return f"We expected {_short_repr(wanted or expected)}, but got {_short_repr(found or actual)}."
    for noun, ours, theirs in (("column", wanted.columns or (), found.columns or ()), ("row", wanted.rows, found.rows)):
        if problem := _labels_differ(noun, ours, theirs, named="array" not in (wanted.kind, found.kind)):
            return problem
    # A table often holds nothing but the residue of rounding, as when it lists the means of centred columns.
    tolerance = for_precision_of(chain(*wanted.cells, *found.cells), replace(tolerance, scale=1))
    wrong = [
        (row, column)
        for row, pair in enumerate(zip(wanted.cells, found.cells, strict=False))
        for column, (one, other) in enumerate(zip(*pair, strict=True))
        if not same_scalar(_as_cell(one), _as_cell(other), tolerance)
    ]
    if not wrong:
        return None
    row, column = wrong[0]
    place = f"row {_show_label(wanted.rows[row])}" + (
        f", column {_show_label(wanted.columns[column])}" if wanted.columns else ""
    )
    more = f"\nIn all, {len(wrong)} values differ." * (len(wrong) > 1)
    values = [_show_cell(table.cells[row][column]) for table in (wanted, found)]
    return f"The {found.kind} differs in {place}.\n  expected: {values[0]}\n  actual:   {values[1]}{more}"


def _as_table_like(value: object, table: Any) -> Table | None:
    """Plain data, with the table's own labels where it gives none."""
    labels: Sequence[str] | None = None
    if isinstance(value, Mapping):
        labels, value = tuple(map(str, value)), list(value.values())
    if not isinstance(value, list | tuple):
        return None
    nested = bool(value) and all(isinstance(one, list | tuple) and len(one) == len(value[0]) for one in value)
    cells = tuple(zip(*value, strict=True) if labels and nested else map(tuple, value) if nested else zip(value))
    rows = labels if labels and not nested else _labels_or_numbers(len(cells), table.rows)
    columns = (labels or _labels_or_numbers(len(value[0]), table.columns or ())) if nested else None
    return Table(table.kind, tuple(rows), None if columns is None else tuple(columns), cells)


def _labels_or_numbers(count: int, own: Sequence[str]) -> Sequence[str]:
    return own if len(own) == count else [str(at) for at in range(count)]


def _labels_differ(noun: str, wanted: Sequence[str], found: Sequence[str], *, named: bool) -> str | None:
    sizes = f"We expected {counted(len(wanted), noun)}, but there {'is' if len(found) == 1 else 'are'} {len(found)}."
    if not named or wanted == found:
        return sizes if len(wanted) != len(found) else None
    ours, theirs = set(wanted), set(found)
    lacking, extra = (
        [_show_label(one) for one in wanted if one not in theirs],
        [_show_label(one) for one in found if one not in ours],
    )
    parts = [sizes] * (len(wanted) != len(found))
    parts += [f"There is no {noun} {listed(lacking, joiner='or')}."] if lacking else []
    parts += [f"We did not expect the {noun}{'s' * (len(extra) > 1)} {listed(extra)}."] if extra else []
    if parts:
        return " ".join(parts)
    at = next(at for at, pair in enumerate(zip(wanted, found, strict=True)) if pair[0] != pair[1])
    right, wrong = _show_label(wanted[at]), _show_label(found[at])
    return f"The {noun}s are in another order: number {at + 1} should be {right}, not {wrong}."


def _as_cell(value: object) -> object:
    """The value as a host sends it in a table: NaN is a missing value, and infinity is text."""
    if not isinstance(value, float) or math.isfinite(value):
        return value
    return None if math.isnan(value) else str(value)


def _show_label(label: str) -> str:
    return label if label.isdecimal() else f'"{label[:60]}"'


def _show_cell(cell: Cell) -> str:
    if isinstance(cell, float):
        return repr(float(f"{cell:.12g}"))
    return "a missing value" if cell is None else f'"{cell[:200]}"' if isinstance(cell, str) else str(cell)


def _short_repr(value: object) -> str:
    return repr(value)[:200]
