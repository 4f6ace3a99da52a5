import json

import pytest
from hypothesis import given, settings

from grader.reports.escaping import printable
from grader.reports.gradescope import gradescope_results
from tests.reports.samples import BUILD_FAILED, ERROR, FAILED, GRADED, HIDDEN, NOTHING, PREFIX, hostile_text, saying


def results_of(result):
    return json.loads(gradescope_results(result, replay_prefix=PREFIX).encode("ascii"))


def test_the_tests_add_up_to_the_score():
    results = results_of(GRADED)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 47.5
    assert [test["status"] for test in results["tests"]] == ["failed"] * 4 + ["passed"]
    assert FAILED.message in results["tests"][0]["output"]


def test_only_hidden_checks_wait_for_publication():
    waiting = {t["name"]: t["visibility"] for t in results_of(GRADED)["tests"] if t["visibility"] != "visible"}
    assert waiting == {HIDDEN.title: "after_published"}


@pytest.mark.parametrize(("result", "cause"), [(BUILD_FAILED, "';' expected"), (NOTHING, "The folder is empty.")])
def test_work_that_never_ran_scores_zero_and_says_why(result, cause):
    results = results_of(result)
    assert results["score"] == 0
    assert cause in results["output"]
    assert sum(test["max_score"] for test in results["tests"]) == 100


def test_our_fault_has_the_score_that_gradescope_requires_and_says_that_it_is_no_mark():
    results = results_of(ERROR)
    assert (results["score"], results["extra_data"]["status"]) == (0, "error")
    assert "needs a number" in results["tests"][0]["output"]
    assert "not a zero" in results["output"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(hostile_text)
def test_student_text_is_only_ever_plain_text(text):
    results = results_of(saying(text))
    for part in [results, *results["tests"]]:
        assert part["output_format"] == "text"
        assert printable(part["output"]) == part["output"]
