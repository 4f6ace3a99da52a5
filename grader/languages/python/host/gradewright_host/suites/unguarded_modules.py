"""Lets a test import a module that has no `__main__` guard, and so asks for input when nobody is there to type.

The statement that asks is left out, as it is when a check imports the module. A test that gives input is not affected.
"""

from __future__ import annotations

import _imp
import binascii
import builtins
import marshal
import os
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from ..modules import StartsTheProgram

_PYTESTS_INPUT = "DontReadFromInput"


class UnguardedModules:
    """`code` has each module that may ask, by its path, compiled so that any top-level statement can be left out."""

    def __init__(self, code: dict[str, str], report: Callable[[tuple[str, int, str]], None]) -> None:
        self._code = {os.path.abspath(path): (path, compiled) for path, compiled in code.items()}
        self._report = report
        self._importing: list[str] = []
        self._skipped = False
        self._real_input = builtins.input
        self._real_exec = SourceFileLoader.exec_module

    def install(self) -> None:
        if self._code:
            vars(builtins).update(input=self._input, __gradewright_skips__=self._skips)
            loader: Any = SourceFileLoader
            loader.exec_module = lambda loader, module: self._execute(loader, module)

    def _execute(self, loader: SourceFileLoader, module: ModuleType) -> None:
        path, compiled = self._code.get(os.path.abspath(loader.path), ("", ""))
        if not path or module.__name__ == "__main__":
            self._real_exec(loader, module)
            return
        code = marshal.loads(binascii.a2b_base64(compiled))
        _imp._fix_co_filename(code, loader.path)  # type: ignore[attr-defined]
        self._importing.append(path)
        try:
            exec(code, vars(module))
        finally:
            self._importing.pop()
            self._skipped &= bool(self._importing)

    def _input(self, prompt: object = "", /) -> str:
        if self._importing and (sys.stdin is sys.__stdin__ or type(sys.stdin).__name__ == _PYTESTS_INPUT):
            raise StartsTheProgram
        return self._real_input(prompt)

    def _skips(self) -> tuple[type[BaseException], ...]:
        """Return what a top-level statement catches. Once one is left out, those that needed it fail too."""
        error: Any = sys.exception()
        *_, (innermost, _) = traceback.walk_tb(error.__traceback__)
        asks = isinstance(error, StartsTheProgram) or innermost.f_code.co_qualname.startswith(_PYTESTS_INPUT)
        if asks and not self._skipped:
            self._skipped = True
            self._report((self._importing[-1], error.__traceback__.tb_lineno, ""))
        return (Exception, StartsTheProgram, SystemExit) if self._skipped else ()
