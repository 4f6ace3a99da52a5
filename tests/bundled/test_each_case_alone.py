"""A faulty reference gets the same mark each time, and each of its checks and cases gets the same verdict alone."""

from contextlib import closing
from dataclasses import replace

import pytest

from grader.api.case_choices import Plan
from grader.assignment.loading import bundled_slugs, load_assignment
from grader.authoring.references import build_reference, references_of
from grader.grading.check_attempt import attempt, scored_attempt
from grader.grading.engine import Engine, Options
from tests.support import ROOT

pytestmark = pytest.mark.full
ASSIGNMENTS = [*map(load_assignment, bundled_slugs()), load_assignment(str(ROOT / "examples/bank-account"))]
FAULTY = [
    pytest.param(assignment, reference, id=f"{assignment.slug}/{reference}")
    for assignment in ASSIGNMENTS
    for language in assignment.languages
    for reference in references_of(assignment, language)
    if reference.kind == "faulty"
]


def verdicts(result):
    assert result.status == "graded", result.message
    return {check.id: (check.status == "passed", check.points) for check in result.checks}


@pytest.mark.parametrize(("assignment", "reference"), FAULTY)
def test_three_times_and_each_check_alone(assignment, reference):
    with Engine(assignment, Options()) as engine:
        first, second, third = (verdicts(engine.grade(reference.submission)) for _ in range(3))
        assert first == second == third
        assert not all(passed for passed, _ in first.values())
        for check in assignment.checks:
            engine._checks = [check]  # As `--only` does, but with the compiler still warm.
            assert verdicts(engine.grade(reference.submission)) == {check.id: first[check.id]}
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
