"""The marks that each reference must get, however it is graded."""

import re
from functools import cache
from pathlib import Path

import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.authoring.references import references_of

KEPT = Path(__file__).parent / "feedback"
SLOW_TO_GRADE = ("high-card", "casino-42")


@cache
def _references(slug):
    assignment = load_assignment(slug)
    return [one for language in assignment.languages for one in references_of(assignment, language)]


def for_each_reference(wanted=lambda reference: True):
    """Makes one test for each bundled reference, with the arguments `slug` and `reference`."""
    pairs = [(slug, one) for slug in bundled_slugs() for one in _references(slug) if wanted(one)]
    return pytest.mark.parametrize(("slug", "reference"), pairs, ids=[f"{slug}/{one}" for slug, one in pairs])


def kept_marks(assignment, reference):
    """Each check's points, as the kept feedback has them."""
    marks = {check.id: check.points for check in assignment.checks}
    if reference.kind == "faulty":
        feedback = (KEPT / assignment.slug / reference.language / f"{reference.name}.txt").read_text(encoding="utf-8")
        marks |= {name: float(points) for name, points in re.findall(r"^== (\S+): \w+, (\S+) points$", feedback, re.M)}
    return marks


def kept_verdicts(assignment, reference):
    """Whether each check is passed, with its points."""
    return {name: (name not in reference.fails, points) for name, points in kept_marks(assignment, reference).items()}


def verdicts(result):
    assert result.status == "graded", result.message
    return {check.id: (check.status == "passed", check.points) for check in result.checks}
