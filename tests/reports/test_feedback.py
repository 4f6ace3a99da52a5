from msgspec.structs import replace

from grader.reports.disclosure import for_student
from grader.reports.feedback import entries, first_step, outcome_totals, shown_steps, unbuilt_files
from grader.reports.student_page import student_page
from grader.reports.terminal import terminal_report
from grader.result import Adjustment, Finding, Marking, Step
from tests.reports.samples import BLOCKED, FAILED, GRADED, MARKED, PARTIAL, PASSED


def test_failures_come_before_blocked_and_passed_checks():
    statuses = [entry.check.status for entry in entries(GRADED)]
    assert statuses == ["failed", "failed", "partial", "blocked", "passed"]


def test_one_problem_is_explained_once_but_each_case_can_be_replayed():
    twin = replace(FAILED, id="twin", title="Twin", replay="twin:1")
    first, second = entries(replace(GRADED, checks=(FAILED, twin)))
    assert first.message == FAILED.message
    assert FAILED.title in second.message
    assert (second.transcript, second.hint, second.replay) == ((), "", "twin:1")


def test_the_same_words_about_other_lines_are_another_problem():
    other = replace(FAILED, id="other", findings=(Finding("A.java", 2, "here"),))
    assert entries(replace(GRADED, checks=(FAILED, other)))[1].findings == other.findings


def test_a_long_dialogue_keeps_the_marked_line_and_counts_the_rest():
    shown = shown_steps([Step("output", str(n), n == 500) for n in range(1000)])
    assert Step("output", "500", True) in shown
    gaps = [int(step.text.split()[0]) for step in shown if step.kind == "remark"]
    assert len(shown) < 60
    assert sum(gaps) + len(shown) - len(gaps) == 1000


def test_outcomes_count_manual_items_only_once_they_are_marked():
    assert [(t.points, t.max_points, t.unjudged) for t in outcome_totals(GRADED)] == [(40, 40, 10), (0, 30, 0)]
    assert [(t.points, t.max_points, t.unjudged) for t in outcome_totals(MARKED)] == [(48, 50, 0), (0, 30, 0)]


def test_outcomes_count_the_deductions_that_come_off_an_item():
    item = MARKED.marking.adjustments[0]
    steps = (item, Adjustment("deduction", "Vague", -3, comment=item.title), Adjustment("deduction", "Untidy", -1))
    assert outcome_totals(replace(GRADED, marking=Marking(51.5, 110, steps)))[0].points == 45


def test_outcomes_follow_an_override():
    marking = Marking(52.5, 100, (Adjustment("override", "Hints", 5, 15, "hints"),))
    assert outcome_totals(replace(GRADED, marking=marking))[1].points == 5


def test_a_blocked_check_keeps_its_own_reason_and_names_its_blocker():
    blocked = replace(BLOCKED, message="There is no method deal.")
    _, first, second = entries(replace(GRADED, checks=(blocked, replace(blocked, id="twin"), FAILED)))
    assert first.message == f"There is no method deal.\nWaits for “{FAILED.title}”."
    assert second.message == f"Waits for “{FAILED.title}”."


def test_a_file_that_does_not_compile_is_said_once_with_the_points_that_it_blocks():
    needed, spare = Finding("A.java", 1, "bad"), Finding("Gui.java", 1, "bad")
    direct = replace(BLOCKED, blocked_by=None, message="A.java does not build.", findings=(needed,))
    checks = (FAILED, direct, replace(BLOCKED, id="next", blocked_by="count"), replace(direct, id="x", hidden=True))
    result = for_student(replace(GRADED, checks=checks, build_errors=(spare, needed)))
    assert [file.headline for file in unbuilt_files(result)] == [
        "A.java does not compile, which blocks 3 checks, worth 45 points.",
        "Gui.java does not compile.",
    ]
    assert [entry.message for entry in entries(result)[1:]] == [
        "This check and the next 2 wait until A.java compiles.",
        "",
        "",
    ]
    assert first_step(result) == "Start by making A.java compile."


def test_checks_that_one_cause_blocks_say_it_once_and_first():
    lacking = replace(BLOCKED, blocked_by=None, message="Deck has no deal.", mistake="no deal", cause="No deal.")
    twin = replace(lacking, id="twin", message="We could not call deal.")
    first, _, second = entries(replace(GRADED, checks=(FAILED, lacking, twin)))
    assert (first.message, second.message) == ("Deck has no deal.", f"Waits for the same fix as “{BLOCKED.title}”.")


def test_extra_credit_is_named_and_comes_after_all_that_is_required():
    result = replace(GRADED, checks=(PASSED, FAILED, PARTIAL), extra_credit=("hints",))
    titles = [entry.check.title for entry in entries(result)]
    assert titles == [PARTIAL.title, f"{FAILED.title} (extra credit)", PASSED.title]


def test_an_overridden_check_is_not_the_one_to_start_with():
    other = replace(FAILED, id="other", title="Other", mistake="other", message="Something else.")
    marking = Marking(15, 100, (Adjustment("override", FAILED.title, 15, item=FAILED.id),))
    assert first_step(replace(GRADED, checks=(FAILED, other), marking=marking)) == "Start with “Other”."
    assert first_step(replace(GRADED, checks=(FAILED,), marking=marking)) == ""


def test_an_untouched_starter_is_named_in_every_report():
    for untouched in (True, False):
        result = replace(GRADED, untouched=untouched)
        reports = terminal_report(result, replay_prefix="", colour=False), student_page(result)
        assert ["This is the starter" in text for text in reports] == [untouched] * 2
