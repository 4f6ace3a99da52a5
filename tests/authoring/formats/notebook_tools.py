"""Small notebooks, and the real ok, otter and nbgrader to compare our points with."""

import json
import os
import subprocess
import sys
from collections import Counter
from textwrap import dedent

from grader.cli.main import main
from grader.resources import cache_folder
from grader.storage import digest

# Without what they declare: ok's pins clash with ours, and the others bring all of JupyterLab.
_TOOLS = "--no-deps okpy==1.18.1 otter-grader==7.0.0 nbgrader==0.9.6 ipylab ipywidgets"
_NEEDED = """
    alembic ast-scope colorama coverage dill display-timedelta fica jupyter-server jupytext nbconvert pandas pyaes
    pypdf python-frontmatter pytutor rapidfuzz requests six wrapt
"""


def run_tool(script, folder, *arguments):
    """Runs Python that may import the three tools, and returns the JSON on its last line."""
    place = cache_folder() / f"notebook-tools-{digest(sys.version, sys.executable, _TOOLS, _NEEDED)[:12]}"
    if not (place / "complete").exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", place]
        for words in (_NEEDED, _TOOLS):
            subprocess.run([*install, *words.split()], check=True)
        (place / "complete").touch()
    home = {name: str(folder) for name in ("HOME", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")}
    environment = {**os.environ, **home, "PYTHONPATH": str(place)}
    environment["PATH"] = os.pathsep.join([str(place / "bin"), os.environ["PATH"]])  # nbgrader starts alembic.
    command = [sys.executable, "-c", dedent(script), *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def cell(kind, text, shows=None, **metadata):
    made = {"cell_type": kind, "metadata": metadata, "source": dedent(text).strip("\n")}
    output = {"output_type": "execute_result", "data": {"text/plain": shows}, "metadata": {}, "execution_count": 1}
    return made | ({"outputs": [output] if shows else [], "execution_count": 1} if kind == "code" else {})


def code(text, shows=None, **metadata):
    return cell("code", text, shows, **metadata)


def notebook(*cells, language="python"):
    kernel = {"name": "python3", "display_name": "Python 3", "language": language}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4})


def changed(text, *edits):
    """Each edit is a text in one of the notebook's cells, and that cell's new code. None deletes the cell."""
    document = json.loads(text)
    for old, new in edits:
        (found,) = [one for one in document["cells"] if old in "".join(one["source"] or "")]
        found["source"] = new
    return json.dumps({**document, "cells": [one for one in document["cells"] if one["source"] is not None]})


def new(lab, tests, solution=None):
    return main(["new", str(lab), "--tests", str(tests), "--solution", str(solution or tests)])


def points(result):
    """By question, which is how each title begins."""
    assert result.status == "graded", result.message
    earned = Counter()
    for check in result.checks:
        earned[check.title.lower().replace(",", " ").split()[0]] += check.points
    return {question: round(share, 2) for question, share in earned.items()}


def released(lab, kit):
    """The text of all that the kit holds, but for the grader itself."""
    assert main(["release", str(lab), "--out", str(kit), "--notebook"]) == 0
    files = [path for path in kit.rglob("*") if path.is_file() and path.suffix != ".whl"]
    return "\n".join(path.read_text() for path in files)
