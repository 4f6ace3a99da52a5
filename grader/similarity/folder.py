"""The folder that a comparison is written to."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.errors import UsageError
from grader.reports.similar_pairs import PAGE, STORED, Alike, AlikePair
from grader.similarity import sentences
from grader.similarity.comparison import Comparison
from grader.similarity.matches import matched_percent
from grader.similarity.page import anchor, listed_pairs, similar_page
from grader.similarity.pairs_table import pairs_csv
from grader.storage import write_whole

PAIRS = "pairs.csv"


def refuse_unless_ours(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give --out a folder.")
    for name in () if (folder / STORED).exists() else (PAGE, PAIRS):
        if (folder / name).exists():
            raise UsageError(f"{folder / name} is in the way, and is not from a comparison. Give --out another folder.")


def write_comparison(
    comparison: Comparison, folder: Path, *, notes: Sequence[str] = (), all_pairs: bool = False, made_from: str = ""
) -> Alike:
    """What is stored is empty until the rest is written, so that a run which was stopped is done again."""
    listed = listed_pairs(comparison)
    matched = {anchor(pair): matched_percent(pair) for pair in listed}
    page = similar_page(comparison, notes, matched).encode()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / STORED).write_bytes(b"")
    draft = folder / ".draft"
    write_whole(folder / PAGE, page, draft)
    with draft.open("wb") as file:
        file.writelines(pairs_csv(comparison, all_pairs=all_pairs))
    os.replace(draft, folder / PAIRS)
    pairs = tuple(
        AlikePair(
            one.first.work.members,
            one.second.work.members,
            sentences.title(one),
            sentences.reason(one, matched[anchor(one)]),
            anchor(one),
        )
        for one in listed
    )
    alike = Alike(summary=sentences.summary(comparison), pairs=pairs, made_from=made_from)
    write_whole(folder / STORED, msgspec.json.encode(alike), draft)
    return alike
