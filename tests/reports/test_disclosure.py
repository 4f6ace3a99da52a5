import pytest
from msgspec.structs import replace

from grader.reports.disclosure import for_student
from grader.reports.github import annotations, job_summary
from grader.reports.gradescope import gradescope_results
from grader.reports.junit import junit_xml
from grader.reports.student_page import student_page
from grader.reports.terminal import terminal_report
from tests.reports.samples import ERROR, FAILED, GRADED, HIDDEN, PREFIX


def test_a_hidden_check_keeps_its_mark_and_nothing_else():
    shown = for_student(GRADED)
    hidden = next(check for check in shown.checks if check.hidden)
    assert (hidden.id, hidden.title, hidden.status, hidden.max_points) == ("edges", HIDDEN.title, "failed", 15)
    assert b"SECRET" in GRADED.to_json()
    assert b"SECRET" not in shown.to_json()
    assert FAILED in shown.checks
    assert shown.score == GRADED.score


@pytest.mark.parametrize(
    "report",
    [
        lambda result: terminal_report(result, replay_prefix=PREFIX, colour=False),
        lambda result: junit_xml(result, replay_prefix=PREFIX),
        lambda result: job_summary(result, replay_prefix=PREFIX),
        annotations,
    ],
)
def test_these_reports_leave_the_choice_to_their_caller(report):
    assert "SECRET message" in report(GRADED)
    assert "SECRET" not in report(for_student(GRADED))
    assert "hidden check" in report(for_student(GRADED))


def test_what_is_handed_back_hides_by_itself():
    assert "SECRET" not in student_page(GRADED) + gradescope_results(GRADED, replay_prefix=PREFIX)


def test_releasing_hidden_checks_does_not_release_flags():
    page = student_page(GRADED, show_hidden=True)
    assert "SECRET message" in page
    assert "SECRET flag" not in page


def test_a_fault_inside_a_hidden_check_does_not_give_it_away():
    fault = replace(ERROR, checks=(HIDDEN,), message="The check edges raised KeyError('SECRET')")
    assert "SECRET" not in for_student(fault).message
    assert for_student(ERROR).message == ERROR.message
