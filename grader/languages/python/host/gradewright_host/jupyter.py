"""Stand-ins for what Jupyter and Colab give a notebook. They show nothing, and fetch nothing."""

from __future__ import annotations

import builtins
import io
import os
import sys
from _frozen_importlib import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COLAB_FOLDER = "/content"


class Inert:
    """An inert object can be called, has every attribute, and does nothing."""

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


class History:
    """The history is what Jupyter keeps of earlier cells: `In`, `Out`, `_`, `_3`, `_i` and their kin."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self._inputs = [""]
        self._outputs: dict[int, object] = {}
        self._latest: dict[str, object] = {"_": "", "__": "", "___": ""}
        names.update(In=self._inputs, _ih=self._inputs, Out=self._outputs, _oh=self._outputs, **self._latest)

    def begin_cell(self, count: int, text: str) -> None:
        self._inputs += [""] * (count - len(self._inputs))  # For the cells that we do not run.
        self._names.update(zip(("_iii", "_ii", "_i"), ["", "", *self._inputs][-3:], strict=True))
        self._inputs.append(text)
        self._names[f"_i{count}"] = text

    def keep_output(self, value: object) -> None:
        if value is None or value is self._outputs or type(value) in (Inert, Shell):
            return
        count = len(self._inputs) - 1
        self._outputs[count] = self._names[f"_{count}"] = value
        # Once the notebook has used `_` as a variable of its own, Jupyter leaves all three alone.
        are_ours = all(self._names.get(name, kept) is kept for name, kept in self._latest.items())
        self._latest = {"_": value, "__": self._latest["_"], "___": self._latest["__"]}
        if are_ours:
            self._names.update(self._latest)


class Capture:
    """A capture holds what a cell under `%%capture` prints. Given no words, it leaves the cell alone."""

    def __init__(self, words: tuple[str, ...], names: dict[str, Any]) -> None:
        self._words, self._names = words, names
        self._held = {name: io.StringIO() for name in ("stdout", "stderr") if words and f"--no-{name}" not in words}
        self.stdout = self.stderr = ""
        self.outputs: list[object] = []

    def __enter__(self) -> None:
        self._screen = {name: getattr(sys, name) for name in self._held}
        vars(sys).update(self._held)

    def __exit__(self, *_: object) -> None:
        vars(sys).update(self._screen)
        vars(self).update({name: stream.getvalue() for name, stream in self._held.items() if not stream.closed})
        self._names.update(dict.fromkeys([word for word in self._words if word.isidentifier()][:1], self))

    def __str__(self) -> str:
        return self.stdout

    def show(self) -> None:
        sys.stdout.write(self.stdout)
        sys.stderr.write(self.stderr)

    __call__ = show


class Shell(Inert):
    """The shell carries out the few commands that later cells depend on."""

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
    """This finder offers `IPython` and `google.colab`, also for a script that was downloaded from a notebook."""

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
