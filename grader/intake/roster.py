"""The roster says who should have handed something in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.download import Download, Entry, with_unique_ids
from grader.intake.layouts.attempt import student_id
from grader.intake.matching import is_decided_by_id, pair, same_name
from grader.intake.people import HEADINGS, Person, people_in
from grader.intake.tables import Row, read_table
from grader.phrasing import listed

UNSURE = "unsure"
"""In the `lms_ids` of a missing student whose work may be among the unmatched. Their 0 is not exported."""

_NAMING_IDS = ("submission", "username", "student_id", "id", "github", "email")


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


def match_roster(download: Download, roster: Roster) -> Download:
    """Add the roster's names and ids to the entries, and an entry without files for everybody who is missing."""
    people = roster.people
    submitted = [Person(entry.name, {**entry.lms_ids, "submission": entry.student}) for entry in download.entries]
    pairing = pair(submitted, people)
    entries, strays = [], []
    unsure = False
    for own, entry in enumerate(download.entries):
        if own in pairing.pairs:
            entries.append(_matched(entry, people[pairing.pairs[own]]))
            unsure = unsure or len(entries[-1].flags) > len(entry.flags)
            continue
        fits = [_described(people[place]) for place in sorted(pairing.doubts.get(own, ()))]
        problem = f"Might be {listed(fits, joiner='or')}, so matched to nobody" if fits else "Not on the roster"
        remedy = f'To match it, put "{entry.student}" in a Submission column of the roster.'
        entries.append(replace(entry, flags=(*entry.flags, f"{problem}. {remedy}")))
        strays.append(entry.student)
        unsure = unsure or not (fits or is_decided_by_id(submitted[own], people))
    doubted = {place for places in pairing.doubts.values() for place in places}
    naming = Counter(
        key
        for own, place in pairing.pairs.items()
        for key in _NAMING_IDS
        if people[place].ids.get(key, "").casefold() == download.entries[own].student.casefold()
    )
    keys = [*(key for key, _ in naming.most_common()), *_NAMING_IDS]
    absent = sorted(set(range(len(people))) - set(pairing.pairs.values()))
    missing = [_missing(people[place], download.layout, keys, unsure or place in doubted) for place in absent]
    entries += with_unique_ids(missing, [entry.student for entry in entries])
    notes = [f"{len(pairing.pairs)} of the roster's {len(people)} students have a submission."]
    if strays:
        notes.append(f"Graded, but matched to nobody on the roster: {listed(strays)}.")
    return replace(download, entries=tuple(sorted(entries, key=lambda e: e.student)), notes=(*download.notes, *notes))


def _matched(entry: Entry, person: Person) -> Entry:
    flags = entry.flags
    if "canvas_user_id" in entry.lms_ids and entry.name and person.name and not _alike(entry.name, person.name):
        flags += (f'Canvas names this work "{entry.name}". If that is a group, only {person.name} gets the mark.',)
    return replace(entry, name=person.name or entry.name, lms_ids={**person.ids, **entry.lms_ids}, flags=flags)


def _alike(squashed: str, name: str) -> bool:
    words = name.casefold().replace(",", " ").split()
    return same_name(squashed, name) or any(word in squashed for word in words if len(word) > 2)


def _missing(person: Person, layout: str, keys: Sequence[str], unsure: bool) -> Entry:
    """Named as their work would be, where that can be known, so that a mark made today is theirs when it arrives."""
    if layout == "canvas" and "canvas_user_id" in person.ids:
        student = student_id("".join(filter(str.isalnum, person.name)), person.ids["canvas_user_id"])
    elif layout == "moodle" and "moodle_id" in person.ids:
        student = student_id(person.name, person.ids["moodle_id"])
    else:
        student = next((person.ids[key] for key in keys if key in person.ids), student_id(person.name, ""))
    flag = "On the roster, but no submission was found."
    if unsure:
        flag += " One that is matched to nobody, or a group's, may be theirs."
    return Entry(student, person.name, lms_ids={**person.ids, UNSURE: "yes"} if unsure else person.ids, flags=(flag,))


def _described(person: Person) -> str:
    known_as = next((person.ids[key] for key in _NAMING_IDS if key in person.ids), "")
    return f"{person.name} ({known_as})" if person.name and known_as else person.name or known_as
