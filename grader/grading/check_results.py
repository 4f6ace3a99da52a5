"""Makes the CheckResults of one built submission. All checks are scored, and only then explained."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.api import transcript
from grader.api.case_choices import Plan
from grader.api.scorecard import CaughtFailure
from grader.api.wrong_result_types import UnusableResult
from grader.assignment.model import Check
from grader.grading.case_code import CaseCode
from grader.grading.check_attempt import CheckAttempt
from grader.grading.check_losses import loss_of, losses_of, message_of, mistake_key, with_cause
from grader.grading.extra_output_search import SHARE_OF_THE_MARKS, ExtraOutput
from grader.grading.scoring import Scored, Scoring
from grader.grading.shrinking import Shrinker, kind_of
from grader.grading.slip_search import SlipFinder
from grader.grading.tracing import Tracing
from grader.result import CheckResult, CheckStatus, Flag, Loss, Step, tidy
from grader.running.failures import Blocked, Failure, MissingName, ProgramFault

LONGEST_MESSAGE = 6000
MOST_FINDINGS = 20
MOST_CASES_SHOWN = 3
FORGIVEN_UNFLAGGED = 0.1
"""From this share of the marks on, the instructor is told of points that were given unseen."""


@dataclass(frozen=True)
class Judged:
    checks: dict[str, CheckResult]
    notes: tuple[str, ...]
    missing: dict[str, list[MissingName]]
    """For each check, the names that it asked for and the work lacks."""
    raised: dict[str, Exception]
    """What each check raised that could not use a result of the program's."""


def judge(chosen: Sequence[Check], scoring: Scoring, withheld: float = 0, *, always_plain: bool) -> Judged:
    """`withheld` is the worth of the checks that a kit lacks."""
    scoring.first_pass(chosen)
    scores: dict[str, Scored] = {}
    results: dict[str, CheckResult] = {}
    titles = {check.id: check.title for check in chosen}
    for check in chosen:
        if unmet := [need for need in check.needs if need not in scores or scores[need].attempt.failures]:
            results[check.id] = unjudged(check, f'This can be checked once "{titles[unmet[0]]}" passes.', unmet[0])
        elif scored := scoring.scored(check, always_plain=always_plain):
            scores[check.id] = scored
        else:
            results[check.id] = unjudged(check, "This check could not be run, through no fault of yours.")
    tracing = Tracing(scoring.built)
    slips = SlipFinder(scoring, tracing)
    all_points = sum(check.points for check in scoring.checks) + withheld
    extra_cost = SHARE_OF_THE_MARKS * all_points
    lacking: dict[tuple[str | None, bool], CheckResult] = {}
    for check in (check for check in chosen if check.id in scores):
        failures = scores[check.id].attempt.failures
        shown, failure = _explain_check(check, scores[check.id], scoring)
        trace = tracing.of(check, failure) if failure else None
        result = slips.explain(check, shown, failures)
        never_ran = _lacks_something(failures, by_a_slip=result.mistake != shown.mistake)
        first = lacking.setdefault((result.mistake, check.hidden), result) if never_ran else result
        if first is not result and not result.points:
            result = replace(result, status="blocked", blocked_by=first.id)
            if result.message != first.message and len({getattr(one.error, "cause", "") for one in failures}) == 1:
                # One cause is said once, so the case that shows it must be the same too.
                result = replace(result, message=first.message, transcript=first.transcript, replay=first.replay)
        result = tracing.shown_in(result, failure, trace) if failure else result
        for extra, met in scores[check.id].extra_outputs:
            result = _charge_for_extra(result, extra, met, extra_cost, scoring.built.seed)
        results[check.id] = result
    missing = {check: missing_names(scored.attempt) for check, scored in scores.items()}
    raised = {check: error for check, scored in scores.items() if (error := raised_in(scored.attempt))}
    forgiven = {check: scores[check.id].attempt.forgiven for check in chosen if check.id in scores}
    if (points := tidy(sum(forgiven.values()))) >= FORGIVEN_UNFLAGGED * all_points > 0:
        text = f"{points} points were given for parts that could not be judged, as they rest on another mistake."
        scoring.flags.append(Flag("forgiven_parts", text))
    return Judged(results, tuple(_forgiven_note(forgiven)), missing, raised)


def _forgiven_note(forgiven: Mapping[Check, float]) -> list[str]:
    titles = " and of ".join(f'"{check.title}"' for check, points in forgiven.items() if points and not check.hidden)
    note = (
        f"A mistake that costs points elsewhere kept us from judging part of {titles}. "
        "That costs nothing now, and we will judge it once the mistake is mended."
    )
    return [note] if titles else []


def raised_in(tried: CheckAttempt) -> Exception | None:
    return next((one.error.error for one in tried.failures if isinstance(one.error, UnusableResult)), None)


def missing_names(tried: CheckAttempt) -> list[MissingName]:
    return [failure.error for failure in tried.failures if isinstance(failure.error, MissingName)]


def unjudged(check: Check, message: str, blocked_by: str | None = None) -> CheckResult:
    return replace(_passed_result(check), status="blocked", points=0, message=message, blocked_by=blocked_by)


