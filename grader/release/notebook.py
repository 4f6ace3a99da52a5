"""An assignment as a notebook: the handout, the starter in cells, and a cell that checks the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grader.assignment.model import Assignment
from grader.authoring.handout import handout_cells
from grader.languages.capabilities import Notebooks, require
from grader.languages.registry import LANGUAGES
from grader.reports.templating import render


@dataclass(frozen=True)
class StarterNotebook:
    name: str
    text: str
    replaces: frozenset[str]
    """The starter's files that are cells now."""


def notebook_languages(languages: Sequence[str]) -> list[str]:
    return [name for name in languages if isinstance(LANGUAGES.get(name), Notebooks)]


def starter_notebook(assignment: Assignment, language: str, handout: str) -> StarterNotebook:
    import nbformat

    library: Any = nbformat
    writer = require(LANGUAGES[language], Notebooks)
    own = [file for file in assignment.starters[language] if file not in assignment.supplied[language]]
    text, code = library.v4.new_markdown_cell, library.v4.new_code_cell
    ending = [
        text(render("release/notebook_check.md.j2").strip(), id="check-your-work"),
        code(render("release/self_check.py.j2").strip(), id="self-check"),
    ]
    if ready := next((file for file in own if file.path.endswith(".ipynb")), None):
        notebook = library.reads(ready.text, 4)
        notebook.cells += ending
        return StarterNotebook(ready.path, f"{library.writes(notebook)}\n", frozenset([ready.path]))
    starters = writer.starter_cells(own)
    cells = [
        *(handout_cells(handout) if handout else ()),
        text(render("release/notebook_work.md.j2", main=assignment.main).strip(), id="your-work"),
        *(code(source, id=f"starter-{number}") for number, source in enumerate(starters.values() or [""], 1)),
        *ending,
    ]
    kernel = {"name": writer.kernel[0], "display_name": writer.kernel[1], "language": language}
    notebook = library.v4.new_notebook(
        cells=cells, metadata={"kernelspec": kernel, "language_info": {"name": language}}
    )
    library.validate(notebook)
    # A cell that writes a file needs its folder to be there.
    replaces = frozenset(path for path in starters if "/" not in path)
    return StarterNotebook(f"{assignment.slug}.ipynb", f"{library.writes(notebook)}\n", replaces)
