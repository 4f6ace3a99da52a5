"""What is said about a class and about a pair: only what was counted, and never why."""

from collections import Counter
from collections.abc import Iterator

from grader.languages.registry import LANGUAGES
from grader.phrasing import counted, listed
from grader.similarity.comparison import FEWEST_FOR_RARITY, Comparison, Pair
from grader.similarity.profiles import MOST_CHARACTERS
from grader.similarity.shared_quirks import Kind

_TRACES: dict[Kind, str] = {
    "output": "rare wrong output",
    "failure": "rare failure",
    "spelling": "unusual spelling",
    "comment": "rare comment",
    "text": "rare text",
}
_TOO_SMALL = "too small to tell by likeness alone"


def percent(score: float) -> int:
    """Rounded down, so that 100 means all."""
    return int(score * 100 + 1e-6)


def title(pair: Pair) -> str:
    first, second = pair.first.work, pair.second.work
    if first.title == second.title:
        return f"{first.title} ({first.id}) and {second.title} ({second.id})"
    return f"{first.title} and {second.title}"


def shared(pair: Pair) -> list[str]:
    """Such as "2 rare comments"."""
    if pair.same_files:
        return ["the very same files"]
    counts = Counter(trace.kind for trace in pair.traces)
    return [counted(counts[kind], noun) for kind, noun in _TRACES.items() if counts[kind]]


def reason(pair: Pair) -> str:
    if pair.same_files:
        more = f", as did {pair.same_files - 2:,} more" if pair.same_files > 2 else ""
        return f"They handed in the very same files{more}."
    also = f", and they share {listed(shared(pair))}" if pair.traces else ""
    return f"Their likeness is {percent(pair.score)}%{also}."


def how_unusual(pair: Pair) -> str:
    at_least, language = pair.cohort.at_least, LANGUAGES[pair.cohort.language].title
    if at_least[0] == 1:
        return f"This is the only pair in {language}, so there is nothing to set it against."
    reach = percent(pair.score)
    typical = max(level for level, pairs in enumerate(at_least) if pairs * 2 >= at_least[0])
    who = "only this one reaches" if at_least[reach] <= 1 else f"{at_least[reach]:,} reach"
    return f"Of the {at_least[0]:,} pairs in {language}, {who} {reach}%. A typical pair has {typical}%."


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
        named = {pair.first.text for pair in comparison.standing_out if pair.same_files}
        for text, holders in Counter(profile.text for profile in cohort.profiles).most_common(3):
            if holders > cohort.few and text not in named:
                who = listed([profile.work.title for profile in cohort.profiles if profile.text == text])
                yield f"{holders:,} handed in the very same files, too many to call it rare: {who}."
        if long := [profile.work.title for profile in cohort.profiles if profile.cut_short]:
            yield f"Compared only up to the limit of {MOST_CHARACTERS:,} characters of code: {listed(long)}."
    if left_out := [work.title for work in comparison.left_out]:
        yield f"Not compared, as we found no code of their own: {listed(left_out, 10)}."
