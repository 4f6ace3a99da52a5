"""The means by which the host changes standard modules and built-in types."""

from __future__ import annotations

import gc
import os
import sys
from _frozen_importlib_external import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any


class WorkingFolder:
    """The folder in which the host began. The program may leave it."""

    path: str
    program_files: tuple[str, ...]

    @classmethod
    def note(cls) -> None:
        cls.path = os.getcwd()
        cls.program_files = (cls.path + os.sep, "<doctest ")


WorkingFolder.note()


def is_program_code(code: CodeType) -> bool:
    """Whether this code is the student's or the course's, and not that of a library or the host."""
    return code.co_filename.startswith(WorkingFolder.program_files)


def set_on_builtin_type(kind: type, name: str, value: object) -> None:
    """Set an attribute in place. A subclass would show in `type`, `repr` and `pickle`."""
    gc.get_referents(vars(kind))[0][name] = value
    vars(sys)["_clear_internal_caches" if sys.version_info >= (3, 13) else "_clear_type_cache"]()


class Patches:
    """An import hook that changes a module as it is first imported, so that no program pays for one it never uses."""

    def __init__(self, *tables: dict[str, Callable[[Any], None]]) -> None:
        self._tables = tables
        self._names = {name for table in tables for name in table}

    def install(self) -> None:
        for name in sorted(self._names & sys.modules.keys()):
            self._change(name, sys.modules[name])
        sys.meta_path.insert(0, self)

    def _change(self, name: str, module: Any) -> None:
        for table in self._tables:
            if name in table:
                table[name](module)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path) if name in self._names else None
        if spec and spec.loader and not str(spec.origin).startswith(WorkingFolder.program_files):
            execute = spec.loader.exec_module

            def execute_and_change(module: Any) -> None:
                execute(module)
                self._change(name, module)

            spec.loader.exec_module = execute_and_change
        return spec
