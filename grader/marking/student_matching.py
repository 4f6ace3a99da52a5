"""Finds, in the class as it is now, the person whom an earlier decision was about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.intake.people.names import exact_key
from grader.intake.people.person import FORMERLY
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
            for key in (
                *_normalised_ids(member.ids).items(),
                ("name", exact_key(member.name)),
                ("attachment", _attachment_id(member.ids)),
            ):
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
        if student not in self.members and (attachment := _anonymous_attachment(then.ids)):
            return Found(tuple(self._by_key.get(("attachment", attachment), ())))
        found = Found((student,)) if self.members.get(student) == then else self._find_person(student, then)
        if then.group and found.students and not is_personal(field):
            # The group's work has come again under another id.
            return Found(self._groups.get(self.members[found.students[0]].group, found.students), found.doubt)
        return found

    def _find_person(self, student: str, then: Member) -> Found:
        ids, name = _normalised_ids(then.ids), exact_key(then.name)
        namesakes = self._by_key.get(("name", name), []) if name else []

        def agreement(other: str) -> list[int]:
            theirs = _normalised_ids(self.members[other].ids)
            return [1 if value == ids[key] else -1 for key, value in theirs.items() if key in ids]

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
            sure = not renamed and (best[0] == student or not (ids or _normalised_ids(now.ids)))
        who = ", ".join(dict.fromkeys(filter(None, (then.name, student, *ids.values()))))
        return Found((best[0],), "" if sure else f"Some of these marks were entered for {who}. Is that this student?")


def former_ids(member: Member) -> list[str]:
    return member.ids[FORMERLY].split("/") if FORMERLY in member.ids else []


def share_an_id(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """And differ in none."""
    ours, theirs = _normalised_ids(one), _normalised_ids(other)
    return {ours[key] == theirs[key] for key in ours.keys() & theirs.keys()} == {True}


def was_anonymous(now: Mapping[str, str], then: Mapping[str, str]) -> bool:
    """When Canvas shows the names, all that stays the same is the number of each file that was handed in."""
    return _anonymous_attachment(then) == _attachment_id(now) != ""


def _anonymous_attachment(ids: Mapping[str, str]) -> str:
    return _attachment_id(ids) if "canvas_anonymous_id" in ids else ""


def _attachment_id(ids: Mapping[str, str]) -> str:
    found = re.search(r"_(\d+)_$", ids.get("feedback_prefix", ""))
    return found[1] if found else ""


def _normalised_ids(ids: Mapping[str, str]) -> dict[str, str]:
    # A spreadsheet drops an id's leading zeros.
    return {key: ids[key].casefold().lstrip("0") for key in _PERSONS_OWN if key in ids}
