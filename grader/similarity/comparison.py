"""Compares a class, and decides which likenesses are unusual for it."""

import contextlib
import gc
import heapq
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from grader.similarity.compared_work import HandedOut, Work
from grader.similarity.features import Starter
from grader.similarity.profiles import Profile, build_profiles
from grader.similarity.same_code import same_code_groups
from grader.similarity.scores import Scores
from grader.similarity.shared_quirks import Quirk, QuirkCounts

CLOSEST_KEPT = 10
"""For each submission. No other pair is remembered, unless all are asked for."""
FEWEST_FOR_RARITY = 5
PRECISION = 10_000
# With fewer features than this, about 40 lines, honest programs come out alike.
_SMALL = 600
# About five lines, which two may well type to the letter.
_TOO_SMALL_TO_NAME = 150
_HANDFUL = 10
_LEAST_BAR, _BAR_AMONG_FEW, _BAR_FOR_SMALL_PROGRAMS = 0.5, 0.7, 0.9
# The bar lies this far along the way from what chance gives in the class to 1.
_ABOVE_CHANCE = 0.4
_FEWEST_RARE_FEATURES = 60


@dataclass(frozen=True)
class Cohort:
    """The work in one language."""

    language: str
    profiles: Sequence[Profile]
    starter: Starter
    holders: Mapping[int, int]
    """How many have each feature that more than one has."""
    few: int
    """What no more than this many have is rare."""
    bar: float
    """The score from which a pair stands out."""
    closest: Sequence[float]
    """For each of the class, the score with the most alike other work."""
    at_least: Sequence[int]
    """How many pairs reach each whole percent."""
    scores: Sequence[Sequence[int]]
    """Where all pairs were asked for: each student's scores with the profiles after it, in 1/PRECISION."""
    same_code: Sequence[Sequence[int]]
    """For each profile, the places of all that are the same code, its own among them."""

    @cached_property
    def small(self) -> bool:
        return median(len(profile.features) for profile in self.profiles) < _SMALL

    @property
    def mostly_common(self) -> bool:
        """Most of a typical program is code that over half of the class has."""
        common = {feature for feature, holders in self.holders.items() if 2 * holders > len(self.profiles)}
        sample = self.profiles[:: 1 + len(self.profiles) // 50]
        return median(len(common.intersection(one.features)) / len(one.features) for one in sample) > 0.7


@dataclass(frozen=True)
class Pair:
    cohort: Cohort
    first: Profile
    second: Profile
    score: float
    same_files: int
    """How many handed in exactly these files, where the two did. Otherwise 0."""
    same_code: int
    """Likewise, for the same code apart from names, comments and order."""
    stands_out: bool
    traces: tuple[Quirk, ...]
    """Looked for only where the score is at least half the bar, or the pair was asked for."""
    asked_for: bool


@dataclass(frozen=True)
class Comparison:
    handed_out: HandedOut
    cohorts: tuple[Cohort, ...]
    pairs: tuple[Pair, ...]
    """The highest score first."""
    left_out: tuple[Work, ...]
    """Those with no code of their own."""

    @property
    def standing_out(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.stands_out]


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """Millions of tokens hold no cycle, and looking for one takes a fifth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting()
def compare(
    works: Iterable[Work],
    handed_out: HandedOut,
    *,
    jobs: int = 1,
    all_pairs: bool = False,
    asked_for: Collection[Collection[str]] = (),
) -> Comparison:
    """`asked_for` holds pairs of ids to keep, whatever their score."""
    found = build_profiles(works, handed_out, jobs)
    given = "\n".join([handed_out.handout, *(file.text for files in handed_out.starters.values() for file in files)])
    cohorts, pairs = [], []
    for language, starter in found.starters.items():
        profiles = [profile for profile in found.profiles if profile.language == language]
        profiles.sort(key=lambda profile: (not profile.work.members, profile.work.id))
        if not any(profile.work.members for profile in profiles):
            continue
        places = {name: at for at, one in enumerate(profiles) for name in (one.work.id, *one.work.members)}
        wanted = [sorted({places[name] for name in names if name in places}) for names in asked_for]
        asked = {(both[0], both[1]) for both in wanted if len(both) == 2}
        cohort, kept = _score_pairs(profiles, starter, asked, all_pairs)
        judge = _PairRater(cohort, given)
        cohorts.append(cohort)
        pairs += [judge.pair(a, b, score, (a, b) in asked) for (a, b), score in kept.items()]
    pairs.sort(key=lambda pair: (-pair.score, not pair.same_files, pair.first.work.id, pair.second.work.id))
    return Comparison(handed_out, tuple(cohorts), tuple(pairs), found.left_out)


def _score_pairs(
    profiles: Sequence[Profile], starter: Starter, asked: Collection[tuple[int, int]], all_pairs: bool
) -> tuple[Cohort, dict[tuple[int, int], float]]:
    """Earlier work comes last, and is not compared with itself."""
    scores, count = Scores(profiles), len(profiles)
    in_class = sum(bool(profile.work.members) for profile in profiles)
    same_code = same_code_groups([profile.signature for profile in profiles])
    kept: dict[tuple[int, int], float] = {}
    closest, by_chance, table, at_least = [], [], [], [0] * 101
    for one in range(in_class):
        row = scores.row(one)
        nearest = heapq.nlargest(CLOSEST_KEPT, range(count), key=row.__getitem__)
        # Those who copy from each other are few, so the fifth closest shows what chance gives.
        by_chance.append(row[nearest[min(4, count // 2)]])
        twins = [other for other in same_code[one] if other != one]
        for other in twins:
            row[other] = 1
        twins.sort(key=lambda other: profiles[other].text != profiles[one].text)
        nearest = list(dict.fromkeys((*twins[:CLOSEST_KEPT], *nearest)))[:CLOSEST_KEPT]
        others = [other for other in nearest if row[other] > 0] + [second for first, second in asked if first == one]
        for other in others:
            kept.setdefault((min(one, other), max(one, other)), _rounded(row[other]) / PRECISION)
        closest.append(_rounded(row[nearest[0]]) / PRECISION)
        later = sorted(row[one + 1 :])
        for percent in range(101):
            at_least[percent] += len(later) - bisect_left(later, percent / 100 - 0.5 / PRECISION)
        if all_pairs:
            table.append(array("H", map(_rounded, row[one + 1 :])))
    bar = _threshold(by_chance, count)
    few = min(max(count // 10, 2 if count < FEWEST_FOR_RARITY else 3), 8)
    language = profiles[0].language
    return Cohort(language, profiles, starter, scores.holders, few, bar, closest, at_least, table, same_code), kept


def _threshold(by_chance: Sequence[float], count: int) -> float:
    if count < FEWEST_FOR_RARITY:
        return _BAR_AMONG_FEW
    chance = sorted(by_chance)[len(by_chance) // 3]
    bar = round(max(_LEAST_BAR, chance + _ABOVE_CHANCE * (1 - chance)), 2)
    # In a handful, one ring of copies can be most of the class, and would pass for chance.
    return min(bar, _BAR_AMONG_FEW) if count < _HANDFUL else bar


def _rounded(score: float) -> int:
    return min(round(score * PRECISION), PRECISION)


class _PairRater:
    def __init__(self, cohort: Cohort, handed_out: str) -> None:
        self._cohort = cohort
        self._texts = Counter(profile.text for profile in cohort.profiles)
        self._traces = QuirkCounts([profile.writing for profile in cohort.profiles], handed_out, cohort.few)
        self._rare = {feature for feature, holders in cohort.holders.items() if holders <= cohort.few}

    def pair(self, one: int, other: int, score: float, asked_for: bool) -> Pair:
        first, second, groups = self._cohort.profiles[one], self._cohort.profiles[other], self._cohort.same_code
        same_files = self._texts[first.text] if first.text == second.text else 0
        same_code = len(groups[one]) if groups[one] is groups[other] else 0
        near = asked_for or score >= self._cohort.bar / 2
        traces = self._traces.shared(first.writing, second.writing) if near else ()
        stands_out = self._stands_out(first, second, score, same_files or same_code, traces)
        return Pair(self._cohort, first, second, score, same_files, same_code, stands_out, traces, asked_for)

    def _stands_out(self, first: Profile, second: Profile, score: float, same: int, traces: Sequence[Quirk]) -> bool:
        """`same` is how many have the files, or else the code, that both have. Otherwise 0."""
        cohort, count = self._cohort, len(self._cohort.profiles)
        size = min(len(first.features), len(second.features))
        small = cohort.small or size < _SMALL / 2
        if size < _TOO_SMALL_TO_NAME:
            return False
        if 0 < same <= (max(cohort.few, min(count // 4, 8)) if small else max(count // 2, FEWEST_FOR_RARITY - 1)):
            return True
        # A failure is in the check's words, which different mistakes can share.
        traces = [trace for trace in traces if trace.kind != "failure"]
        kinds = {trace.kind for trace in traces}
        personal = kinds & {"spelling", "comment"}
        if same and count >= _HANDFUL:
            # A crowd has this code, so the score tells nothing about these two.
            return bool(personal) and len(traces) >= 2
        if not small:
            return score >= cohort.bar or (score >= 0.7 * cohort.bar and len(kinds - {"text"}) >= 2)
        if personal and score >= cohort.bar and (len(traces) >= 2 or score >= _BAR_FOR_SMALL_PROGRAMS):
            return True
        return (
            count >= _HANDFUL
            and score >= max(cohort.bar, _BAR_FOR_SMALL_PROGRAMS)
            and len(self._rare.intersection(first.features).intersection(second.features)) >= _FEWEST_RARE_FEATURES
        )
