"""The orders in which a marker can go through the class."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from grader.reports.class_groups import concerns_of
from grader.reports.summary import Summary
from grader.storage import digest

EVERYONE, UNMARKED, NEEDS_A_LOOK = "all", "unmarked", "look"
ITEM, SHARE, MISTAKE = "item:", "share:", "mistake:"


@dataclass(frozen=True)
class Queue:
    id: str
    title: str
    members: Collection[str]
    waiting: Collection[str]
    """Those with something left to do."""

    @property
    def item(self) -> str | None:
        """The one manual item that this queue is about."""
        return self.id.removeprefix(ITEM) if self.id.startswith(ITEM) else None


def concern_keys(student: Summary) -> list[str]:
    """What "looked at" stores, so that a new concern or another score asks for a new look."""
    return [digest(concern.title, concern.detail, student.score)[:8] for concern in concerns_of(student)]


def needs_a_look(student: Summary, looked: str) -> bool:
    if not looked:
        return any(concerns_of(student))
    return any(key not in looked for key in concern_keys(student))


def queues(
    students: Sequence[Summary], items: Mapping[str, str], looked: Mapping[str, str], shares: Mapping[str, str]
) -> dict[str, Queue]:
    """`items` are the manual items' titles by id, and `shares` says whose each student is."""
    everyone = {each.student for each in students}
    handed_in = {each.student for each in students if each.status != "no_submission" or each.written}
    unmarked = {each.student for each in students if each.unmarked}
    flagged = {each.student for each in students if needs_a_look(each, looked.get(each.student, ""))}
    found = [
        Queue(EVERYONE, "Everyone", everyone, unmarked or flagged),
        Queue(NEEDS_A_LOOK, "Needs a look", flagged | (everyone & looked.keys()), flagged),
    ]
    if items:
        found.insert(1, Queue(UNMARKED, "Unmarked", handed_in, unmarked))
    for item, title in items.items():
        waiting = {each.student for each in students if item in each.empty_items}
        found.append(Queue(ITEM + item, title, handed_in, waiting))
    for marker in sorted(set(shares.values())):
        share = {student for student in everyone if shares.get(student) == marker}
        found.append(Queue(SHARE + marker, f"{marker}’s share", share, share & (unmarked | flagged)))
    return {queue.id: queue for queue in found}


def mistake_queue(students: Sequence[Summary], key: str) -> Queue:
    members = {each.student for each in students if any(mistake.key == key for mistake in each.mistakes)}
    return Queue(MISTAKE + key, "The same mistake", members, members)


def next_student(order: Sequence[str], student: str | None, wanted: Collection[str], step: int = 1) -> str | None:
    """The next of `wanted` in the class's order, going round at the end. Never `student` themselves."""
    order = order[::step]
    start = order.index(student) + 1 if student is not None and student in order else 0
    return next((one for one in (*order[start:], *order[:start]) if one in wanted and one != student), None)
