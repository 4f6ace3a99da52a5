"""nbgrader: source notebooks, whose cells' metadata says which are answers, tests and questions to mark by hand."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from grader.authoring.formats.course_format import Given
from grader.authoring.formats.course_notebooks import (
    Cell,
    notebook_files,
    notebook_text,
    notebooks_with,
    read_cells,
    without_regions,
)
from grader.authoring.formats.questions import LANGUAGE, Sheet, Test, call, write_questions
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.registry import LANGUAGES
from grader.languages.suites import Course

SECONDS = 30
_SIGN = b'"grade_id"'
_REGIONS = {"solution": "SOLUTION", "test": "HIDDEN TESTS", "mark_scheme": "MARK SCHEME"}
_DELIMITER = re.compile(r"""^c\.\w+\.(begin|end)_(\w+)_delimeter *= *u?["'](.+)["']""", re.MULTILINE)
_STUBS = {"code": "# YOUR CODE HERE\nraise NotImplementedError()"}
Delimiters = Mapping[str, Mapping[str, str]]


def recognises(tests: Path) -> bool:
    return bool(notebooks_with(_SIGN, tests))


def write(draft: Path, given: Given) -> Course:
    sheets, versions, delimiters = [], {}, _delimiters(given.tests)
    for path in notebooks_with(_SIGN, given.tests):
        cells = read_cells(path)
        released = [_student_cell(cell, delimiters) for cell in cells]
        sheets.append(_sheet(path, cells, released, delimiters))
        versions[path] = [_remove_regions("test", cell, delimiters) for cell in cells], released
    tests = "\n".join(line for sheet in sheets for test in sheet.tests for line in test.calls)
    return write_questions(draft, given, "nbgrader", SECONDS, sheets, notebook_files(given, versions, tests))


def _delimiters(tests: Path) -> Delimiters:
    """A course may have its own words for them, in the settings above its source folder."""
    found = {kind: {"begin": f"BEGIN {words}", "end": f"END {words}"} for kind, words in _REGIONS.items()}
    settings = [folder / "nbgrader_config.py" for folder in (tests.resolve() / "here").parents[:4]]
    for file in [one for one in settings if one.is_file()][:1]:
        for side, kind, words in _DELIMITER.findall(file.read_text(encoding="utf-8", errors="replace")):
            found.setdefault(kind, {})[side] = words
    return found


def _remove_regions(kind: str, cell: Cell, delimiters: Delimiters, stub: str | None = None) -> Cell:
    return without_regions(cell, delimiters[kind]["begin"], delimiters[kind]["end"], lambda line: stub)


def _student_cell(cell: Cell, delimiters: Delimiters) -> Cell:
    stub = _STUBS.get(cell.kind, "YOUR ANSWER HERE")
    if cell.metadata.get("nbgrader", {}).get("solution") and delimiters["solution"]["begin"] not in cell.text:
        return replace(cell, text=stub)
    return _remove_regions(
        "mark_scheme",
        _remove_regions("test", _remove_regions("solution", cell, delimiters, stub), delimiters),
        delimiters,
    )


def _sheet(path: Path, cells: list[Cell], released: list[Cell], delimiters: Delimiters) -> Sheet:
    course_cells: dict[str, str | None] = {}
    sheet = Sheet(path.stem, {"notebook": path.stem, "cells": course_cells})
    for cell, seen in zip(cells, released, strict=True):
        about = cell.metadata.get("nbgrader") or {}
        name, is_graded = str(about.get("grade_id") or ""), about.get("grade") or about.get("task")
        is_test = is_graded and cell.kind == "code" and not (about.get("solution") or about.get("task"))
        if delimiters["test"]["begin"] in cell.text and not is_graded:
            raise UsageError(f"{path} has hidden tests in a cell that is not marked as an autograder test. Mark it so.")
        if is_graded and (not name or name in course_cells):
            raise UsageError(f"the graded cells of {path} need an id each, and `{name}` is empty or is used twice.")
        if is_test:
            if re.search(r"^\s*###\s*(HASHED )?AUTOTEST", cell.text, re.MULTILINE):
                raise UsageError(
                    f"the cell {name} of {path} uses AUTOTEST, which we cannot expand. Write its tests out."
                )
            whole, visible = _as_python(cell, name), _as_python(seen, name)
            if whole is None:
                raise UsageError(f"the test cell {name} of {path} begins with a `%%` command, which we cannot run.")
            calls = [call("assert_cell", whole)]
            shown = calls if seen.text == cell.text else [call("assert_cell", visible or "")] * _has_code(visible or "")
            sheet.tests.append(Test(name, name, _points(about, name), calls, shown))
        elif is_graded:
            sheet.manual.append((name, _points(about, name)))
        if name and cell.kind == "code":
            is_locked = about.get("locked") and not about.get("solution") and seen.text == cell.text
            course_cells[name] = "" if is_test else _as_python(cell, name) if is_locked else None
    return sheet


def _points(about: Mapping[str, object], name: str) -> float:
    try:
        return abs(float(str(about.get("points") or 0)))
    except ValueError:
        raise UsageError(f"the points of the cell {name} are not a number.") from None


def _as_python(cell: Cell, name: str) -> str | None:
    """Its code with Jupyter's commands read as in a student's notebook. None for a cell that is not Python."""
    if re.match(r"\s*%%(?!time\b|capture\b)", cell.text):
        return None
    file = SourceFile("cell.ipynb", notebook_text([Cell("code", cell.text)]))
    text = "".join(one.file.text for one in outlines_of(LANGUAGES[LANGUAGE], [file]))
    try:
        ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise UsageError(
            f"Python cannot read the cell {name}, as students get it or as you wrote it: {error}."
        ) from None
    return text


def _has_code(text: str) -> bool:
    return any(not (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant)) for one in ast.parse(text).body)
