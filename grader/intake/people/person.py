"""The people that a table lists, whether it is a roster or an LMS's gradebook."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.intake.people.names import words
from grader.intake.tables.table import Row, Table


def _any_of(*lines: str) -> tuple[str, ...]:
    return tuple(heading for line in lines for heading in line.split(", "))


# Keys of `lms_ids`, which results folders store, and the headings that give them.
_ID_HEADINGS = {
    "submission": _any_of("Submission"),
    "username": _any_of(
        "Username, SIS Login ID, Login, Login ID, NetID, User, Display ID",
        "Benutzername, Anmeldename, Nom d'utilisateur, Nombre de usuario, Gebruikersnaam",
    ),
    "student_id": _any_of(
        "SIS User ID, OrgDefinedId, Student ID, ID number, Student number, Student no, SID",
        "Matrikelnummer, ID-Nummer, Numéro d'identification, Número de ID, Studentnummer, Matricola",
    ),
    "id": _any_of("ID, Identifier, User ID, Number"),
    "github": _any_of("GitHub, GitHub username, GitHub login, GitHub handle"),
    "email": _any_of("Email, Email address, E-Mail-Adresse, Adresse de courriel, Courriel, Dirección de correo"),
    "canvas_user_id": _any_of("Canvas user ID"),
}
_FULL_NAME = _any_of("Name, Full name, Student name, Vollständiger Name, Nom complet, Nom, Nombre completo, Naam")
_FIRST_NAME = _any_of("First name, Given name, Forename, First, Vorname, Prénom, Nombre, Nome, Voornaam")
_LAST_NAME = _any_of(
    "Last name, Surname, Family name, Last",
    "Nachname, Nom de famille, Apellidos, Apellido, Apellido(s), Cognome, Sobrenome, Achternaam",
)
HEADINGS = (*(name for names in _ID_HEADINGS.values() for name in names), *_FULL_NAME, *_FIRST_NAME, *_LAST_NAME)
HEADINGS += ("Student",)
GROUP_HEADINGS = _any_of(
    "Group, Group name, Team, Team name, Gruppe, Groupe, Grupo, Gruppo, Groep, Grupa, Grupp, Skupina, Ryhmä, Grup",
    "Группа, Група, グループ, 小组, 그룹",
)

FORMERLY = "formerly"
"""In `lms_ids`: the ids that this work has when it is read as a plain folder's, parted by slashes."""
HANDLE = "handle"
"""In `lms_ids`: a login or a number, where the download does not say which."""

_PARTICIPANT = re.compile(r"([^\W\d][^\d]*?)\s*(\d+)")
_BRACKETED = re.compile(r"[(（]\D+[)）]\s*$")
_CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")


@dataclass(frozen=True)
class Person:
    name: str
    ids: Mapping[str, str]
    group: str = ""


def people_in(table: Table) -> list[tuple[Row, Person]]:
    """Each row that stands for somebody. Rows such as Canvas's "Points Possible" do not."""
    columns = {key: table.column(*names) for key, names in _ID_HEADINGS.items()}
    full, first, last = table.column(*_FULL_NAME), table.column(*_FIRST_NAME), table.column(*_LAST_NAME)
    if last is None and _holds_last_names(table, full, first):
        full, last = None, full
    if full is None and last is None:
        full = table.column("Student")
    elif columns["submission"] is None:
        columns["submission"] = table.column("Student")
    if canvas := is_canvas_gradebook(table):
        columns["canvas_user_id"] = columns.pop("id")
    if moodle := is_moodle_worksheet(table):
        columns["id"] = None
        full = _worksheet_names(table) if full is None else full
    if full is None and last is None and not moodle and all(column is None for column in columns.values()):
        table.require("Name")
    group = table.column(*GROUP_HEADINGS)
    if moodle and group is None and full is not None and (grade := worksheet_grades(table)):
        # In any other language, it comes just before the grade. Without groups that is a status, which names no work.
        group = grade - 1
    people = []
    for row in table.rows:
        ids = {key: text for key, column in columns.items() if (text := row.text(column).removeprefix("#"))}
        name = row.text(full) or f"{row.text(first)} {row.text(last)}".strip()
        if moodle and (participant := _PARTICIPANT.fullmatch(row.text(0))):
            ids["moodle_id"], ids["moodle_word"] = participant[2], participant[1]
        made_up = canvas and name in _CANVAS_TEST_STUDENT and "student_id" not in ids
        if (ids or (name and not canvas)) and not made_up:
            people.append((row, Person(" ".join(name.split()), ids, row.text(group))))
    return people


def _holds_last_names(table: Table, column: int | None, first: int | None) -> bool:
    """As the column Name or Nom does, beside Vorname or Prénom."""
    if column is None or first is None:
        return False
    apart = (row.text(first) and set(words(row.text(first))).isdisjoint(words(row.text(column))) for row in table.rows)
    return sum(map(bool, apart)) * 2 > len(table.rows)


def is_canvas_gradebook(table: Table) -> bool:
    return table.column("ID") is not None and table.column("SIS Login ID", "SIS User ID") is not None


def is_moodle_worksheet(table: Table) -> bool:
    """In any language: the first column is `Participant N` throughout, and a heading ends in brackets."""
    found = [_PARTICIPANT.fullmatch(row.text(0)) for row in table.rows]
    words = {participant[1] for participant in found if participant}
    bracketed = any(_BRACKETED.search(heading) for heading in table.header.cells)
    return len(words) == 1 and all(found) and (bracketed or words == {"Participant"})


def worksheet_grades(table: Table) -> int | None:
    """The column of Moodle's grades, in any language."""
    named = (named_in_brackets(table, index) for index in reversed(range(len(table.header.cells))))
    return table.column("Grade") or next((index for index in named if index is not None), None)


def worksheet_times(table: Table) -> int | None:
    """The column "Last modified (submission)" in any language: the first in brackets that is not the grade's."""
    bracketed = (index for index, heading in enumerate(table.header.cells) if _BRACKETED.search(heading))
    return next((index for index in bracketed if named_in_brackets(table, index) is None), None)


def named_in_brackets(table: Table, index: int) -> int | None:
    """From "Zuletzt geändert (Bewertung)" to the column "Bewertung"."""
    found = re.search(r"[(（](.+)[)）]$", table.header.text(index))
    return table.column(found[1]) if found else None


def _worksheet_names(table: Table) -> int | None:
    """Names come second, except under anonymous marking, when the second column is a status that rows share."""
    if len(table.header.cells) < 2 or table.column("Status", "Grade") == 1:
        return None
    return 1 if len({row.text(1) for row in table.rows}) * 4 > len(table.rows) * 3 else None
