"""Collects doctests from the course's files. Those of a module run on the student's module of the same name."""

from __future__ import annotations

import ast
import doctest
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


class Doctests:
    def __init__(self, files: dict[str, tuple[str, list[str]]]) -> None:
        """For each file with examples: the module that they are about, empty for a file of text, and their flags."""
        self._files = files

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: Any) -> Any:
        found = yield
        if not (about := self._files.get(file_path.relative_to(parent.config.rootpath).as_posix())):
            return found
        examples = Examples.from_parent(parent, path=file_path)
        examples.module, examples.flags = about
        return [examples, *(found if file_path.suffix == ".py" else [])]


class Examples(pytest.File):
    module: str
    flags: list[str]

    def collect(self) -> Iterator[pytest.Item]:
        text = self.path.read_text(encoding="utf-8-sig", errors="replace")
        for name, examples in _docstrings(ast.parse(text), "") if self.module else [("examples", text)]:
            if ">>>" in examples:
                item = Example.from_parent(self, name=name)
                item.text, item.module, item.flags = examples, self.module, self.flags
                yield item


class Example(pytest.Item):
    text: str
    module: str
    flags: list[str]

    def runtest(self) -> None:
        names = dict(vars(importlib.import_module(self.module))) if self.module else {"__name__": "__main__"}
        test = doctest.DocTestParser().get_doctest(self.text, names, self.name, None, 0)
        flags = flags_named(self.flags)
        if self.config.inipath and "doctest_optionflags" in self.config.inipath.read_text(errors="replace"):
            flags |= flags_named(self.config.getini("doctest_optionflags"))
        doctest.DebugRunner(verbose=False, optionflags=flags).run(test)


def flags_named(names: list[str]) -> int:
    return sum({doctest.OPTIONFLAGS_BY_NAME.get(name, 0) for name in names})


def _docstrings(node: Any, name: str) -> Iterator[tuple[str, str]]:
    yield name or "module", ast.get_docstring(node, clean=False) or ""
    for inner in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield from _docstrings(inner, f"{name}.{inner.name}" if name else inner.name)
