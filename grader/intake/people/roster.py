"""The roster says who should have handed something in."""

from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError
from grader.intake.people.person import HEADINGS, Person, people_in
from grader.intake.tables.table import Row, read_table

UNSURE = "unsure"
"""In the `lms_ids` of a missing student whose work may be among the unmatched. Their 0 is not exported."""


@dataclass(frozen=True)
class Roster:
    people: tuple[Person, ...]
    guess: str = ""


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    table = read_table(path, HEADINGS, encoding)
    seen: dict[tuple[str, str], tuple[Row, Person]] = {}
    people = []
    for row, person in people_in(table):
        # Canvas lists somebody once for each section that they are in.
        keys = [(key, value.casefold()) for key, value in person.ids.items() if key != "moodle_word"]
        keys = [key for key in keys if key[1] not in ("-", "n/a", "none", "?", "tbd")]
        before = next((seen[key] for key in keys if key in seen), None)
        if before and before[1].ids == person.ids and before[1].name == person.name:
            continue
        if before:
            value = next(person.ids[key] for key, folded in keys if (key, folded) in seen)
            raise table.error(row, f'"{value}" is also in row {before[0].number}. Give each student their own id.')
        seen.update(dict.fromkeys(keys, (row, person)))
        people.append(person)
    if not people:
        raise UsageError(f"{path} lists no students. It needs a row of headings, then a row for each student.")
    return Roster(tuple(people), table.guess)
