"""A group's work is compared once, however many of its members handed it in, so its members are never paired."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from grader.intake.people.matching import pair
from grader.intake.people.person import Person
from grader.intake.submission import SourceFile
from grader.phrasing import listed
from grader.similarity.compared_work import Work


class Enrolled(Protocol):
    """A student of a download or of a results folder."""

    @property
    def student(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def lms_ids(self) -> Mapping[str, str]: ...
    @property
    def group(self) -> str:
        """The id of the work that this student shares with others, or none."""


_Student = TypeVar("_Student", bound=Enrolled)


def one_work_a_group(
    students: Sequence[_Student], groups: Sequence[Person], read: Callable[[_Student], Work]
) -> Iterator[Work]:
    """Each under the id of its first member."""
    for members in _group_members(students, groups):
        handing_in: dict[str, _Student] = {}
        for member in members:
            handing_in.setdefault(member.group or member.student, member)
        works = [read(member) for member in handing_in.values()]
        names = [member.name or member.student for member in members]
        yield Work(
            members[0].student,
            _files_of(works),
            f"the group ({listed(names, 3)})" if members[1:] else members[0].name,
            tuple(member.student for member in members),
            tuple(check for work in works for check in work.checks),
        )


def _group_members(students: Sequence[_Student], groups: Sequence[Person]) -> list[list[_Student]]:
    people = [Person(one.name, {"submission": one.student, **one.lms_ids}) for one in students]
    found = [(groups[member].group, students[place]) for member, place in pair(groups, people).pairs.items()]
    group_of_work = {one.group or one.student: group for group, one in found}
    together: dict[tuple[str, str], list[_Student]] = {}
    for one in students:
        work = one.group or one.student
        together.setdefault((group_of_work[work], "") if work in group_of_work else ("", work), []).append(one)
    return list(together.values())


def _files_of(works: Sequence[Work]) -> tuple[SourceFile, ...]:
    """A file that differs from the first member's is named after whoever handed it in."""
    files = list(works[0].files)
    for work in works[1:]:
        texts = {file.text for file in files}
        files += [replace(file, path=f"{work.id}/{file.path}") for file in work.files if file.text not in texts]
    return tuple(files)
