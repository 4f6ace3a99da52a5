"""What is said about a class and about a pair: only what was counted, and never why."""

from collections import Counter
from collections.abc import Iterator

from grader.languages.registry import LANGUAGES
from grader.phrasing import counted, listed
from grader.similarity.comparison import FEWEST_FOR_RARITY, Cohort, Comparison, Pair
from grader.similarity.profiles import MOST_CHARACTERS
from grader.similarity.shared_quirks import Kind

_TRACES: dict[Kind, str] = {
    "output": "rare wrong output",
    "failure": "rare failure",
    "spelling": "unusual spelling",
    "comment": "rare comment",
    "text": "rare text",
}
_SAME_CODE = "the same code apart from names, comments and order"
_TOO_SMALL = "too small to tell by likeness alone"


def percent(score: float) -> int:
    """Rounded down, so that 100 means all."""
    return int(score * 100 + 1e-6)


def title(pair: Pair) -> str:
    first, second = pair.first.work, pair.second.work
    if first.title == second.title:
        return f"{first.title} ({first.id}) and {second.title} ({second.id})"
    return f"{first.title} and {second.title}"


def describe_shared_quirks(pair: Pair) -> list[str]:
    """Such as "2 rare comments"."""
    if pair.same_files:
        return ["the very same files"]
    counts = Counter(trace.kind for trace in pair.traces)
    traces = [counted(counts[kind], noun) for kind, noun in _TRACES.items() if counts[kind]]
    return [_SAME_CODE, *traces] if pair.same_code else traces


def reason(pair: Pair, matched: int) -> str:
    """`matched` is the percentage of their code that matches."""
    if same := pair.same_files or pair.same_code:
        more = f", as did {same - 2:,} more" if same > 2 else ""
        return f"They handed in {describe_shared_quirks(pair)[0]}{more}."
    also = f", and they share {listed(describe_shared_quirks(pair))}" if pair.traces else ""
    return f"{matched}% of their code matches{also}."


def how_unusual(pair: Pair) -> str:
    at_least, language = pair.cohort.at_least, LANGUAGES[pair.cohort.language].title
    if at_least[0] == 1:
        return f"This is the only pair in {language}, so there is nothing to set it against."
    others = at_least[percent(pair.score)] - 1
    who = f"{others:,} more {'ranks' if others == 1 else 'rank'}" if others > 0 else "no other ranks"
    return f"Of the {at_least[0]:,} pairs in {language}, {who} as high."


def summary(comparison: Comparison) -> str:
    if not any(cohort.at_least[0] for cohort in comparison.cohorts):
        return "There are no two submissions with code of their own, in one language, to compare."
    pairs = comparison.standing_out
    found = f"{counted(len(pairs), 'pair')} {'is' if len(pairs) == 1 else 'are'}" if pairs else "No pair is"
    if all(cohort.small for cohort in comparison.cohorts):
        return f"{found} unusually alike. This assignment is {_TOO_SMALL}, so only what is truly rare is named."
    return f"{found} unusually alike for this class."


def cautions(comparison: Comparison) -> Iterator[str]:
    """What limits the comparison."""
    if not comparison.handed_out.starters:
        yield "The starter is not known, so it counts for little only where most have it. Give --assignment."
    for cohort in comparison.cohorts:
        language, count = LANGUAGES[cohort.language].title, len(cohort.profiles)
        if 1 < count < FEWEST_FOR_RARITY:
            yield f"With only {count} submissions in {language}, there is no telling what is rare."
        if cohort.small and not all(other.small for other in comparison.cohorts):
            yield f"The programs in {language} are {_TOO_SMALL}, so only what is truly rare is named."
        if count >= FEWEST_FOR_RARITY and not cohort.small and cohort.mostly_common:
            yield (
                f"Over half of the submissions in {language} have most of their code in common, so it counts for "
                "little. If you did not hand that code out, look at the closest pairs."
            )
        yield from _describe_same_code_sets(cohort, comparison)
        if long := [profile.work.title for profile in cohort.profiles if profile.cut_short]:
            yield f"Compared only up to the limit of {MOST_CHARACTERS:,} characters of code: {listed(long)}."
    if left_out := [work.title for work in comparison.left_out]:
        yield f"Not compared, as we found no code of their own: {listed(left_out, 10)}."


def _describe_same_code_sets(cohort: Cohort, comparison: Comparison) -> Iterator[str]:
    """The largest sets with the same code, unless all of them are named in pairs."""
    named = {one.work.id for pair in comparison.standing_out if pair.same_code for one in (pair.first, pair.second)}
    for group in sorted({group[0]: group for group in cohort.same_code}.values(), key=len, reverse=True)[:3]:
        crowd = [cohort.profiles[place] for place in group]
        if len(crowd) > cohort.few and not named >= {one.work.id for one in crowd}:
            what = _SAME_CODE if len({one.text for one in crowd}) > 1 else "the very same files"
            who = listed([one.work.title for one in crowd])
            yield f"{len(crowd):,} handed in {what}, too many to call it rare: {who}."
