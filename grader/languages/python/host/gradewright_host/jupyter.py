"""Stand-ins for what Jupyter and Colab give a notebook. They show nothing, and fetch nothing."""

from __future__ import annotations

import builtins
import sys
from _frozen_importlib import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Inert:
    """Can be called, and has every attribute."""

    def __call__(self, *_: object, **__: object) -> Inert:
        return self

    def __getattr__(self, name: str) -> Inert:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Any:
        return iter(())

    def __repr__(self) -> str:
        return "<notebook object>"


class Shell(Inert):
    def run_line_magic(self, name: str, line: str = "") -> Inert:
        if name == "run" and (script := next((word for word in line.split() if word.endswith(".py")), None)):
            import runpy

            names = runpy.run_path(script, run_name="__main__")
            sys._getframe(1).f_globals.update({name: value for name, value in names.items() if name[:2] != "__"})
        return self


class Jupyter:
    """Finds `IPython` and `google.colab`, also for a script that was downloaded from a notebook."""

    def install(self) -> None:
        sys.meta_path.append(self)
        vars(builtins)["get_ipython"] = Shell

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        ours = name == "google" or f"{name}.".startswith(("IPython.", "google.colab."))
        return ModuleSpec(name, self, is_package=True) if ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ != "google":
            shown = ["clear_output", "display", "HTML", "Image", "Markdown", "Latex", "Math", "Audio"]
            vars(module).update(__getattr__=Inert().__getattr__, __all__=shown, get_ipython=Shell)
