"""Textbook programs and notebooks behave under the grader as under plain Python and IPython."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.differential.harness import graded, output_of_steps, plainly, samples
from tests.languages.python.notebooks import notebook
from tests.languages.python.programs import engine, program_of  # noqa: F401

HERE = Path(__file__).parent
PROGRAMS = [
    one
    for kind in ("first_course", "second_course", "own_ideas")
    for one in samples(HERE / f"python/{kind}.txt", "main.py")
]
NOTEBOOKS = samples(HERE / "python/notebooks.txt", "cells.txt")


def each(found, quick):
    """One in `quick` is part of the quick suite."""
    marks = [() if index % quick == 0 else pytest.mark.full for index in range(len(found))]
    cases = [pytest.param(one, id=one.name, marks=mark) for one, mark in zip(found, marks, strict=True)]
    return pytest.mark.parametrize("sample", cases)


@each(PROGRAMS, quick=3)
def test_a_program(program_of, sample, tmp_path):  # noqa: F811
    expected = plainly([sys._base_executable, "-s", "main.py"], sample, tmp_path)
    program = program_of(sample.files)
    assert graded(program, sample) == expected
    assert graded(program, sample, chance=program.chance()) == expected, "in a host that has run it before"
    assert output_of_steps(program, sample) == expected.output
    if program._built.session.build.payload["self_contained"]:
        assert graded(program_of(sample.files, plain=True), sample) == expected


@each(NOTEBOOKS, quick=9)
def test_a_notebook(program_of, sample, tmp_path_factory):  # noqa: F811
    files = dict(sample.files)
    (cells := tmp_path_factory.mktemp("ipython") / "cells.txt").write_text(files.pop("cells.txt"), encoding="utf-8")
    command = [sys.executable, HERE / "run_all.py", cells, cells.parent]
    expected = plainly(command, replace(sample, files=files), tmp_path_factory.mktemp("work"))
    program = program_of({**files, "main.ipynb": notebook(*cells.read_text(encoding="utf-8").split("# %%\n"))})
    given = program._built.session.build.files
    made_by_cells = {name: given[name] for name in given.keys() & expected.files.keys()}
    found = graded(program, sample)
    assert replace(found, files=made_by_cells | found.files) == expected
    assert output_of_steps(program, sample) == expected.output
