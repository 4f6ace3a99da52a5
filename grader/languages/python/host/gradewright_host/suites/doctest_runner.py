"""Collects doctests from the course's files. Those of a module run on the student's module of the same name."""

from __future__ import annotations

import ast
import doctest
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .failures import WrongExample


class Doctests:
    def __init__(self, modules: dict[str, str]) -> None:
        """For each file with examples, the module that they are about. Empty for a file of text."""
        self._modules = modules

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: Any) -> Any:
        found = yield
        module = self._modules.get(file_path.relative_to(parent.config.rootpath).as_posix())
        if module is None:
            return found
        examples = Examples.from_parent(parent, path=file_path)
        examples.module = module
        return [examples, *(found if file_path.suffix == ".py" else [])]


class Examples(pytest.File):
    module = ""

    def collect(self) -> Iterator[pytest.Item]:
        text = self.path.read_text(encoding="utf-8-sig", errors="replace")
        for name, examples in _docstrings(ast.parse(text), "") if self.module else [("examples", text)]:
            if ">>>" in examples:
                item = Example.from_parent(self, name=name)
                item.text, item.module = examples, self.module
                yield item


class Example(pytest.Item):
    text = module = ""

    def runtest(self) -> None:
        names = dict(vars(importlib.import_module(self.module))) if self.module else {"__name__": "__main__"}
        test = doctest.DocTestParser().get_doctest(self.text, names, self.name, None, 0)
        flags = sum({doctest.OPTIONFLAGS_BY_NAME.get(name, 0) for name in self.config.getini("doctest_optionflags")})
        own = self.config.inipath and "doctest_optionflags" in self.config.inipath.read_text(errors="replace")
        try:
            doctest.DebugRunner(verbose=False, optionflags=flags if own else 0).run(test)
        except doctest.DocTestFailure as failure:
            raise WrongExample(_up_to(test, failure.example), failure.example.want, failure.got) from None
        except doctest.UnexpectedException as failure:
            error: Any = failure.exc_info[1]
            error.shown = _up_to(test, failure.example)
            raise error from None


def _docstrings(node: Any, name: str) -> Iterator[tuple[str, str]]:
    yield name or "module", ast.get_docstring(node, clean=False) or ""
    for inner in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield from _docstrings(inner, f"{name}.{inner.name}" if name else inner.name)


def _up_to(test: doctest.DocTest, last: doctest.Example) -> str:
    examples = [one for one in test.examples if one.lineno <= last.lineno]
    return "\n".join(">>> " + one.source.rstrip("\n").replace("\n", "\n... ") for one in examples)
