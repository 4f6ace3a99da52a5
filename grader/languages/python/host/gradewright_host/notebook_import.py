"""Lets a test import a notebook as if it were a module."""

from __future__ import annotations

import binascii
import marshal
from types import CodeType
from typing import Any

from .cells import Cells
from .figures import close_when_shown, show


class _Watched(Cells):
    def __init__(self, cell: Any, names: dict[str, Any], failures: dict[str, Exception]) -> None:
        super().__init__([cell], names)
        self.failures = failures
        """For each name that a failed statement mentions, the first failure that led to that one."""

    def _run(self, code: CodeType) -> None:
        try:
            super()._run(code)
        except Exception as error:
            cause = self.failures.get(error.name or "", error) if isinstance(error, NameError) else error
            self.failures.update(dict.fromkeys(code.co_names, cause) | self.failures)
            raise


def load(names: dict[str, Any], code: str) -> None:
    """A name that is missing because its cell failed raises what that cell did."""
    failures: dict[str, Exception] = {}
    close_when_shown(True)
    for cell in marshal.loads(binascii.a2b_base64(code)):
        _Watched(cell, names, failures).load((SystemExit,))
        show()
    close_when_shown(False)

    def missing(name: str) -> Any:
        if name in failures and not name.startswith("__"):
            raise failures[name]
        raise AttributeError(f"the notebook defines nothing named {name}")

    names.setdefault("__getattr__", missing)
