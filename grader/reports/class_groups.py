"""Students with something in common: a reason to be looked at, or a mistake."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from grader.grading.losses_by_cause import COSTLY_CAUSE
from grader.reports.summary import MistakeSummary, Summary
from grader.result import Points, tidy

_TOO_UNLIKELY_FOR_CHANCE = 0.005
_FAULT, _COSTLY, _FLAG, _UNTOUCHED, _ABSENT = range(5)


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
    lost: Points = 0


def concerns_of(student: Summary) -> Iterator[Concern]:
    """Why this student needs a look. A total that the instructor has set settles all but the flags."""
    for flag in dict.fromkeys(student.flags):
        yield Concern(_FLAG, flag)
    if student.total_is_set:
        return
    if student.status == "error":
        yield Concern(_FAULT, "No score, because of a fault of the grader or of a check", student.message)
    elif student.status == "no_submission":
        yield Concern(_ABSENT, "Nothing to grade", student.message)
    elif student.untouched:
        yield Concern(_UNTOUCHED, "Handed in the starter, unchanged")
    if unbuilt := [mistake for mistake in student.mistakes if mistake.unbuilt]:
        files, lost = ", ".join(one.unbuilt for one in unbuilt), tidy(sum(one.lost for one in unbuilt))
        yield Concern(_COSTLY, "A file does not compile", note=f"{files}, −{lost}", lost=lost)
    elif student.status == "build_failed" and not student.untouched and not student.overridden:
        yield Concern(_COSTLY, "A file does not compile", lost=student.max_score)
    for mistake in student.mistakes:
        if not mistake.unbuilt and mistake.is_costly:
            yield Concern(_COSTLY, COSTLY_CAUSE, mistake.title.partition("\n")[0], f"−{mistake.lost}", mistake.lost)


def concerns(students: Sequence[Summary]) -> list[Group]:
    """Our own faults first, as those students have no mark at all. Then what costs a student most, then the flags."""
    found: dict[tuple[int, str, str], list[tuple[Points, Member]]] = {}
    for student in students:
        for concern in concerns_of(student):
            found.setdefault(concern[:3], []).append((concern.lost, Member(student, concern.note)))
    ranked = []
    for (rank, title, detail), costs in found.items():
        members = [member for _, member in sorted(costs, key=lambda cost: -cost[0])]
        if rank == _COSTLY and detail:
            title, detail = detail, ""  # The page says once, above them all, that they are costly.
        ranked.append((rank, Group(title, members, detail, lost=tidy(round(fmean(lost for lost, _ in costs), 1)))))
    ranked.sort(key=lambda one: (one[0], -one[1].lost, -len(one[1].members), one[1].title, one[1].detail))
    return [group for _, group in ranked]


def unmarked(students: Sequence[Summary]) -> list[Group]:
    members: dict[str, list[Member]] = {}
    for student in students:
        for title in student.unmarked.values():
            members.setdefault(title, []).append(Member(student))
    return [Group(f"Not marked yet: {title}", group) for title, group in members.items()]


def mistakes(students: Sequence[Summary]) -> list[Group]:
    """One group for each mistake, whichever checks it costs. The commonest come first, and of those the costliest."""
    made: dict[str, list[tuple[Summary, MistakeSummary]]] = {}
    for student in students:
        for mistake in student.mistakes:
            made.setdefault(mistake.key, []).append((student, mistake))
    groups = [_mistake_group(key, cases) for key, cases in made.items()]
    return _merge_related_groups(
        sorted(groups, key=lambda group: (-len(group.members), -group.lost, not group.named)), len(students)
    )


def _merge_related_groups(groups: Sequence[Group], class_size: int) -> list[Group]:
    kept: dict[str, Group] = {}
    keys_of: dict[str, list[str]] = {}
    for group in groups:
        size = len(group.members)
        shared = Counter(key for member in group.members for key in keys_of.get(member.student.student, ()))
        around = [kept[key] for key, count in shared.items() if count == size and _may_hold(kept[key], group)]
        host = min(around, key=lambda other: len(other.members), default=None)
        if host and _is_an_echo(group, len(host.members), class_size):
            kept[host.key] = replace(host, along=(*host.along, group))
            continue
        kept[group.key] = group
        for member in group.members:
            keys_of.setdefault(member.student.student, []).append(group.key)
    return list(kept.values())


def _may_hold(host: Group, group: Group) -> bool:
    """Nothing is folded under a cheaper mistake, and no named cause under a bare failure."""
    return host.lost >= group.lost and (host.named or not group.named)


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
    exact, *others = {mistake.exact_title for _, mistake in cases}
    cause = cause if others else exact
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
