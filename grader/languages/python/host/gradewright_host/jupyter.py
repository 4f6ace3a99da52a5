"""Stand-ins for what Jupyter and Colab give a notebook. They show nothing, and fetch nothing."""

from __future__ import annotations

import builtins
import os
import sys
from _frozen_importlib import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COLAB_FOLDER = "/content"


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
    """Carries out the few commands that later cells depend on."""

    def run_line_magic(self, name: str, line: str = "") -> Inert:
        import shlex

        words = [word for word in shlex.split(line.replace("\\", "/"), comments=True) if not word.startswith("-")]
        if name == "run" and words:
            _run_script(words, sys._getframe(1).f_globals)
        elif name == "env" and len(setting := line.replace("=", " ", 1).split(None, 1)) == 2:
            os.environ[setting[0]] = setting[1]
        elif name == "cd" and _is_at_home(folder := " ".join(words)) and os.path.isdir(folder):
            os.chdir(folder)
        elif name == "mkdir":
            for folder in filter(_is_at_home, words):
                os.makedirs(folder, exist_ok=True)
        return self


def _is_at_home(path: str) -> bool:
    return (os.path.abspath(path) + os.sep).startswith(os.path.expanduser("~") + os.sep)


def _run_script(words: list[str], names: dict[str, Any]) -> None:
    import runpy

    before, sys.argv = sys.argv, words
    try:
        defined = runpy.run_path(f"{words[0].removesuffix('.py')}.py", run_name="__main__")
    finally:
        sys.argv = before
    names.update({name: value for name, value in defined.items() if not name.startswith("__")})


class Jupyter:
    """Finds `IPython` and `google.colab`, also for a script that was downloaded from a notebook."""

    def install(self) -> None:
        sys.meta_path.append(self)
        vars(builtins)["get_ipython"] = Shell
        change = os.chdir
        vars(os)["chdir"] = lambda path: None if f"{path}/".startswith(f"{COLAB_FOLDER}/") else change(path)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        ours = name == "google" or f"{name}.".startswith(("IPython.", "google.colab."))
        return ModuleSpec(name, self, is_package=True) if ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ != "google":
            shown = ["clear_output", "display", "HTML", "Image", "Markdown", "Latex", "Math", "Audio"]
            vars(module).update(__getattr__=Inert().__getattr__, __all__=shown, get_ipython=Shell)
