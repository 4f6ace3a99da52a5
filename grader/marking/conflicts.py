"""Finds decisions that were made without knowing of each other, and the questions that wait for somebody to choose."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.errors import UsageError
from grader.marking import fields
from grader.marking.applying import column_values
from grader.marking.decisions import Decisions, Entry
from grader.marking.fields import LineComment, Question, Rubric, Value
from grader.marking.history import CLASS, Conflict, Edit, Member

_NEVER_CLASH = (fields.CONFIRMED, fields.LOOKED)


@dataclass(frozen=True)
class OpenQuestion:
    """A change that was held back, because it conflicts with what counts now."""

    entry: Entry
    question: Question
    subjects: Mapping[str, str]
    """What to call each of the question's fields."""
    current: Mapping[str, Value]
    """What the columns that it would change hold now."""
    against: Entry | None
    """The latest change that it conflicts with."""

    @property
    def number(self) -> int:
        return self.entry.number

    @property
    def student(self) -> str:
        return self.entry.student

    def held_back(self, titles: Mapping[str, str]) -> str:
        actions = (
            fields.describe_edit(field, value, titles.get(field, self.subjects[field]))
            for field, value in self.question.values.items()
        )
        return f"{self.question.by} {' and '.join(actions)}."

    def in_force(self, titles: Mapping[str, str]) -> str:
        now = [
            f'"{titles.get(field, field)}" is now {fields.quoted(field, value)}.'
            for field, value in self.current.items()
            if not self.against or (field, value) != (self.against.field, self.against.after)
        ]
        return " ".join([self.against.sentence(titles), *now] if self.against else now)

    def __str__(self) -> str:
        return f"Question {self.number}, for {self.student}. Not applied: {self.held_back({})} But {self.in_force({})}"


def open_questions(decisions: Decisions, rubric: Rubric, students: Iterable[str]) -> list[OpenQuestion]:
    """Oldest first, and once for a group."""
    found: dict[tuple[int, str], OpenQuestion] = {}
    for student in students:
        for entry, question in decisions.questions(student):
            edits = [Edit(student, field, value) for field, value in question.values.items()]
            topics = dict.fromkeys(topic for edit in edits for topic in _affected_fields(decisions, edit))
            columns = column_values(decisions.decided(student), rubric)
            earlier = (change for topic in topics for change in decisions.changes_to(student, topic))
            one = OpenQuestion(
                entry,
                question,
                {edit.field: decisions.subject(edit) for edit in edits},
                {topic: columns.get(topic) for topic in topics if fields.is_column(topic, rubric)},
                max(earlier, key=lambda change: change.number, default=None),
            )
            found.setdefault((entry.number, entry.field), one)
    return [found[key] for key in sorted(found)]


def question_notes(questions: Sequence[OpenQuestion], folder: object) -> list[str]:
    """For the terminal."""
    remedy = (
        f"Nothing is exported until you choose, on the desk or with `grader history {folder} --use N` "
        "(apply it after all) or `--keep N` (keep what counts now)."
    )
    return [*map(str, questions), remedy] if questions else []


def conflicting_entries(decisions: Decisions, edits: Iterable[Edit], by: str, seen: int) -> list[Entry]:
    """The changes since `seen` that these edits were made without: of the same field, or by others of the same item."""
    found = {}
    for edit in edits:
        for topic in _affected_fields(decisions, edit) if edit.field not in _NEVER_CLASH else ():
            for entry in decisions.changes_to(edit.student, topic, seen):
                if entry.by != by or entry.field == edit.field:
                    found[edit.student, topic] = entry
    return list({id(entry): entry for entry in found.values()}.values())


def edits_closing_questions(decisions: Decisions, edits: Sequence[Edit], by: str) -> list[Edit]:
    """The edits that close a marker's own questions about fields which they have now decided again."""
    decided = {(edit.student, edit.field) for edit in edits}
    return [
        Edit(student, entry.field, None)
        for student in dict.fromkeys(edit.student for edit in edits)
        for entry, question in decisions.questions(student)
        if question.by == by and decided >= {(student, field) for field in question.values}
    ]


def undo_edits(decisions: Decisions, number: int, by: str) -> tuple[list[Edit], dict[str, Member]]:
    """The edits that put back what a change replaced, and who they are about."""
    if not 1 <= number <= decisions.version:
        raise UsageError(f"There is no change {number}. `grader history` lists those that there are.")
    change = decisions.history.changes[number - 1]
    edits, later = [], []
    for edit in change.edits:
        student = decisions.reached(change, edit)[0][0]
        entries = [entry for entry in decisions.entries(student) if entry.field == edit.field]
        earlier = next((entry.edit for entry in reversed(entries) if entry.number < number), Edit("", "", None))
        edits.append(Edit(edit.student, edit.field, earlier.value, earlier.work, earlier.deductions_as_of))
        if entries[-1].after != edit.value:
            later.append(entries[-1])
        for topic in _affected_fields(decisions, Edit(student, edit.field, earlier.value))[1:] or [edit.field]:
            if decisions.state(student, topic, number) != decisions.state(student, topic):
                later += [entry for entry in decisions.changes_to(student, topic, number) if entry.by != by][-1:]
    if later:
        raise Conflict(list({id(entry): entry for entry in later}.values()))
    return edits, change.people


def _affected_fields(decisions: Decisions, edit: Edit) -> list[str]:
    """The edit's own field, and the mark of each rubric item that it changes through a deduction."""
    keys: set[str | None] = set()
    if edit.student != CLASS and edit.field.startswith(fields.DEDUCTION):
        keys = {edit.field.removeprefix(fields.DEDUCTION)}
    elif edit.field.startswith(fields.LINE):
        comments = edit.value, decisions.values(edit.student).get(edit.field)
        new, old = (comment.deduction if isinstance(comment, LineComment) else None for comment in comments)
        keys = {new} ^ {old}
    items = (one.item for key, one in decisions.deductions().items() if key in keys and one.item) if keys else ()
    return [edit.field, *map(fields.mark, items)]
