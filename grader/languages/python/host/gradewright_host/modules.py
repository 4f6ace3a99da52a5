"""The importer of the student's modules. Their files are in the working folder, and their code comes ready compiled."""

from __future__ import annotations

import _imp
import binascii
import builtins
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader, spec_from_file_location
from io import FileIO
from types import CodeType, ModuleType

from .cells import Cells
from .clock import Clock
from .hooks import Unwinding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class StartsTheProgram(Unwinding):
    """Raised where a top-level statement wants input while a check imports the module for its classes."""


class Loader(SourceFileLoader):
    execute: Callable[[str, ModuleType], None]

    def exec_module(self, module: ModuleType) -> None:
        self.execute(self.name, module)


class Modules:
    def __init__(self, build: dict[str, Any], clock: Clock, io_counts: Callable[[], tuple[int, int]]) -> None:
        self.importing_for_check = False
        self.folder = os.getcwd()
        self._clock = clock
        self._io_counts = io_counts
        self._skipped = False
        self._newly_imported: list[ModuleType] = []
        self._failed: dict[str, Exception] = {}
        self._aliases: dict[str, str] = build["aliases"]
        self._packages = set(build["packages"])
        self._library: list[str] = []
        self._code: dict[str, Any] = {}
        self._files: dict[str, str] = {}
        self.paths: dict[str, str] = {}
        """For each file on disk, the path of the one that was handed in."""
        self._checksums: dict[str, int] = build["checksums"]
        for name, (file, origin, code) in build["modules"].items():
            self._files[name] = path = os.path.join(self.folder, *file.split("/"))
            self._code[name] = code = marshal.loads(binascii.a2b_base64(code))
            self.paths[path] = origin
            for part in [code] if isinstance(code, CodeType) else [one[0] for cell in code for one in cell[2]]:
                _imp._fix_co_filename(part, path)  # type: ignore[attr-defined]

    def install(self) -> None:
        for name in self._code:
            sys.modules.pop(name, None)
        self._library = list(sys.path)
        sys.path.insert(0, self.folder)
        sys.meta_path.insert(0, self)
        vars(builtins)["__gradewright_skips__"] = self._skipped_exceptions

    def forget(self) -> None:
        self._newly_imported = []
        for name in (*self._code, *self._aliases, *self._packages, "__main__"):
            sys.modules.pop(name, None)

    def _skipped_exceptions(self) -> tuple[type[BaseException], ...]:
        """Return what a top-level statement catches: nothing, unless the module lacks a `__main__` guard."""
        if not self.importing_for_check:
            return ()
        error = sys.exception()
        self._skipped |= isinstance(error, StartsTheProgram | SystemExit) or _wants_arguments(error)
        return (Exception, StartsTheProgram, SystemExit) if self._skipped else ()

    def find(self, name: str) -> Any:
        """Import a class, named as `module:Outer.Inner`, or a module, named as `module:`."""
        module, _, path = name.partition(":")
        self.importing_for_check = True
        try:
            __import__(module)
        finally:
            self.importing_for_check = self._skipped = False
        found = sys.modules[module]
        for part in filter(None, path.split(".")):
            if part in self._failed and not hasattr(found, part):
                raise self._failed[part]
            found = getattr(found, part)
        return found

    def new_classes(self) -> list[type]:
        """Return the classes of the student's modules that were imported since the last call."""
        modules, self._newly_imported = self._newly_imported, []
        found = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
        return [kind for kind in found if kind.__module__ in self._code]

    def run_main(self, name: str, arguments: list[str]) -> None:
        """Run a program to its very end, with the threads that it started and then its exit handlers."""
        name = name.partition(":")[0]
        name = f"{name}.__main__" if f"{name}.__main__" in self._code else name
        code, file = self._code[name], self._files[name]
        main = sys.modules["__main__"] = ModuleType("__main__")
        package = name if name in self._packages else name.rpartition(".")[0]
        vars(main).update(__file__=file, __package__=package or None, __builtins__=builtins)
        sys.argv = [os.path.basename(file), *arguments]
        sys.path[:] = [*dict.fromkeys([os.path.dirname(file), self.folder]), *self._library]
        try:
            if isinstance(code, CodeType):
                exec(code, vars(main))
            else:
                sys.modules[name] = main  # A notebook that imports from itself must not run twice.
                Cells(code, vars(main)).run_all(self._io_counts)
        except SystemExit:
            self._shut_down()
            raise
        except Exception as error:
            if sys.excepthook is not sys.__excepthook__:
                sys.excepthook(type(error), error, error.__traceback__)
            _run_exit_handlers()  # A thread that waits for ever would hide the crash.
            raise
        self._shut_down()

    def _shut_down(self) -> None:
        self._clock.wait_for_threads()
        _run_exit_handlers()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        inside = [os.path.join(self.folder, *name.split("."))] if name in self._packages else None
        if name in self._code or name in self._aliases:
            loader = Loader(name, self._files.get(name, self.folder))
            loader.execute = self._execute
            return spec_from_file_location(name, loader.path, loader=loader, submodule_search_locations=inside)
        if not inside:
            return None
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = inside
        return spec

    def _execute(self, name: str, module: ModuleType) -> None:
        if name not in self._code:
            __import__(self._aliases[name])
            sys.modules[name] = sys.modules[self._aliases[name]]
            return
        if isinstance(code := self._code[name], CodeType):
            exec(self._recompiled_if_changed(name) or code, vars(module))
        else:
            before, self.importing_for_check = self.importing_for_check, True
            try:
                self._failed = Cells(code, vars(module)).load((StartsTheProgram, SystemExit))
            finally:
                self.importing_for_check = before
        self._newly_imported.append(module)

    def _recompiled_if_changed(self, name: str) -> CodeType | None:
        """Compile a module again if the program has changed its file, as when it saves its data as a module."""
        try:
            with FileIO(path := self._files[name]) as file:
                source = file.readall()
        except OSError:
            return None
        is_changed = binascii.crc32(source) != self._checksums[name]
        return SourceFileLoader(name, path).source_to_code(source, path) if is_changed else None


def _run_exit_handlers() -> None:
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()


def _wants_arguments(error: BaseException | None) -> bool:
    step = error.__traceback__ if isinstance(error, IndexError | ValueError) else None
    while step and "argv" not in step.tb_frame.f_code.co_names:
        step = step.tb_next
    return step is not None
