"""Finds, in the class as it is now, the person whom an earlier decision was about."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.intake.names import spelt
from grader.intake.people import FORMERLY
from grader.marking.fields import is_personal
from grader.marking.history import Member

_PERSONS_OWN = ("username", "student_id", "id", "email", "github", "canvas_user_id", "moodle_id", "brightspace_id")


@dataclass(frozen=True)
class Found:
    students: tuple[str, ...] = ()
    doubt: str = ""


class People:
    def __init__(self, members: Mapping[str, Member]) -> None:
        self.members = members
        self._groups: dict[str, tuple[str, ...]] = {}
        self._by_key: dict[tuple[str, str], list[str]] = {}
        self._renamed: dict[str, str] = {}
        for student, member in members.items():
            self._renamed |= dict.fromkeys(former_ids(member), member.group or student)
            if member.group:
                self._groups[member.group] = (*self._groups.get(member.group, ()), student)
            for key in (*_ids(member).items(), ("name", spelt(member.name))):
                self._by_key.setdefault(key, []).append(student)

    def reached_by(self, student: str, then: Member, field: str) -> Found:
        """`then` is who the id stood for when the field was set."""
        if student not in self.members and student in self._renamed:
            student = self._renamed[student]
        work = then.group or student
        if work in self._groups and (not is_personal(field) or (work == student and student not in self.members)):
            return Found(self._groups[work])
        if then.group in self.members and not is_personal(field):
            return Found((then.group,))
        return Found((student,)) if self.members.get(student) == then else self._person(student, then)

    def _person(self, student: str, then: Member) -> Found:
        ids, name = _ids(then), spelt(then.name)
        namesakes = self._by_key.get(("name", name), []) if name else []

        def agreement(other: str) -> list[int]:
            return [1 if value == ids[key] else -1 for key, value in _ids(self.members[other]).items() if key in ids]

        fitting = {other for key in ids.items() for other in self._by_key.get(key, ()) if sum(agreement(other)) > 0}
        fitting |= {other for other in namesakes if len(namesakes) == 1 and -1 not in agreement(other)}
        fitting |= {student} & self.members.keys()
        ranks = {other: (sum(agreement(other)), other == student, other in namesakes) for other in fitting}
        best = [other for other in ranks if ranks[other] == max(ranks.values())]
        if len(best) != 1:
            return Found()
        now, votes = self.members[best[0]], agreement(best[0])
        renamed = bool(name and now.name) and best[0] not in namesakes
        if votes:
            sure = sum(votes) > 0 and not (renamed and namesakes)
        else:
            sure = not renamed and (best[0] == student or not (ids or _ids(now)))
        who = ", ".join(dict.fromkeys(filter(None, (then.name, student, *ids.values()))))
        return Found((best[0],), "" if sure else f"Some of these marks were entered for {who}. Is that this student?")


def former_ids(member: Member) -> list[str]:
    return member.ids[FORMERLY].split("/") if FORMERLY in member.ids else []


def _ids(member: Member) -> dict[str, str]:
    # A spreadsheet drops an id's leading zeros.
    return {key: member.ids[key].casefold().lstrip("0") for key in _PERSONS_OWN if key in member.ids}
