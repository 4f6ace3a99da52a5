"""A faulty reference gets the same mark each time, and each of its checks and cases gets the same verdict alone.

The bundled ones are graded whole three times elsewhere, against the same kept marks: by `verify` in test_references.py,
by `grade` in test_matrix.py, and by the pytest plugin.
"""

from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache

import pytest

from grader.api.case_choices import Plan
from grader.assignment.language_tools import LanguageTools
from grader.assignment.loading import load_assignment
from grader.authoring.references import build_reference, references_of
from grader.grading.check_attempt import attempt, scored_attempt
from grader.grading.engine import Engine, Options, blank_result
from grader.grading.language_detection import detect
from grader.grading.scoring import Scoring
from tests.authoring.recipe_assignments import recipe_assignment
from tests.bundled.marks import for_each_reference, kept_verdicts, verdicts
from tests.support import ROOT

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("marks_only", "built_once")]


@pytest.fixture(scope="module")
def engine_for():
    with ExitStack() as engines:
        yield cache(lambda slug: engines.enter_context(Engine(load_assignment(slug), Options())))


@pytest.fixture
def built_once(monkeypatch):
    """The same files under the same request are compiled once."""
    build, made = LanguageTools.build, []

    def remembered(tools, outlines, request):
        key = tools, [one.file for one in outlines], request
        if all(key != known for known, _ in made):
            made.append((key, build(tools, outlines, request)))
        return next(one for known, one in made if known == key)

    monkeypatch.setattr(LanguageTools, "build", remembered)


@for_each_reference(lambda reference: reference.kind == "faulty")
def test_each_check_alone(engine_for, slug, reference):
    engine = engine_for(slug)
    expect_alone(engine, reference, kept_verdicts(engine.assignment, reference))


@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize("name", ["bank-account", "csv"])
def test_three_times_and_alone_where_no_marks_are_kept(name, language, tmp_path):
    """In the recipe `csv`, a check's cases share its points."""
    example = str(ROOT / "examples" / name)
    assignment = recipe_assignment(name, language, tmp_path) if name == "csv" else load_assignment(example)
    assert name != "csv" or any(check.per_case for check in assignment.checks)
    with Engine(assignment, Options()) as engine:
        for reference in (one for one in references_of(assignment, language) if one.kind == "faulty"):
            first, second, third = (verdicts(engine.grade(reference.submission)) for _ in range(3))
            assert first == second == third, str(reference)
            expect_alone(engine, reference, first)


def expect_alone(engine, reference, whole):
    """As `--only` does, each check in new processes. What stands in for a renamed class is settled once."""
    assignment, submission = engine.assignment, reference.submission
    assert not all(passed for passed, _ in whole.values())
    detected, blank = detect(assignment, submission, None), blank_result(assignment, engine.options, submission)
    with engine.scoring(detected, 0) as settled:
        for check in assignment.checks:
            with pytest.MonkeyPatch.context() as patch, settled.rebuilt(detected.outlines[0].file) as built:
                patch.setattr(engine, "_checks", [check])
                alone = engine._run_checks(blank, Scoring(built, assignment.checks, settled.timer))
            assert verdicts(alone) == {check.id: whole[check.id]}, str(reference)
            if check.per_case:
                expect_each_case_alone(engine, reference, check)


def expect_each_case_alone(engine, reference, check):
    with build_reference(engine, reference) as built:
        whole, loops = scored_attempt(check, built), {}
        while new := attempt(check, built, Plan(dict.fromkeys(loops, ()))).outer_loops.items() - loops.items():
            loops |= dict(new)
        failed = {failure.position[:2] for failure in whole.failures}
        for loop, index in ((loop, index) for loop, rounds in loops.items() for index in range(rounds)):
            alone = replace(built, session=built.session.plain())
            with closing(alone.session):
                tried = attempt(check, alone, Plan({**dict.fromkeys(loops, ()), loop: (index,)}))
            fails_alone = any(failure.position[:2] == (*loop, index) for failure in tried.failures)
            assert fails_alone == ((*loop, index) in failed), (check.id, loop, index)
