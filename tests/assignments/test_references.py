"""Every reference of every bundled assignment gets its marks, and the feedback that was read and kept.

After a change to feedback, run with UPDATE_FEEDBACK=1 and read the diff as a beginner would.
"""

import os
from pathlib import Path

import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.kit.references import not_passed, references_of
from grader.reports.terminal import check_text


def cases(slug):
    assignment = load_assignment(slug)
    references = [one for language in assignment.languages for one in references_of(assignment, language)]
    return [pytest.param(slug, reference, id=f"{slug}/{reference}") for reference in references]


def pytest_generate_tests(metafunc):
    slugs = os.environ.get("ONLY_ASSIGNMENT", "").split() or bundled_slugs()
    metafunc.parametrize(("slug", "reference"), [case for slug in slugs for case in cases(slug)])


def test_reference(bundled_engine, slug, reference):
    result = bundled_engine(slug).grade(reference.submission)
    failed = [check for check in result.checks if check.status != "passed"]
    feedback = "".join(
        f"== {check.id}: {check.status}, {check.points} points\n{check_text(check, 'grader replay ...')}\n"
        for check in failed
    )
    assert result.status == "graded", result.build_errors
    assert not_passed(result) == reference.fails, feedback
    if reference.kind != "faulty":
        assert result.score == result.max_score == 100
        return
    kept = Path(__file__).parent / "feedback" / slug / reference.language / f"{reference.name}.txt"
    if os.environ.get("UPDATE_FEEDBACK"):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(feedback, encoding="utf-8")
    assert feedback == kept.read_text(encoding="utf-8")
