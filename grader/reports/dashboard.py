"""The class's index.html: how it went, who needs a look, and what to teach again."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from markupsafe import Markup

from grader.reports import feedback
from grader.reports.plain_text import printable
from grader.reports.summary import Summary
from grader.reports.templating import render
from grader.result import CheckStatus, Points, tidy

# A browser takes seconds to lay out thousands of rows. Search and sort still cover them all; a button shows the rest.
_FIRST_ROWS = 400
_STATUS_WORDS = {
    "graded": "Graded",
    "build_failed": "Does not build",
    "no_submission": "Nothing to grade",
    "error": "Grader fault",
}


@dataclass(frozen=True)
class _Band:
    low: Points
    high: Points
    students: int


@dataclass(frozen=True)
class _Rate:
    title: str
    percent: int
    detail: str


@dataclass(frozen=True)
class _Group:
    """Students with one thing in common. The example is the first student's."""

    title: str
    students: Sequence[Summary]
    example: str = ""
    anchor: str = ""
    also: Sequence[str] = ()


def dashboard(summaries: Iterable[Summary], *, notes: Sequence[str] = ()) -> str:
    """The same summaries give the same page, in whatever order they come. `notes` concern the whole class."""
    students = sorted(summaries, key=lambda each: (_natural(each.name or each.student), each.student))
    scores = [each.score for each in students if each.score is not None and each.status != "no_submission"]
    max_score = max((each.max_score for each in students), default=0)
    graded = [each for each in students if each.status == "graded"]
    script = render("pages/dashboard.js")
    page = render(
        "pages/dashboard.html.j2",
        title=students[0].title if students else "No submissions",
        students=students,
        statuses=Counter(each.status for each in students),
        status_words=_STATUS_WORDS,
        scored=len(scores),
        median=tidy(median(scores)) if scores else None,
        mean=tidy(round(fmean(scores), 1)) if scores else None,
        max_score=max_score,
        full_marks=sum(score >= max_score for score in scores),
        bands=_histogram(scores, max_score),
        check_rates=_check_rates(graded),
        outcome_rates=_outcome_rates(graded),
        needs_a_look=sum(each.status != "graded" or bool(each.flags) for each in students),
        concerns=_concerns(students),
        mistakes=_mistakes(students),
        has_totals=any(each.max_total is not None for each in students),
        first_rows=_FIRST_ROWS,
        notes=notes,
        namesakes={name for name, count in Counter(each.name for each in students).items() if name and count > 1},
        link=_link,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        feedback=feedback,
    )
    return printable(page)


def _natural(name: str) -> list[str]:
    """So that s2 comes before s10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]


def _link(student: Summary, anchor: str = "") -> Markup:
    """Made here, not by a macro, because a large class has tens of thousands of them."""
    name = student.name or student.student
    if not student.href:
        return Markup("<bdi>%s</bdi>") % name
    # With a leading dot, no name can turn the link into a scheme or another host.
    href = student.href if re.match(r"[\w.-]+(/|$)", student.href) else f"./{student.href}"
    return Markup('<a href="%s" dir="auto">%s</a>') % (f"{href}#{anchor}" if anchor else href, name)


def _histogram(scores: Sequence[Points], max_score: Points) -> list[_Band]:
    """Ten equal bands, and one for full marks."""
    if not scores or max_score <= 0:
        return []
    counts = Counter(min(max(int(round(10 * score / max_score, 9)), 0), 10) for score in scores)
    edges = [tidy(max_score * min(band, 10) / 10) for band in range(12)]
    return [_Band(edges[band], edges[band + 1], counts[band]) for band in range(11)]


def _percent(part: float, whole: float) -> int:
    """Rounded, but 0 and 100 mean none and all."""
    return 0 if part <= 0 else 100 if part >= whole else min(max(round(100 * part / whole), 1), 99)


def _check_rates(graded: Sequence[Summary]) -> list[_Rate]:
    counts: dict[tuple[str, str], Counter[CheckStatus]] = {}
    for check in (check for student in graded for check in student.checks):
        if (check.id, check.title) not in counts:
            counts[check.id, check.title] = Counter()
        counts[check.id, check.title][check.status] += 1
    rates = []
    for (_, title), count in counts.items():
        detail = ", ".join(f"{count[s]:,} {s}" for s in ("passed", "partial", "failed", "blocked") if count[s])
        rates.append(_Rate(title, _percent(count["passed"], count.total()), detail))
    return rates


def _outcome_rates(graded: Sequence[Summary]) -> list[_Rate]:
    marks: dict[tuple[str, str], list[tuple[Points, Points]]] = {}
    for outcome in (outcome for student in graded for outcome in student.outcomes if outcome.max_points):
        marks.setdefault((outcome.id, outcome.description), []).append((outcome.points, outcome.max_points))
    rates = []
    for (_, description), pairs in marks.items():
        met = sum(points >= most for points, most in pairs)
        earned = _percent(sum(points for points, _ in pairs), sum(most for _, most in pairs))
        detail = f"{met:,} of {len(pairs):,} met it in full; {earned}% of its points were earned"
        rates.append(_Rate(description, _percent(met, len(pairs)), detail))
    return rates


def _concerns(students: Sequence[Summary]) -> list[_Group]:
    """Our own faults first: those students have no mark at all."""
    groups: dict[tuple[int, str, str], list[Summary]] = {}
    for student in students:
        keys = [(1, flag, "") for flag in dict.fromkeys(student.flags)]
        if student.status == "error":
            keys.append((0, "No score, because of a fault of the grader or of a check", student.message))
        elif student.status == "build_failed":
            keys.append((2, "Does not build", ""))
        elif student.status == "no_submission":
            keys.append((3, "Nothing to grade", student.message))
        for key in keys:
            groups.setdefault(key, []).append(student)
    ranked = sorted(groups.items(), key=lambda item: (item[0][0], -len(item[1]), item[0]))
    return [_Group(title, members, example) for (_, title, example), members in ranked]


def _mistakes(students: Sequence[Summary]) -> list[_Group]:
    """The commonest first. A mistake that costs the same students several checks is listed once."""
    members: dict[tuple[str, str], list[Summary]] = {}
    firsts: dict[tuple[str, str], tuple[str, str, str]] = {}
    for student in students:
        made = [
            (c.id, c.mistake, c.title, c.example) for c in student.checks if c.mistake and student.status == "graded"
        ]
        if student.build_mistake:
            made.append(("", student.build_mistake, "Does not build", student.build_example))
        for check_id, mistake, title, example in made:
            members.setdefault((check_id, mistake), []).append(student)
            firsts.setdefault((check_id, mistake), (title, example, f"check-{check_id}" if check_id else ""))
    alike: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    for key, group in members.items():
        alike.setdefault((key[1], *(student.student for student in group)), []).append(key)
    groups = []
    for key, *others in alike.values():
        title, example, anchor = firsts[key]
        groups.append(_Group(title, members[key], example, anchor, [firsts[other][0] for other in others]))
    return sorted(groups, key=lambda group: -len(group.students))
