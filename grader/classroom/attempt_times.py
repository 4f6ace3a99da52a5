"""Gives each row of a times file to one attempt, where it stays when other attempts arrive."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classroom.records import ClassState
from grader.intake.lms.attempts import ReadAttempt


def with_given_times(
    attempts: Sequence[ReadAttempt], times: Mapping[str, datetime], settings: ClassState
) -> list[ReadAttempt]:
    """`times` are the rows about this work. One that no attempt has yet goes to the attempt that it comes with."""
    attempts, options, timestamp = list(attempts), settings.read_options, settings.policy.timestamp
    places = [at for at, one in enumerate(attempts) if one.fits(options) and not one.is_empty]
    if not places or any(one.submission.unopened for one in attempts):
        return attempts
    direction = -1 if settings.attempt == "first" else 1
    newest = max(places, key=lambda at: (attempts[at].in_download, attempts[at].has_code, at * direction))

    def has(attempt: ReadAttempt, time: datetime) -> bool:
        own = attempt.submitted_at
        # A times file may leave the seconds out.
        same_minute = own is not None and timestamp(own) // 60 == timestamp(time) // 60
        return same_minute or timestamp(time) in map(timestamp, attempt.given_times.values())

    for student, time in times.items():
        place = next((at for at in reversed(places) if has(attempts[at], time)), newest)
        attempts[place] = replace(attempts[place], given_times={**attempts[place].given_times, student: time})
    return attempts


def without_withdrawn_times(
    attempts: Sequence[ReadAttempt], times: Mapping[str, datetime], *, forget_all: bool
) -> list[ReadAttempt]:
    """For a new times file. Where it has no row any more, an attempt in the download gets its own time back."""
    return [
        replace(one, given_times={student: time for student, time in one.given_times.items() if student in times})
        if forget_all or (one.in_download and one.submitted_at)
        else one
        for one in attempts
    ]
