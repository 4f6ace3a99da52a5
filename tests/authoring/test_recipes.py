"""Each recipe of docs/recipes.md, against a model answer and three faulty ones in each language."""

import re
import shutil

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.authoring.references import not_passed, references_of
from grader.grading.engine import Engine, Options
from grader.sandbox.isolation import NO_ISOLATION
from tests.support import ROOT

BLOCKS = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/recipes.md").read_text(encoding="utf-8"), re.S | re.M)
RECIPES = dict(zip(["sort", "deque", "functions", "recursion", "csv"], BLOCKS, strict=True))


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=pytest.mark.full)])
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.full) if name in ("deque", "csv") else name for name in RECIPES]
)
def test_a_recipe_is_short_and_catches_its_faults(tmp_path, name, language):
    assert RECIPES[name].count("\n") < 25
    shutil.copytree(ROOT / "tests/authoring/recipes" / name, tmp_path, dirs_exist_ok=True)
    (tmp_path / "checks.py").write_text(RECIPES[name], encoding="utf-8")
    save_recordings(outdated_recordings(load_assignment(str(tmp_path)), [language], NO_ISOLATION))
    assignment = load_assignment(str(tmp_path))
    references = references_of(assignment, language)
    assert len(references) == 4
    with Engine(assignment, Options(debug=True)) as engine:
        for reference in references:
            result = engine.grade(reference.submission)
            print(reference, *(check.message for check in result.checks if check.message), sep="\n  ")
            assert not result.build_errors and not_passed(result) == reference.fails
