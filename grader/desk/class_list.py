"""The class in order, with its queues. Every page needs them, so they are made again only after a change."""

import functools
from dataclasses import dataclass

from grader.classroom.markbook import Markbook
from grader.desk.anonymity import student_key, words_in
from grader.desk.queues import Queue, queues
from grader.marking import fields
from grader.reports.dashboard import by_name
from grader.reports.feedback import title_of
from grader.reports.summary import Summary


@dataclass
class ClassList:
    book: Markbook
    version: int
    """Read before all else: a page may show more than it claims to have seen, but never less."""
    summaries: list[Summary]

    @staticmethod
    def current(book: Markbook, earlier: "ClassList | None") -> "ClassList":
        now = ClassList(book, book.version, book.summaries())
        return earlier if earlier and earlier == now else now

    @functools.cached_property
    def by_name(self) -> dict[str, Summary]:
        return {each.student: each for each in sorted(self.summaries, key=by_name)}

    @functools.cached_property
    def by_alias(self) -> dict[str, Summary]:
        return {each.student: each for each in sorted(self.summaries, key=lambda each: student_key(each.student))}

    @functools.cached_property
    def at_key(self) -> dict[str, str]:
        return {student_key(each.student): each.student for each in self.summaries}

    @functools.cached_property
    def groups(self) -> dict[str, list[str]]:
        """The members of each, by the id of its work."""
        members: dict[str, list[str]] = {}
        for each in self.by_name.values():
            if each.group:
                members.setdefault(each.group, []).append(each.student)
        return members

    @functools.cached_property
    def items(self) -> dict[str, str]:
        """The manual items' titles, by id."""
        result = self.book.student(self.summaries[0].student).result if self.summaries else None
        return {item.id: title_of(item, result) for item in result.manual} if result else {}

    @functools.cached_property
    def titles(self) -> dict[str, str]:
        """What the desk calls the fields that are named after an item's or a check's id."""
        graded = next((each.student for each in self.summaries if each.status == "graded"), None)
        checks = self.book.student(graded).result.checks if graded else ()
        titles = {fields.override(check.id): f"Override: {check.title}" for check in checks}
        return titles | {fields.mark(item): title for item, title in self.items.items()}

    @functools.cached_property
    def by_word(self) -> dict[str, list[str]]:
        """The students who have each word in their name or id."""
        students: dict[str, list[str]] = {}
        for each in self.summaries:
            for word in words_in(f"{each.student} {each.name}"):
                students.setdefault(word, []).append(each.student)
        return students

    @functools.cached_property
    def queues(self) -> dict[str, Queue]:
        return queues(self.summaries, self.items, self._texts(fields.LOOKED), self._texts(fields.MARKER))

    def _texts(self, field: str) -> dict[str, str]:
        return {student: str(value) for student, value in self.book.decided(field).items()}
