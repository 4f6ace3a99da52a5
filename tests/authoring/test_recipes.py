"""Each recipe of docs/recipes.md, against a model answer and three faulty ones in each language."""

import pytest

from grader.authoring.references import not_passed, references_of
from grader.grading.engine import Engine, Options
from tests.authoring.recipe_assignments import RECIPES, recipe_assignment


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=pytest.mark.full)])
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.full) if name in ("deque", "csv") else name for name in RECIPES]
)
def test_a_recipe_is_short_and_catches_its_faults(tmp_path, name, language):
    assert RECIPES[name].count("\n") < 25
    assignment = recipe_assignment(name, language, tmp_path)
    references = references_of(assignment, language)
    assert len(references) == 4
    with Engine(assignment, Options(debug=True)) as engine:
        for reference in references:
            result = engine.grade(reference.submission)
            print(reference, *(check.message for check in result.checks if check.message), sep="\n  ")
            assert not result.build_errors and not_passed(result) == reference.fails
