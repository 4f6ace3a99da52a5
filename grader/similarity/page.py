"""The one page: the class's distribution, the clusters, and each pair side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from grader.languages.registry import LANGUAGES
from grader.phrasing import counted
from grader.reports.escaping import printable
from grader.reports.templating import render
from grader.similarity import sentences
from grader.similarity.clusters import clusters
from grader.similarity.comparison import Cohort, Comparison, Pair
from grader.similarity.matches import matched_percent, side_by_side
from grader.storage import digest

MOST_LISTED, MOST_SIDE_BY_SIDE = 500, 60
_NEXT_CLOSEST = 5
_BAND = 5


@dataclass(frozen=True)
class _Band:
    low: int
    submissions: int
    standing_out: int


@dataclass(frozen=True)
class _Distribution:
    cohort: Cohort
    language: str
    bands: Sequence[_Band]
    typical: int


def anchor(pair: Pair) -> str:
    return f"pair-{digest(pair.first.work.id, pair.second.work.id)[:12]}"


def listed_pairs(comparison: Comparison) -> list[Pair]:
    """Those that stand out. If they are too many, first those without which a student would not be named."""
    pairs = comparison.standing_out
    links = {id(pair) for cluster in clusters(pairs) for pair in cluster.links}
    chosen = {id(pair) for pair in sorted(pairs, key=lambda pair: id(pair) not in links)[:MOST_LISTED]}
    return [pair for pair in pairs if id(pair) in chosen]


def similar_page(comparison: Comparison, notes: Sequence[str], matched: Mapping[str, int]) -> str:
    """`matched` has the `matched_percent` of each listed pair, by its anchor."""
    listed, groups = listed_pairs(comparison), clusters(comparison.standing_out)
    links = {id(pair) for cluster in groups for pair in cluster.links}
    chosen = {id(pair) for pair in sorted(listed, key=lambda pair: id(pair) not in links)[:MOST_SIDE_BY_SIDE]}
    asked_for = [pair for pair in comparison.pairs if pair.asked_for]
    shown = [pair for pair in listed if id(pair) in chosen and not pair.asked_for]
    # Where programs are small, the closest honest pairs are very close, and naming them would mislead.
    others = (pair for pair in comparison.pairs if not (pair.stands_out or pair.asked_for or pair.cohort.small))
    next_closest = [pair for pair, _ in zip(others, range(_NEXT_CLOSEST), strict=False)]
    page = render(
        "pages/similar.html.j2",
        title=comparison.handed_out.title,
        summary=sentences.summary(comparison),
        notes=[*notes, *sentences.cautions(comparison)],
        distributions=[_distribution(cohort, comparison) for cohort in comparison.cohorts if cohort.at_least[0]],
        earlier=sum(not profile.work.members for cohort in comparison.cohorts for profile in cohort.profiles),
        clusters=[cluster for cluster in groups if len(cluster.works) > 2],
        listed=listed,
        anchors={anchor(pair) for pair in listed},
        unlisted=len(comparison.standing_out) - len(listed),
        shown=shown,
        with_code={anchor(pair) for pair in asked_for + shown},
        asked_for=asked_for,
        next_closest=next_closest,
        side_by_side=side_by_side,
        matched={anchor(pair): matched_percent(pair) for pair in asked_for + next_closest} | dict(matched),
        anchor=anchor,
        counted=counted,
        say=sentences,
    )
    return printable(page)


def _distribution(cohort: Cohort, comparison: Comparison) -> _Distribution:
    named = {profile.work.id for pair in comparison.standing_out for profile in (pair.first, pair.second)}
    counts = Counter(
        (min(sentences.percent(score), 99) // _BAND * _BAND, profile.work.id in named)
        for score, profile in zip(cohort.closest, cohort.profiles, strict=False)
    )
    bands = [_Band(low, counts[low, False] + counts[low, True], counts[low, True]) for low in range(0, 100, _BAND)]
    return _Distribution(cohort, LANGUAGES[cohort.language].title, bands, sentences.percent(median(cohort.closest)))
