from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from grader.reports.junit import junit_xml
from tests.reports.samples import BUILD_FAILED, ERROR, FAILED, GRADED, NOTHING, PREFIX, hostile_text, saying


def suite_of(result):
    return ElementTree.fromstring(junit_xml(result, replay_prefix=PREFIX).encode()).find("testsuite")


def test_each_check_that_lost_points_is_a_failure_with_its_feedback():
    suite = suite_of(GRADED)
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("5", "4", "0")
    failure = suite.find(f"testcase[@name='hints: {FAILED.title}']/failure")
    assert failure.get("message") == FAILED.message
    assert "Too Low!      <- here" in failure.text
    assert f"{PREFIX} hints:4f2a" in failure.text


def test_checks_of_one_title_have_different_names():
    suite = suite_of(replace(GRADED, checks=(FAILED, replace(FAILED, id="twin"))))
    assert len({case.get("name") for case in suite.iter("testcase")}) == 2


@pytest.mark.parametrize(
    ("result", "failures", "cause"),
    [(BUILD_FAILED, 5, "';' expected"), (NOTHING, 5, "is empty"), (replace(NOTHING, checks=()), 1, "is empty")],
)
def test_work_that_never_ran_is_not_green(result, failures, cause):
    assert [cause in failure.text for failure in suite_of(result).iter("failure")] == [True] * failures


def test_our_fault_is_an_error_without_a_score():
    suite = suite_of(ERROR)
    assert ERROR.message in suite.find("testcase/error").text
    assert suite.get("failures") == "0"
    assert suite.find("properties/property[@name='score']").get("value") == ""


def test_a_flood_of_output_is_cut():
    assert len(junit_xml(saying("<" * 300_000), replay_prefix=PREFIX)) < 1_000_000


@settings(derandomize=True, deadline=None, max_examples=80)
@given(hostile_text)
def test_whatever_a_student_prints_parses_and_attaches_nothing(text):
    for status in ("graded", "build_failed", "error"):
        suite = suite_of(saying(text, status))
        assert {e.tag for e in suite.iter()} <= {"testsuite", "properties", "property", "testcase", "failure", "error"}
        assert "[[ATTACHMENT|" not in "".join(suite.itertext())
