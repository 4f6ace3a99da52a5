"""The course's rules for late work, and what they make of one student's timing."""

import math
import re
from datetime import UTC, datetime, timedelta

import msgspec

from grader.errors import UsageError
from grader.marking.times import time_zone
from grader.phrasing import counted
from grader.result import Points, tidy

DAY = timedelta(days=1)


class Amount(msgspec.Struct, frozen=True):
    """A number of points, or a percentage of full marks."""

    value: float
    percent: bool = False

    @staticmethod
    def parse(text: str) -> "Amount":
        found = re.fullmatch(r"(\d+(?:[.,]\d\d?)?) ?(%|points?|pts?)?", text.strip().lower())
        if not found or (found[2] == "%" and float(found[1].replace(",", ".")) > 100):
            raise ValueError(f'"{text}" is neither points, such as 5, nor a share of full marks, such as 10%')
        return Amount(float(found[1].replace(",", ".")), found[2] == "%")

    def of(self, full_marks: Points) -> float:
        return self.value * full_marks / 100 if self.percent else self.value

    def __str__(self) -> str:
        return f"{tidy(self.value)}%" if self.percent else counted(self.value, "point")


class Policy(msgspec.Struct, frozen=True):
    due: datetime | None = None
    """The last second that is on time. Like every time with no offset, it is in `zone`."""
    zone: str | None = None
    """With none, that of `due`."""
    penalty: Amount | None = None
    """For each day or part of a day."""
    cap: Amount | None = None
    grace_minutes: int = 0

    def validate(self) -> None:
        if self.due and not self.due.tzinfo and not self.zone:
            raise UsageError("--due needs a time zone. Add one, such as --time-zone America/New_York.")
        if self.penalty and not self.due:
            raise UsageError('--late-penalty needs a due date. Add one, such as --due "2026-10-05 23:59".')

    def local(self, moment: datetime) -> datetime:
        zone = time_zone(self.zone) if self.zone else self.due.tzinfo if self.due else None
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def timestamp(self, moment: datetime) -> float:
        """For putting times in order. With no zone at all, they are taken as UTC, and not as this machine's."""
        local = self.local(moment)
        return local.replace(tzinfo=local.tzinfo or UTC).timestamp()

    def __str__(self) -> str:
        if not self.due:
            return "no due date"
        parts = [f"due {self.local(self.due):%Y-%m-%d %H:%M:%S} ({self.local(self.due).tzinfo})"]
        if self.grace_minutes:
            parts.append(f"{counted(self.grace_minutes, 'minute')} of grace")
        parts.append(f"{self.penalty} off for each day late" if self.penalty else "no late penalty")
        if self.penalty and self.cap:
            parts.append(f"at most {self.cap}")
        return ", ".join(parts)


class Timing(msgspec.Struct, frozen=True):
    """What the download, the times file and the marks sheet say about when one student handed in."""

    submitted_at: datetime | None = None
    marked_late: bool | None = None
    """The LMS's own verdict, where it gives no time."""
    extension_days: float | None = None
    extended_to: datetime | None = None
    days_late: int | None = None
    """The instructor's own count, which settles the matter."""
    not_before: datetime | None = None
    """For work that has no time: that of the attempt before it."""


class Lateness(msgspec.Struct, frozen=True):
    days: int = 0
    why: str = ""
    doubt: str = ""
    """Why it cannot be told how late the work is."""


def lateness(policy: Policy, timing: Timing) -> Lateness:
    if timing.days_late is not None:
        return Lateness(timing.days_late, "As counted by your instructor.")
    if policy.due is None:
        return Lateness(doubt="The download marks this as late, and no due date is set." if timing.marked_late else "")
    if timing.submitted_at is None:
        if timing.marked_late is False:
            return Lateness()
        if timing.not_before:
            earlier = policy.local(timing.not_before)
            least = lateness(policy, msgspec.structs.replace(timing, submitted_at=earlier))
            doubt = (
                f"Lateness is unknown: this work is newer than that of {earlier:%Y-%m-%d %H:%M}, and loses only what "
                "that did. Give its own time with --times, or fill in 'days late' in marks.csv."
            )
            return Lateness(least.days, f"Counted as for your earlier attempt. {least.why}", doubt)
        known = "The download marks this as late, but not how late" if timing.marked_late else "Lateness is unknown"
        return Lateness(doubt=f"{known}, so no penalty is taken. Give --times, or fill in 'days late' in marks.csv.")
    # An extension to a date that the due date has since overtaken takes nothing away.
    due = max(policy.local(timing.extended_to or policy.due), policy.local(policy.due))
    due += timedelta(days=timing.extension_days or 0)
    handed_in = policy.local(timing.submitted_at)
    if handed_in.timestamp() <= due.timestamp() + 60 * policy.grace_minutes:
        return Lateness()
    # Times of one zone subtract by the wall clock, so a day on which the clocks change is still one day.
    days = max(1, math.ceil((handed_in - due - timedelta(minutes=policy.grace_minutes)) / DAY))
    extended = ", with your extension" if due != policy.local(policy.due) else ""
    return Lateness(days, f"Handed in {handed_in:%Y-%m-%d %H:%M}; due {due:%Y-%m-%d %H:%M} ({due.tzinfo}){extended}.")


def penalty(policy: Policy, days: int, full_marks: Points) -> float:
    taken = days * policy.penalty.of(full_marks) if policy.penalty else 0.0
    return min(taken, policy.cap.of(full_marks)) if policy.cap else taken
