"""The groups file: who works with whom."""

import re
from dataclasses import replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.people.person import GROUP_HEADINGS, HEADINGS, Person, people_in
from grader.intake.people.roster import Roster
from grader.intake.tables.table import Row, Table, heading_key, read_table

_MEMBERS = re.compile(r"(group|team)?(members?|partners?)\d*|students|logins|usernames|(student|name|login|email)\d+")


def read_groups(path: Path, encoding: str | None = None) -> Roster:
    """A row for each student, with a Group column; or a row for each group, with its members."""
    table = read_table(path, (*HEADINGS, *GROUP_HEADINGS, "Member", "Members", "Member 1"), encoding)
    table = _with_group_column(table)
    wide = [index for index, heading in enumerate(table.header.cells) if _MEMBERS.fullmatch(heading_key(heading))]
    if len(wide) < 2 and not any(heading_key(table.header.cells[index]).endswith("s") for index in wide):
        table.require(*GROUP_HEADINGS)
    seen: dict[object, tuple[Row, Person]] = {}
    for row, person in _by_group(table, wide) if wide else people_in(table):
        if not (person := replace(person, group=" ".join(person.group.split()))).group:
            continue
        if not person.ids:
            # A column headed Student or Name may well hold logins.
            person = replace(person, name="", ids={"submission": person.name})
        first, same = seen.setdefault((person.name, *map(str.casefold, person.ids.values())), (row, person))
        if same.group != person.group:
            who = person.name or next(iter(person.ids.values()))
            raise table.error(row, f"{who} is also in {same.group}, in row {first.number}. Keep one, or use their ids.")
    if not seen:
        raise UsageError(f"{path} lists no groups. It needs the columns `group` and `student`, and a row for each.")
    # Team 1 and team 1 are one group.
    names = {person.group.casefold(): person.group for _, person in reversed(seen.values())}
    return Roster(
        tuple(replace(person, group=names[person.group.casefold()]) for _, person in seen.values()), table.guess
    )


def _with_group_column(table: Table) -> Table:
    """An LMS may head it after the set of groups, as in "Project Groups"."""
    keys = [heading_key(heading) for heading in table.header.cells]
    named = [key for key in keys if re.search("group|team", key) and not _MEMBERS.fullmatch(key)]
    if len(named) != 1 or table.column(*GROUP_HEADINGS) is not None:
        return table
    cells = tuple("Group" if key in named else cell for key, cell in zip(keys, table.header.cells, strict=True))
    return replace(table, header=Row(table.header.number, cells))


def _by_group(table: Table, columns: list[int]) -> list[tuple[Row, Person]]:
    group = table.column(*GROUP_HEADINGS)
    several = len(columns) == 1 and heading_key(table.header.cells[columns[0]]).endswith("s")
    members = []
    for row in table.rows:
        cells = [row.text(index) for index in columns]
        if several:
            # Names hold spaces, and perhaps commas, so those part only what nothing else parts.
            cells = next((cells[0].split(mark) for mark in ";\n|," if mark in cells[0]), cells)
        name = f"row {row.number}" if group is None else row.text(group)
        members += [(row, Person(cell.strip(), {}, name)) for cell in cells if cell.strip()]
    return members
