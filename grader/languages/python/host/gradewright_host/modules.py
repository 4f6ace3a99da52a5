"""Imports the student's modules from the code that the grader sent."""

from __future__ import annotations

import binascii
import builtins
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from types import CodeType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class StartsTheProgram(BaseException):
    """A top-level statement wants input, while a check is importing the module for its classes."""


class Modules:
    def __init__(self, build: dict[str, Any]) -> None:
        self.importing_for_check = False
        self.skipping = False
        """A statement is being left, and a bare `except` in it must not get to try again."""
        self._skipped = False
        self._fresh: list[ModuleType] = []
        self._aliases: dict[str, str] = build["aliases"]
        self._packages = set(build["packages"])
        self._code: dict[str, CodeType] = {
            name: marshal.loads(binascii.a2b_base64(code)) for name, code in build["modules"].items()
        }
        self.paths = {code.co_filename for code in self._code.values()}

    def install(self) -> None:
        for name in self._code:
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        vars(builtins)["__gradewright_skips__"] = self._skips

    def forget(self) -> None:
        self._fresh = []
        for name in (*self._code, *self._aliases, *self._packages, "__main__"):
            sys.modules.pop(name, None)

    def _skips(self) -> tuple[type[BaseException], ...]:
        """What each top-level statement catches: nothing, unless the module lacks a `__main__` guard."""
        if not self.importing_for_check:
            return ()
        error, self.skipping = sys.exception(), False
        self._skipped |= isinstance(error, StartsTheProgram | SystemExit) or _wants_arguments(error)
        return (BaseException,) if self._skipped else ()

    def find(self, name: str) -> Any:
        """A class as `module:Outer.Inner`, or a module as `module:`."""
        module, _, path = name.partition(":")
        self.importing_for_check = True
        try:
            __import__(module)
        finally:
            self.importing_for_check = self._skipped = self.skipping = False
        found = sys.modules[module]
        for part in filter(None, path.split(".")):
            found = getattr(found, part)
        return found

    def new_classes(self) -> list[type]:
        """Those of the student's modules that were imported since the last call."""
        modules, self._fresh = self._fresh, []
        found = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
        return [kind for kind in found if kind.__module__ in self._code]

    def run_main(self, name: str, arguments: list[str]) -> None:
        name = name.partition(":")[0]
        code = self._code[f"{name}.__main__" if f"{name}.__main__" in self._code else name]
        main = sys.modules["__main__"] = ModuleType("__main__")
        main.__package__ = name if name in self._packages else name.rpartition(".")[0]
        sys.argv = [os.path.basename(code.co_filename), *arguments]
        self._execute(code, main)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in self._code or name in self._packages or name in self._aliases:
            return ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in self._code:
            self._execute(self._code[name], module)
            self._fresh.append(module)
        elif name in self._aliases:
            __import__(self._aliases[name])
            sys.modules[name] = sys.modules[self._aliases[name]]

    def _execute(self, code: CodeType, module: ModuleType) -> None:
        module.__file__ = os.path.basename(code.co_filename)
        exec(code, vars(module))


def _wants_arguments(error: BaseException | None) -> bool:
    step = error.__traceback__ if isinstance(error, IndexError | ValueError) else None
    while step and "argv" not in step.tb_frame.f_code.co_names:
        step = step.tb_next
    return step is not None
