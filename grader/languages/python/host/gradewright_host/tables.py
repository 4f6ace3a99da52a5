"""numpy's arrays and pandas' frames as plain data, for the grader to compare cell by cell."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_CELLS = 100_000


def as_table(value: Any) -> dict[str, object] | None:
    """None for anything else, and for one that is too large to send."""
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if not numpy:
        return None
    if pandas and isinstance(value, pandas.DataFrame) and value.size <= MOST_CELLS:
        rows = value.itertuples(index=False, name=None)
        return _table("data frame", value.index, value.columns, rows)
    if pandas and isinstance(value, pandas.Series) and value.size <= MOST_CELLS:
        return _table("series", value.index, None, ([one] for one in value))
    if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        value = numpy.asarray(value)
    if not isinstance(value, numpy.ndarray) or not value.ndim or value.size > MOST_CELLS:
        return None
    if value.ndim == 1:
        return _table("array", range(len(value)), None, ([one] for one in value))
    places = list(numpy.ndindex(value.shape[:-1]))
    labels = [place[0] if len(place) == 1 else place for place in places]
    return _table("array", labels, range(value.shape[-1]), (numpy.asarray(value)[place] for place in places))


def as_scalar(value: Any) -> Any:
    """One of numpy's numbers as Python's own. Anything else is returned as it is."""
    numpy = sys.modules.get("numpy")
    value = value[()] if numpy and isinstance(value, numpy.ndarray) and not value.ndim else value
    return (
        value.item()
        if numpy and isinstance(value, numpy.integer | numpy.floating | numpy.bool_ | numpy.str_)
        else value
    )


def _table(kind: str, rows: Any, columns: Any, cells: Any) -> dict[str, object]:
    return {
        "kind": kind,
        "rows": list(map(_label, rows)),
        "columns": None if columns is None else list(map(_label, columns)),
        "cells": [list(map(_cell, row)) for row in cells],
    }


def _label(label: Any) -> str:
    return ", ".join(map(_label, label)) if isinstance(label, tuple) else str(as_scalar(label))


def _cell(value: Any) -> object:
    """Every kind of missing value is None. JSON has no infinity."""
    value = as_scalar(value)
    if value is None or (str(value) in ("nan", "NaT", "<NA>") and not isinstance(value, str)):
        return None
    return value if isinstance(value, int | str) or (isinstance(value, float) and value - value == 0) else str(value)
