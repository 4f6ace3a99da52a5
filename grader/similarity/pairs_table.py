"""pairs.csv, the highest score first."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from grader.reports.spreadsheet import CellValue, write_csv
from grader.similarity import sentences
from grader.similarity.compared_work import Work
from grader.similarity.comparison import PRECISION, Comparison, Pair

_COLUMNS = ("first", "second", "score", "stands_out", "language", "shared", "first_name", "second_name")
_ROWS_AT_ONCE = 20_000


def pairs_csv(comparison: Comparison, *, all_pairs: bool) -> Iterator[bytes]:
    """In pieces, since all the pairs of a large class run to millions of rows."""
    yield write_csv([_COLUMNS])
    rows = _every_row(comparison) if all_pairs else map(_row_of, comparison.pairs)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        yield write_csv(some)


def _row_of(pair: Pair) -> list[CellValue]:
    row = _row(pair.first.work, pair.second.work, pair.score, pair.cohort.language)
    row[3], row[5] = "yes" if pair.stands_out else "no", "; ".join(sentences.describe_shared_quirks(pair))
    return row


def _row(first: Work, second: Work, score: float, language: str) -> list[CellValue]:
    return [first.id, second.id, score, "no", language, "", first.name, second.name]


def _every_row(comparison: Comparison) -> Iterator[list[CellValue]]:
    works = [(profile.work, profile.language) for cohort in comparison.cohorts for profile in cohort.profiles]
    works += [(work, "") for work in comparison.left_out]
    count, start = len(works), 0
    by_score: dict[int, array[int]] = defaultdict(lambda: array("L"))
    for cohort in comparison.cohorts:
        for first, scores in enumerate(cohort.scores, start):
            for place, score in enumerate(scores, first * count + first + 1):
                by_score[score].append(place)
        start += len(cohort.profiles)
    kept = {(pair.first.work.id, pair.second.work.id): pair for pair in comparison.pairs}
    for score in sorted(by_score, reverse=True):
        for place in by_score[score]:
            (one, language), (other, _) = works[place // count], works[place % count]
            pair = kept.get((one.id, other.id))
            yield _row_of(pair) if pair else _row(one, other, score / PRECISION, language)
    # Work in different languages, or with no code of its own, has nothing in common.
    for at, (one, language) in enumerate(works, 1):
        for other, other_language in works[at:]:
            if (not language or language != other_language) and (one.members or other.members):
                yield _row(one, other, 0.0, "")