def _lacks_something(failures: Sequence[CaughtFailure], *, by_a_slip: bool) -> bool:
    """A member is missing, or a slip such as `_init_` makes the program crash as if it were."""
    errors = [failure.error for failure in failures]
    return bool(errors) and all(isinstance(one, ProgramFault) and (one.is_missing or by_a_slip) for one in errors)


def _explain_check(check: Check, scored: Scored, scoring: Scoring) -> tuple[CheckResult, CaughtFailure | None]:
    """Return the result, and the failure whose transcript it shows. Shrinking changes that, and never the points."""
    final, quick = scored.attempt, scored.quick
    failures, plan, ordinary = list(final.failures), Plan(), ""
    if all(isinstance(failure.error, Blocked) for failure in failures):
        result = verdict(check, failures, final.earned, None)
        return replace(result, losses=losses_of(check, failures, result.points)), None
    if quick and quick.failures and kind_of(quick.failures[0]) == kind_of(failures[0]):
        view = scoring.quick_view(check, scoring.extras_for(check))
        shrinker, faults = Shrinker(check, view, final), dict(scoring.faults)
        scoring.guarded(check, view, shrinker.shrink)
        if not (check.per_case and failures[1:]):  # Those show several cases anyway.
            ordinary = scoring.guarded(check, view, shrinker.ordinary_case) or ""
        scoring.faults, plan = faults, shrinker.plan
        failures[0] = dataclasses.replace(shrinker.failure, lost=failures[0].lost)
    shown = failures[:MOST_CASES_SHOWN] if check.per_case else failures
    result = verdict(check, shown, final.earned, CaseCode(check.id, scoring.built.seed, plan))
    ran = [one for one in shown if (one.transcript or one.script) and not isinstance(one.error, Blocked)]
    failure = min(ran, key=lambda one: not one.transcript, default=None)
    message = "\n".join(filter(None, [result.message, final.tally, ordinary])).strip("\n")
    return replace(result, message=message, losses=losses_of(check, failures, result.points)), failure


def _charge_for_extra(
    result: CheckResult, extra: ExtraOutput, met: CheckAttempt, cost: float, seed: int
) -> CheckResult:
    points = tidy(max(result.points - cost, 0))
    loss = Loss(tidy(result.points - points), mistake_key(extra.cause), extra.cause, extra.message)
    losses = (*result.losses, loss) if loss.points or not result.losses else result.losses
    result = replace(result, points=points, status="partial" if points else "failed", blocked_by=None, losses=losses)
    if result.message:
        return replace(result, message=f"{result.message}\n{extra.message}")
    steps = [Step(step.kind, step.text) for step in met.failures[0].transcript]
    line = next((step.text for step in steps if step.kind == "output" and step.text.strip() == extra.shown), None)
    shown = transcript.marked(steps, 0, line) if line is not None else tuple(steps)
    replay = str(CaseCode(result.id, seed, Plan()))
    return with_cause(replace(result, message=extra.message, transcript=shown, replay=replay), loss)


def verdict(check: Check, failures: Sequence[CaughtFailure], earned: float, case: CaseCode | None) -> CheckResult:
    if not failures:
        return _passed_result(check)
    errors = _each_fault_once([failure.error for failure in failures])
    blockers = [error.by for error in errors if isinstance(error, Blocked)]
    points = tidy(min(earned, check.points))
    status: CheckStatus = "partial" if points else "blocked" if len(blockers) == len(errors) else "failed"
    findings = [finding for error in errors if isinstance(error, Failure) for finding in error.findings]
    shown = [failure for failure in failures if failure.transcript and not isinstance(failure.error, Blocked)]
    messages = list(dict.fromkeys(map(message_of, errors)))
    result = replace(
        _passed_result(check),
        status=status,
        points=points,
        message="\n".join(messages)[:LONGEST_MESSAGE],
        # A hint is about the rule, and would mislead where the program never got as far as that.
        hint="" if all(isinstance(error, ProgramFault | Blocked) for error in errors) else check.hint,
        transcript=_transcript_under(messages, shown[0]) if shown else (),
        findings=tuple(dict.fromkeys(findings))[:MOST_FINDINGS],
        replay=str(case) if case and shown else None,
        blocked_by=blockers[0] if status == "blocked" else None,
    )
    first = next((error for error in errors if not isinstance(error, Blocked)), errors[0])
    return with_cause(result, loss_of(check, first))


def _transcript_under(messages: Sequence[str], failure: CaughtFailure) -> tuple[Step, ...]:
    """A transcript seems to belong to the message just above it. Where it does not, it says so."""
    if (own := message_of(failure.error)) not in messages[:-1]:
        return failure.transcript
    which = f"problem {number + 1}" if (number := messages.index(own)) else "the first problem"
    return (Step("remark", f"this run shows {which} above"), *failure.transcript)


def _each_fault_once(errors: Sequence[AssertionError]) -> list[AssertionError]:
    """Several parts of a check may meet one crash, or one missing member."""
    first: dict[object, AssertionError] = {}
    for index, error in enumerate(errors):
        first.setdefault((isinstance(error, ProgramFault) and error.cause) or index, error)
    return list(first.values())


def _passed_result(check: Check) -> CheckResult:
    passed = CheckResult(check.id, check.title, "passed", check.points, check.points, outcome=check.outcome)
    return replace(passed, hidden=check.hidden, private_title=check.private_title)
