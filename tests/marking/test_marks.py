from datetime import UTC, datetime

import msgspec
import pytest

from grader.errors import UsageError
from grader.marking.marks import ItemMark, Marks, Mercy, mark
from grader.marking.policy import Amount, Policy, Timing, lateness
from grader.result import CheckResult, Item, Result

DUE = datetime(2026, 10, 30, 23, 59, 59)
POLICY = Policy(DUE, "America/New_York", Amount(10, percent=True))
TWO_DAYS_LATE = Timing(datetime(2026, 11, 1, 9))


def result(score=60, status="graded", manual=()):
    checks = (CheckResult("hints", "Hints", "partial", score, 80),) if status == "graded" else ()
    fields = {"assignment": "game", "student": "ada", "language": "java", "seed": 0}
    return Result(**fields, status=status, score=score, max_score=80, checks=checks, manual=manual)


def steps(marked):
    return [(step.kind, step.points) for step in marked.marking.adjustments]


@pytest.mark.parametrize(
    ("timing", "days"),
    [
        (Timing(DUE), 0),
        (Timing(datetime(2026, 10, 31)), 1),
        (Timing(datetime(2026, 10, 31, 3, 59, tzinfo=UTC)), 0),
        (Timing(datetime(2026, 10, 31, 4, 0, tzinfo=UTC)), 1),
        # The clocks go back on 1 November: 49 hours, and still two days.
        (Timing(datetime(2026, 11, 1, 23, 59)), 2),
        (Timing(datetime(2026, 11, 2)), 3),
        (Timing(datetime(2026, 11, 2), extension_days=2), 1),
        (Timing(datetime(2026, 11, 2), extended_to=datetime(2026, 11, 3)), 0),
        (Timing(datetime(2026, 11, 2), days_late=0), 0),
        (Timing(marked_late=True, days_late=4), 4),
        (Timing(marked_late=False), 0),
    ],
)
def test_days_late(timing, days):
    assert (lateness(POLICY, timing).days, lateness(POLICY, timing).doubt) == (days, "")


def test_grace_moves_the_start_of_each_day():
    policy = msgspec.structs.replace(POLICY, grace_minutes=15)
    moments = [datetime(2026, 10, 31, 0, 14), datetime(2026, 10, 31, 0, 15), datetime(2026, 11, 1, 0, 14)]
    assert [lateness(policy, Timing(moment)).days for moment in moments] == [0, 1, 1]


@pytest.mark.parametrize("timing", [Timing(), Timing(marked_late=True)])
def test_unknown_lateness_is_flagged_and_costs_nothing(timing):
    marked = mark(result(), Marks(), POLICY, timing)
    assert marked.marking is None
    assert "no penalty is taken" in marked.flags[0]


def test_missing_work_is_not_late():
    assert mark(result(0, "no_submission"), Marks(), POLICY, Timing()).flags == ()


def test_with_nothing_to_add_the_result_is_unchanged():
    assert mark(result(), Marks(), Policy(), Timing()) == result()


def test_every_step_adds_up_to_the_total_and_the_score_stays():
    manual = (Item("design", "Design", 15), Item("style", "Style", 5))
    marked = mark(
        result(manual=manual), Marks({"design": ItemMark(7.5)}, {"hints": 70}, comment="Neat."), POLICY, TWO_DAYS_LATE
    )
    assert steps(marked) == [("override", 10), ("manual", 7.5), ("manual", None), ("late", -20)]
    assert (marked.score, marked.marking.total, marked.marking.max_total) == (60, 57.5, 100)
    assert marked.marking.submitted_at == "2026-11-01 09:00:00-05:00"


def test_a_penalty_stops_at_the_cap_and_at_zero():
    capped = msgspec.structs.replace(POLICY, cap=Amount(12))
    assert steps(mark(result(), Marks(), capped, TWO_DAYS_LATE)) == [("late", -12)]
    assert steps(mark(result(5), Marks(), POLICY, TWO_DAYS_LATE)) == [("late", -5)]


def test_a_total_override_is_final():
    marked = mark(result(), Marks(total=75), POLICY, TWO_DAYS_LATE)
    assert (steps(marked), marked.marking.total) == ([("late", -16), ("override", 31)], 75)


def test_an_error_has_no_total_unless_the_instructor_sets_one():
    fault = result(None, "error", (Item("design", "Design", 20),))
    assert mark(fault, Marks({"design": ItemMark(9)}), POLICY, TWO_DAYS_LATE).marking.total is None
    assert mark(fault, Marks(total=50), Policy(), Timing()).marking.total == 50


@pytest.mark.parametrize(("before", "mended", "total"), [(0, 80, 70), (55, 60, 55)])
def test_mercy_never_costs_more_than_it_gains(before, mended, total):
    marked = mark(result(before), Marks(), Policy(), Timing(), Mercy(result(mended), Amount(10), "", "diff"))
    assert (marked.score, marked.marking.total, marked.marking.mercy_diff) == (mended, total, "diff")


def test_a_mend_that_does_harm_is_not_used():
    marked = mark(result(), Marks(), Policy(), Timing(), Mercy(result(0, "build_failed"), Amount(10), "", "diff"))
    assert (marked.score, marked.marking) == (60, None)
    assert "still does not build" in marked.flags[0]


@pytest.mark.parametrize(("policy", "remedy"), [(Policy(DUE), "--time-zone"), (Policy(penalty=Amount(5)), "--due")])
def test_half_a_policy_is_refused(policy, remedy):
    with pytest.raises(UsageError, match=remedy):
        policy.validate()


@pytest.mark.parametrize("text", ["-5", "ten", "110%", "nan", "1,000", ""])
def test_bad_amounts(text):
    with pytest.raises(ValueError, match="neither points"):
        Amount.parse(text)
