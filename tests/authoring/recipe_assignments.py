"""The recipes of docs/recipes.md, as assignments."""

import re
import shutil

from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.sandbox.isolation import NO_ISOLATION
from tests.support import ROOT

BLOCKS = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/recipes.md").read_text(encoding="utf-8"), re.S | re.M)
RECIPES = dict(zip(["sort", "deque", "functions", "recursion", "csv"], BLOCKS, strict=True))


def recipe_assignment(name, language, folder):
    """The recipe's checks beside its references, with the model answer recorded."""
    shutil.copytree(ROOT / "tests/authoring/recipes" / name, folder, dirs_exist_ok=True)
    (folder / "checks.py").write_text(RECIPES[name], encoding="utf-8")
    save_recordings(outdated_recordings(load_assignment(str(folder)), [language], NO_ISOLATION))
    return load_assignment(str(folder))
