"""The times file: when each student handed in, for downloads that do not say."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from grader.errors import UsageError
from grader.intake.people.matching import pair
from grader.intake.people.person import HEADINGS, Person, is_moodle_worksheet, people_in, worksheet_times
from grader.intake.tables.table import read_table
from grader.marking.times import date_order, parse_moment, time_zone
from grader.phrasing import listed

_WHEN = (
    "submitted at",
    "submitted",
    "submitted on",
    "submission time",
    "submission date",
    "submission timestamp",
    "date submitted",
    "last modified (submission)",
    "handed in",
    "timestamp",
    "date time",
)
_NEVER = ("", "-", "–", "—", "n/a", "na", "#n/a", "none", "null")


class Time(msgspec.Struct, frozen=True):
    name: str
    ids: dict[str, str]
    submitted_at: datetime

    @property
    def who(self) -> str:
        return self.name or next(iter(self.ids.values()))


def read_times(path: Path, encoding: str | None = None) -> tuple[tuple[Time, ...], str]:
    """With the note on a guessed encoding."""
    table = read_table(path, (*HEADINGS, *_WHEN, "date", "time"), encoding)
    student, clock = table.column("student"), table.column("time")
    zone = table.column("time zone", "tz", "zone", "utc offset")
    when = table.column(*_WHEN, "date", "time")
    when = worksheet_times(table) if when is None and is_moodle_worksheet(table) else when
    when = table.require(*_WHEN) if when is None else when
    if table.column(*HEADINGS) is None:
        table.require("student")
    order = date_order(row.text(when) for row in table.rows)
    people = {row.number: person for row, person in people_in(table)}
    times: dict[object, tuple[int, Time]] = {}
    for row in table.rows:
        text = row.text(when)
        if text.lower() in _NEVER:
            continue
        if row.number not in people:
            raise table.error(row, f'"{text}" belongs to no student. Fill in the student, or delete the row.')
        try:
            moment = parse_moment(text if ":" in text or clock == when else f"{text} {row.text(clock)}".strip(), order)
            if row.text(zone) and not moment.tzinfo:
                moment = moment.replace(tzinfo=time_zone(row.text(zone)))
        except ValueError as problem:
            raise table.error(row, f"{problem}.") from None
        person = people[row.number]
        ids = {"submission": row.text(student), **person.ids} if row.text(student) else dict(person.ids)
        time = Time(person.name, ids, moment)
        number, before = times.setdefault((time.name, *ids.values()), (row.number, time))
        if before != time:
            raise table.error(row, f"{time.who} has another time in row {number}. Keep that of the graded attempt.")
    if not times:
        raise UsageError(f"{path} holds no times. It needs the columns `student` and `submitted at`.")
    return tuple(time for _, time in times.values()), table.guess


def match_times(times: Sequence[Time], students: Sequence[Person]) -> tuple[dict[str, datetime], list[str]]:
    """The times by student, and notes on the rows that match nobody exactly. Students are matched as on a roster."""
    if not times:
        return {}, []
    pairing = pair(students, [Person(time.name, time.ids) for time in times])
    matched = {students[own].ids["submission"]: times[place].submitted_at for own, place in pairing.pairs.items()}
    used, notes = set(pairing.pairs.values()), []
    if strangers := [time.who for place, time in enumerate(times) if place not in used]:
        notes.append(f"In the times file, but matched to nobody: {listed(strangers)}.")
    if inexact := [f"{times[pairing.pairs[own]].who} as {students[own].ids['submission']}" for own in pairing.inexact]:
        notes.append(f"In the times file, and matched inexactly: {listed(inexact)}.")
    return matched, notes
