import json

from grader.desk.editable_files import as_files, editable_texts, line_of
from grader.intake.submission import SourceFile
from grader.result import Finding

CELLS = [
    {"cell_type": "markdown", "source": "# Doubling"},
    {"cell_type": "code", "source": ["number = 2\n"]},
    {"cell_type": "code", "source": ["if number\n", "    print(number)"]},
]
NOTEBOOK = SourceFile("work.ipynb", json.dumps({"cells": CELLS}))


def cells_after(old, new):
    text = editable_texts([NOTEBOOK])[NOTEBOOK.path].replace(old, new)
    return json.loads(as_files([NOTEBOOK], {NOTEBOOK.path: text})[NOTEBOOK.path])["cells"]


def test_what_is_not_edited_stays_as_it_was_handed_in():
    files = [NOTEBOOK, SourceFile("a.py", "x = 1\r\n"), SourceFile("cut.ipynb", '{"cells": [')]
    assert as_files(files, editable_texts(files)) == {file.path: file.text for file in files}


def test_an_edit_of_a_notebook_changes_its_own_cell_alone():
    assert cells_after("if number", "if number:") == [
        *CELLS[:2],
        {**CELLS[2], "source": "if number:\n    print(number)"},
    ]


def test_a_cell_whose_heading_is_deleted_joins_the_one_above():
    sources = [cell["source"] for cell in cells_after("# %% cell 3\n", "")]
    assert sources[1:] == ["number = 2\n\nif number\n    print(number)", ""]


def test_an_error_in_a_notebook_is_found_among_its_cells():
    error = Finding(NOTEBOOK.path, 2, "expected ':'", "if number", place="cell 3, line 1")
    assert line_of(error, editable_texts([NOTEBOOK])[NOTEBOOK.path]) == 5
