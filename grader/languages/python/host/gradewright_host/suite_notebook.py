"""Lets a test import a notebook as if it were a module."""

from __future__ import annotations

import binascii
import marshal
from types import CodeType
from typing import Any

from .cells import Cells


class _Watched(Cells):
    def __init__(self, cells: Any, names: dict[str, Any]) -> None:
        super().__init__(cells, names)
        self.failures: dict[str, Exception] = {}
        """For each name that a failed statement mentions, the first failure that led to that one."""

    def _run(self, code: CodeType) -> None:
        try:
            super()._run(code)
        except Exception as error:
            cause = self.failures.get(error.name or "", error) if isinstance(error, NameError) else error
            self.failures = dict.fromkeys(code.co_names, cause) | self.failures
            raise


def load(names: dict[str, Any], code: str) -> None:
    """A name that is missing because its cell failed raises what that cell did."""
    cells = _Watched(marshal.loads(binascii.a2b_base64(code)), names)
    cells.load((SystemExit,))

    def missing(name: str) -> Any:
        if name in cells.failures and not name.startswith("__"):
            raise cells.failures[name]
        raise AttributeError(f"the notebook defines nothing named {name}")

    names.setdefault("__getattr__", missing)
