"""The class's index.html: how it went, who needs a look, and what to teach again."""

import base64
import functools
import hashlib
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean, median
from typing import Any

from markupsafe import Markup

from grader.reports import class_groups
from grader.reports.escaping import printable
from grader.reports.similar_pairs import FOLDER as ALIKE_FOLDER
from grader.reports.similar_pairs import Alike
from grader.reports.summary import Summary
from grader.reports.templating import render
from grader.result import CheckStatus, Points, tidy

# A browser takes seconds to lay out thousands of rows. Search and sort still cover them all; a button shows the rest.
_FIRST_ROWS = 400
STATUS_WORDS = {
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


def dashboard(summaries: Iterable[Summary], *, notes: Sequence[str] = (), alike: Alike | None = None) -> str:
    """The same summaries give the same page, in whatever order they come. `notes` concern the whole class."""
    script = render("pages/dashboard.js")
    page = render(
        "pages/dashboard.html.j2",
        **overview(summaries),
        notes=notes,
        alike=alike,
        alike_page=f"{ALIKE_FOLDER}/index.html",
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return printable(page)


def overview(summaries: Iterable[Summary], looked_at: Container[str] = ()) -> dict[str, Any]:
    """All that `pages/overview.html.j2` shows, on the dashboard and on the marking desk."""
    students = sorted(summaries, key=by_name)
    max_score = max((each.max_score for each in students), default=0)
    max_total = max((each.max_total for each in students if each.max_total is not None), default=None)
    unmarked = class_groups.unmarked(students)
    # Half-marked totals would say more about the marking than about the class.
    of_totals = max_total is not None and not unmarked
    marks = [
        each.total if of_totals and each.max_total is not None else each.overridden_score
        for each in students
        if each.status != "no_submission" or each.total_is_set
    ]
    scores = [mark for mark in marks if mark is not None]
    extra = max((each.extra_points for each in students), default=0)
    most = max_total if of_totals and max_total is not None else tidy(max_score - extra)
    graded = [each for each in students if each.status == "graded"]
    concerns = class_groups.concerns([each for each in students if each.student not in looked_at])
    return {
        "title": students[0].title if students else "No submissions",
        "students": students,
        "graded": len(graded),
        "status_words": STATUS_WORDS,
        "measure": "total" if of_totals else "score",
        "scored": len(scores),
        "absent": len(students) - len(marks),
        "faults": len(marks) - len(scores),
        "any_overridden": any(each.overridden for each in students),
        "median": tidy(median(scores)) if scores else None,
        "mean": tidy(round(fmean(scores), 1)) if scores else None,
        "most": most,
        "max_score": max_score,
        "extra": extra,
        "max_total": max_total,
        "full_marks": sum(score >= most for score in scores),
        "bands": _histogram(scores, most),
        "check_rates": _check_rates(graded),
        "outcome_rates": _outcome_rates(graded),
        "needs_a_look": {member.student.student for group in concerns for member in group.members},
        "concerns": concerns,
        "concern_lists": [list(run) for _, run in groupby(concerns, lambda group: bool(group.lost))],
        "unmarked": unmarked,
        "mistakes": class_groups.mistakes(students),
        "first_rows": _FIRST_ROWS,
        "namesakes": {name for name, count in Counter(each.name for each in students).items() if name and count > 1},
        "link": _link,
    }


def by_name(student: Summary) -> tuple[str, str]:
    """A key for sorting, by which s2 comes before s10."""
    return _natural_sort_key(student.name or student.student), student.student


@functools.lru_cache(maxsize=20_000)
def _natural_sort_key(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def _link(student: Summary, anchor: str = "") -> Markup:
    """Made here, not by a macro, because a large class has tens of thousands of them."""
    name = student.name or student.student
    if not student.href:
        return Markup("<bdi>%s</bdi>") % name
    # With a leading dot, no name can turn the link into a scheme or another host.
    href = student.href if re.match(r"/?[\w.-]+(/|$)", student.href) else f"./{student.href}"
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
