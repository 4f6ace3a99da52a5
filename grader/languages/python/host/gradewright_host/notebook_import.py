"""Lets a test import a notebook as if it were a module."""

from __future__ import annotations

import binascii
import marshal
from types import CodeType
from typing import Any

from .cells import Cells
from .figures import close_when_shown, show

HOLD = "gradewright cells"
"""Where a module has this name, its cells are put there and not run."""


class ImportedCells(Cells):
    def __init__(self, cells: Any, names: dict[str, Any], failures: dict[str, Exception]) -> None:
        super().__init__(cells, names)
        self.failures = failures
        """For each name that a failed statement mentions, the first failure that led to that one."""

    def _run(self, code: CodeType, place: tuple[str, int, str], *, shows: bool) -> object:
        try:
            return super()._run(code, place, shows=shows)
        except Exception as error:
            cause = self.failures.get(error.name or "", error) if isinstance(error, NameError) else error
            self.failures.update(dict.fromkeys(code.co_names, cause) | self.failures)
            raise


def load(names: dict[str, Any], code: str) -> None:
    """Run the cells in a module's names. One that is missing because its cell failed raises what that cell did."""
    cells = marshal.loads(binascii.a2b_base64(code))
    if HOLD in names:
        names[HOLD] = cells
        return
    failures: dict[str, Exception] = {}
    close_when_shown(True)
    ImportedCells(cells, names, failures).load((SystemExit,), show)
    close_when_shown(False)

    def missing(name: str) -> Any:
        if name in failures and not name.startswith("__"):
            raise failures[name]
        raise AttributeError(f"the notebook defines nothing named {name}")

    names.setdefault("__getattr__", missing)
