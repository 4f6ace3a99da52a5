"""Divides the points that a check lost among the causes of its failures."""

import hashlib
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.compare.text_causes import quoted
from grader.result import CheckResult, Loss, tidy
from grader.running.failures import Blocked, Failure
from grader.source.slips import Slip

LONGEST_EXAMPLE = 1000


def losses_of(
    check: Check, failures: Sequence[CaughtFailure], points: float, slips: Mapping[int, Slip] | None = None
) -> tuple[Loss, ...]:
    """`slips` are those that explain a failure, by its index. Sure causes come first, and what only waits last."""
    # What no failed part accounts for was never reached, because the last failure ended the check.
    lost = [failure.lost for failure in failures]
    lost[-1:] = [last + max(check.points - points - sum(lost), 0) for last in lost[-1:]]
    found: dict[object, Loss] = {}
    for index, failure in enumerate(failures):
        loss = loss_of(check, failure.error)
        if slip := (slips or {}).get(index):
            loss = Loss(0, mistake_key(slip.cause), slip.cause, loss.message, slip.finding, sure=True)
        # Cases differ in their values, which makes no new mistake.
        key = None if check.per_case and not loss.named else (loss.mistake or loss.message, loss.blocked_by)
        known = found.get(key, loss)
        found[key] = replace(known, points=known.points + lost[index])
    ordered = sorted(found.values(), key=lambda loss: (not loss.sure, bool(loss.blocked_by) or not loss.mistake))
    return tuple(replace(loss, points=tidy(loss.points)) for loss in ordered)


def loss_of(check: Check, error: AssertionError) -> Loss:
    """The cause of one failure, as yet without its points."""
    message = message_of(error)
    loss = Loss(0, "", "", message[:LONGEST_EXAMPLE], blocked_by=error.by if isinstance(error, Blocked) else None)
    if isinstance(error, Failure):
        cause, line = _encodable(error.cause), error.expected_line
        exact = cause.replace(quoted(line), quoted(line, numbers=True))
        loss = replace(loss, finding=next(iter(error.findings), None), exact_cause=exact if exact != cause else "")
        if cause or isinstance(error, Blocked):
            return replace(loss, mistake=mistake_key(cause), cause=cause)
    # With no cause given, only those who were told the very same have surely made the same mistake.
    cause = f"{check.title}: {message.splitlines()[0][:200]}"
    return replace(loss, mistake=mistake_key(cause, message), cause=cause, named=False)


def with_cause(result: CheckResult, loss: Loss) -> CheckResult:
    return replace(result, cause=loss.cause, mistake=loss.mistake or None)


def mistake_key(cause: str, detail: str = "") -> str:
    return hashlib.blake2b(f"{cause}\n{detail}".encode(), digest_size=6).hexdigest() if cause else ""


def message_of(error: AssertionError) -> str:
    return _encodable(str(error)) or "A condition of this check did not hold."


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
