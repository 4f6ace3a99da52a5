"""Works out, from all attempts at one piece of work, what may count under the rule of `--attempt`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from typing import Literal

from grader.intake.lms.attempts import WHOLE_GROUP, ReadAttempt, ReadOptions, code_of
from grader.intake.lms.partial_attempts import overlay
from grader.intake.submission import Submission
from grader.phrasing import listed
from grader.result import Flag

AttemptRule = Literal["latest", "first", "best"]

_OTHER_OPTIONS = Flag(
    "choice_of_attempt", "This work was read with another --subfolder or --as-of. Give its download again."
)
_EMPTY_NOW = Flag("choice_of_attempt", "This download holds no files of this work, so the earlier ones are graded.")


@dataclass(frozen=True)
class Candidate:
    """The work as it stood after one attempt, with the written work of the attempts that have no code."""

    attempt: ReadAttempt
    submission: Submission
    written: dict[str, str]
    time: datetime | None
    not_before: datetime | None
    """Where it has no time: that of the attempt before it."""


def candidates(
    kept: Sequence[ReadAttempt], rule: AttemptRule, options: ReadOptions, student: str = WHOLE_GROUP
) -> list[Candidate]:
    """Newest first, and several only where the best counts. `kept` is oldest first, and not empty."""
    fitting = fitting_attempts(kept, options)
    attempts = [one for one in fitting or kept if not one.is_empty] or (fitting or list(kept))[-1:]
    places = [place for place, one in enumerate(attempts) if one.has_code] or [len(attempts) - 1]
    # While part of the work cannot be read, nobody knows what counts.
    unopened = next((one.submission.unopened for one in kept if one.submission.unopened), "")
    doubts = [] if fitting else [_OTHER_OPTIONS]
    if any(one.in_download for one in kept) and not any(one.in_download for one in attempts):
        doubts.append(_EMPTY_NOW)
    found = []
    for place in {"latest": places[-1:], "first": places[:1], "best": places[::-1]}[rule]:
        layers = _attempts_to_overlay(attempts, place)
        work = reduce(overlay, (attempts[layer].submission for layer in layers))
        notes, flags = _notes_and_flags(attempts, place, rule)
        work = replace(
            work,
            notes=(*notes, *work.notes),
            flags=tuple(dict.fromkeys((*flags, *work.flags, *doubts))),
            data={path: content for layer in layers for path, content in attempts[layer].submission.data.items()},
            unopened=unopened,
        )
        adding = (one for at, one in enumerate(attempts) if at in layers or not one.has_code)
        written = {name: content for one in adding for name, content in one.written.items()}
        found.append(Candidate(attempts[place], work, written, *_submission_times(attempts, place, student)))
    return found


def fitting_attempts(kept: Sequence[ReadAttempt], options: ReadOptions) -> list[ReadAttempt]:
    """Narrowed to the subfolder. Work that lacks it is one attempt, though it is also kept as it was read whole."""
    read_again = {one.source for one in kept if one.options.part == options.part}
    narrowed = ((one, one.within(options.subfolder)) for one in kept if one.fits(options))
    return [part for one, part in narrowed if part.has_code or not one.has_code or one.source not in read_again]


def _attempts_to_overlay(attempts: Sequence[ReadAttempt], place: int) -> list[int]:
    layers = [place]
    for earlier in reversed(range(place)):
        if attempts[layers[0]].partial and attempts[earlier].has_code:
            layers.insert(0, earlier)
    return layers


def _submission_times(
    attempts: Sequence[ReadAttempt], place: int, student: str
) -> tuple[datetime | None, datetime | None]:
    """Code that is sent again, with a report beside it, keeps its time."""
    own = attempts[place]
    if time := own.time(student):
        return time, None
    for earlier in reversed(attempts[:place]):
        if time := earlier.time(student):
            return (time, None) if code_of(earlier) == code_of(own) else (None, time)
    return None, None


def _notes_and_flags(attempts: Sequence[ReadAttempt], place: int, rule: AttemptRule) -> tuple[list[str], list[Flag]]:
    """The notes and the flags that say which attempt this is."""
    if len(attempts) == 1:
        return [], []
    chosen, without_code = attempts[place], [one for one in attempts[place + 1 :] if not one.has_code]
    which = "one with the best total" if rule == "best" else f"{rule} that has code" if without_code else rule
    note = f"Of {len(attempts)} attempts, graded the {which}{_format_time(chosen)}."
    flags = []
    if rule != "best":
        ordered = all(one.time() for one in attempts) or all(one.sequence for one in attempts)
        if all(one.submitted_at for one in attempts):
            flags.append(note)
        elif not chosen.in_download and any(one.in_download and one.has_code for one in attempts):
            flags.append(f"{note} It came in another download. To grade this one's, give --forget-attempts.")
        elif not ordered and len({one.source for one in attempts if one.has_code} - {""}) > 1:
            flags.append(f"{note} The downloads give no times, so they were taken in the order they were read in.")
    for one in without_code:
        added = f"only adds {listed(list(one.written))}" if one.written else "changes nothing"
        flags.append(f"A later attempt{_format_time(one, ' (', ')')} has no code, so it {added}.")
    unread = [flag for one in without_code for flag in one.submission.flags]
    return [note], [*(Flag("choice_of_attempt", text) for text in flags), *unread]


def _format_time(attempt: ReadAttempt, before: str = ": ", after: str = "") -> str:
    time = attempt.submitted_at or attempt.time()
    return f"{before}{time:%Y-%m-%d %H:%M}{after}" if time else ""
