"""The attempts at one piece of work, once they are read, and how a later download adds to them."""

from collections.abc import Callable, Sequence
from datetime import datetime

import msgspec
from msgspec.structs import replace

from grader.intake.files.subfolders import narrow_to_subfolder
from grader.intake.submission import Submission

Timestamp = Callable[[datetime], float]
"""Puts times with and without a zone on one scale."""
WHOLE_GROUP = ""
"""In `given_times`, in place of one member's id."""
UNKNOWN_ENCODING = "unknown"


class ReadOptions(msgspec.Struct, frozen=True):
    """The options that decide what is read of a student's files."""

    subfolder: str = ""
    as_of: datetime | None = None
    encoding: str | None = None

    @property
    def part(self) -> tuple[str, datetime | None]:
        return self.subfolder, self.as_of


class ReadAttempt(msgspec.Struct, frozen=True):
    """One attempt, with all that is needed to grade it without the download. This is a stored format."""

    submission: Submission
    written: dict[str, str] = {}
    """A digest of each piece of written work, by its name."""
    submitted_at: datetime | None = None
    late: bool | None = None
    feedback_prefix: str = ""
    sequence: int = 0
    partial: bool = False
    """It is laid over the attempt before it."""
    later_commits: int = 0
    options: ReadOptions = ReadOptions()
    source: str = ""
    """Tells apart the places that downloads were read from."""
    in_download: bool = True
    """The download of the last run held it."""
    given_times: dict[str, datetime] = {}
    """From times files."""
    marked_by_code: bool = False
    """Marks may name it by its code alone."""

    @property
    def has_code(self) -> bool:
        return bool(self.submission.files)

    @property
    def is_empty(self) -> bool:
        """Sakai makes a folder for everybody."""
        return not (self.has_code or self.written or self.submission.flags)

    def time(self, student: str = WHOLE_GROUP) -> datetime | None:
        given = self.given_times
        return given.get(student) or given.get(WHOLE_GROUP) or self.submitted_at or next(iter(given.values()), None)

    def fits(self, options: ReadOptions) -> bool:
        """Whether it holds the part of the work that these options ask for."""
        return self.options.as_of == options.as_of and self.options.subfolder in ("", options.subfolder)

    def within(self, subfolder: str) -> "ReadAttempt":
        if self.options.subfolder or not subfolder or not self.has_code:
            return self
        return replace(self, submission=narrow_to_subfolder(self.submission, subfolder), written={})


def merge_attempts(kept: Sequence[ReadAttempt], read: Sequence[ReadAttempt]) -> list[ReadAttempt]:
    """Adds a download's attempts. One that was read before keeps its place and its times, and a new one comes last."""
    kept = [replace(old, in_download=False) for old in kept if not (read and old.submission.unopened)]
    places: dict[int, int] = {}
    for own, new in enumerate(read):
        alike = (place for place, old in enumerate(kept) if place not in places.values() and is_same_attempt(old, new))
        if (place := next(alike, None)) is not None:
            places[own] = place
    others = {place: old for place, old in enumerate(kept) if place not in places.values()}
    ranked = [((place, len(read)), old) for place, old in others.items()]
    place = len(kept)
    for own, new in reversed(list(enumerate(read))):
        if own in places:
            # Files that were changed in place, and then put back, are the newest again.
            later = (old for at, old in others.items() if at > places[own])
            restored = not (new.submitted_at or new.sequence) and any(old.source == new.source for old in later)
            place, new = place if restored else places[own], _refreshed(kept[places[own]], new)
        elif new.sequence:
            place = next((at for at, old in others.items() if old.sequence > new.sequence), place)
        ranked.append(((place, own), new))
    return [attempt for _, attempt in sorted(ranked, key=lambda pair: pair[0])]


def in_order_of_time(attempts: Sequence[ReadAttempt], timestamp: Timestamp) -> list[ReadAttempt]:
    """An attempt without a time stays after those before it. Files that were changed in place do so in any case."""
    timed: list[tuple[float, ReadAttempt]] = []
    for attempt in attempts:
        if attempt.submitted_at:
            times = [timestamp(attempt.submitted_at)]
        elif given := attempt.time():
            times = [timestamp(given), *(time for time, earlier in timed if earlier.source == attempt.source)]
        else:
            times = [time for time, _ in timed]
        timed.append((max(times, default=float("-inf")), attempt))
    return [attempt for _, attempt in sorted(timed, key=lambda pair: pair[0])]


def is_same_attempt(old: ReadAttempt, new: ReadAttempt) -> bool:
    if new.submission.unopened:
        return False
    if old.submitted_at and new.submitted_at:
        return old.submitted_at == new.submitted_at
    if old.sequence and new.sequence:
        return old.sequence == new.sequence
    if old.options == new.options:
        extras = [(sorted(one.written.values()), sorted(one.submission.data.values())) for one in (old, new)]
        return code_of(old) == code_of(new) and extras[0] == extras[1]
    # Another encoding changes only what is not ASCII.
    texts = [
        [text.encode("ascii", "ignore") for text in code_of(one)] for one in (old.within(new.options.subfolder), new)
    ]
    return old.fits(new.options) and sorted(texts[0]) == sorted(texts[1]) and old.has_code == new.has_code


def code_of(attempt: ReadAttempt) -> list[str]:
    return sorted(file.text for file in attempt.submission.files)


def _refreshed(old: ReadAttempt, new: ReadAttempt) -> ReadAttempt:
    if old.has_code and not new.has_code and old.options.part == new.options.part:
        # An LMS can be asked for a download without the files.
        return replace(old, in_download=True)
    time = new.submitted_at or old.submitted_at
    return replace(new, submitted_at=time, given_times=old.given_times, marked_by_code=old.marked_by_code)
