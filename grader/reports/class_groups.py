"""Students with something in common: a reason to be looked at, or a mistake."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.grading.lost_points import COSTLY_CAUSE, is_costly
from grader.reports.summary import MistakeSummary, Summary
from grader.result import Points, tidy

_TOO_UNLIKELY_FOR_CHANCE = 0.005
_QUOTED = re.compile(r'"([^"]*)"')


@dataclass(frozen=True)
class Member:
    student: Summary
    note: str = ""
    anchor: str = ""
    """The place to open in the student's report."""


@dataclass(frozen=True)
class Group:
    title: str
    members: Sequence[Member]
    detail: str = ""
    """True of every member."""
    sample: str = ""
    """What the first member was told, where the others were told it with other values."""
    checks: Sequence[str] = ()
    lost: Points = 0
    """By a member, on average."""
    key: str = ""
    named: bool = False
    along: Sequence["Group"] = ()
    """What only ever went wrong beside this, and so is most likely the same mistake as other checks see it."""


class Concern(NamedTuple):
    rank: int
    title: str
    detail: str = ""
    note: str = ""


def concerns_of(student: Summary) -> Iterator[Concern]:
    """Why this student needs a look. A total that the instructor has set settles all but the flags."""
    for flag in dict.fromkeys(student.flags):
        yield Concern(2, flag)
    if student.total_is_set:
        return
    if student.status == "error":
        yield Concern(0, "No score, because of a fault of the grader or of a check", student.message)
    elif student.status == "no_submission":
        yield Concern(5, "Nothing to grade", student.message)
    elif student.untouched:
        yield Concern(4, "Handed in the starter, unchanged")
    if unbuilt := [mistake for mistake in student.mistakes if mistake.unbuilt]:
        files, lost = ", ".join(one.unbuilt for one in unbuilt), tidy(sum(one.lost for one in unbuilt))
        yield Concern(1, "A file does not compile", note=f"{files}, −{lost}")
    elif student.status == "build_failed" and not student.untouched and not student.overridden:
        yield Concern(1, "A file does not compile")
    for mistake in student.mistakes:
        if not mistake.unbuilt and is_costly(mistake.lost, student.max_score):
            yield Concern(3, COSTLY_CAUSE, mistake.title.partition("\n")[0], f"−{mistake.lost}")


def concerns(students: Sequence[Summary]) -> list[Group]:
    """Our own faults first: those students have no mark at all."""
    members: dict[tuple[int, str, str], list[Member]] = {}
    for student in students:
        for concern in concerns_of(student):
            members.setdefault(concern[:3], []).append(Member(student, concern.note))
    ranked = sorted(members.items(), key=lambda item: (item[0][0], -len(item[1]), item[0]))
    return [Group(title, group, detail) for (_, title, detail), group in ranked]


def unmarked(students: Sequence[Summary]) -> list[Group]:
    members: dict[str, list[Member]] = {}
    for student in students:
        for title in student.unmarked.values():
            members.setdefault(title, []).append(Member(student))
    return [Group(f"Not marked yet: {title}", group) for title, group in members.items()]


def mistakes(students: Sequence[Summary]) -> list[Group]:
    """One group for each mistake, whichever checks it costs. The commonest come first."""
    made: dict[str, list[tuple[Summary, MistakeSummary]]] = {}
    for student in students:
        for mistake in student.mistakes:
            made.setdefault(mistake.key, []).append((student, mistake))
    groups = [_mistake_group(key, cases) for key, cases in made.items()]
    return _folded(sorted(groups, key=lambda group: (-len(group.members), not group.named)), len(students))


def _folded(groups: Sequence[Group], class_size: int) -> list[Group]:
    kept: dict[str, Group] = {}
    keys_of: dict[str, list[str]] = {}
    for group in groups:
        size = len(group.members)
        shared = Counter(key for member in group.members for key in keys_of.get(member.student.student, ()))
        around = [kept[key] for key, count in shared.items() if count == size]
        host = min(around, key=lambda other: len(other.members), default=None)
        if host and _is_an_echo(group, len(host.members), class_size):
            lost = tidy(round(host.lost + group.lost * size / len(host.members), 1))
            checks = list(dict.fromkeys([*host.checks, *group.checks]))
            kept[host.key] = replace(host, along=(*host.along, group), lost=lost, checks=checks)
            continue
        kept[group.key] = group
        for member in group.members:
            keys_of.setdefault(member.student.student, []).append(group.key)
    return list(kept.values())


def _is_an_echo(group: Group, host_size: int, class_size: int) -> bool:
    """Of a group that holds all its students. A cause that a check has named needs more proof than a bare failure."""
    size = len(group.members)
    unlikely = size > 1 and (host_size / class_size) ** size < _TOO_UNLIKELY_FOR_CHANCE
    return (size == host_size and unlikely) if group.named else (size == host_size or unlikely)


def _mistake_group(key: str, cases: Sequence[tuple[Summary, MistakeSummary]]) -> Group:
    members = {
        student.student: Member(student, anchor="build-errors" if mistake.unbuilt else f"check-{mistake.checks[0]}")
        for student, mistake in cases
    }
    cause = Counter(mistake.title for _, mistake in cases).most_common(1)[0][0]
    cause = _with_numbers(cause, {mistake.example for _, mistake in cases})
    title = cause.partition("\n")[0]
    example = cases[0][1].example
    shared = all(mistake.example == example for _, mistake in cases)
    checks = Counter(
        check.title for student, mistake in cases for check in student.checks if check.id in mistake.checks
    )
    opening, _, rest = (example if shared else cause).partition("\n")
    return Group(
        title,
        list(members.values()),
        detail=(rest if title.endswith(opening) else f"{opening}\n{rest}").strip("\n"),
        sample="" if shared else example,
        checks=[name for name, _ in checks.most_common()],
        lost=tidy(round(sum(mistake.lost for _, mistake in cases) / len(members), 1)),
        key=key,
        named=cases[0][1].named,
    )


def _with_numbers(cause: str, examples: Collection[str]) -> str:
    """A cause quotes a line with # for its numbers. Where everybody was shown the same numbers, they are put back."""

    def restored(quoted: re.Match[str]) -> str:
        shape = re.escape(quoted[1]).replace(r"\#", r"-?\d*\.?\d+")
        shown = (re.search(rf"(?m)^ +expected: +({shape})$", example) for example in examples)
        first, *others = {line[1] if line else quoted[1] for line in shown}
        return quoted[0] if others else f'"{first}"'

    return _QUOTED.sub(restored, cause) if "#" in cause else cause
