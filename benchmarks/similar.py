"""`grader similar` on made-up classes of the card game, half in each language.

Each student's program is spliced from the lines of all the references, and reworded, so that the class has code which
all, some and nobody else have. It need not compile. One in twenty hands in a renamed copy of another's.
"""

import csv
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.meter import GRADER, measure
from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of

SLUG = "high-card"
COPYING_ONE_IN = 20
_STATEMENT = {
    "java": re.compile(r"(\s{8,})([a-z][^{}\"]*;)"),
    "python": re.compile(r"(\s{8,})((?:return |[\w.]+ = |[\w.]+\()[^\"'\[{]*[\w)])"),
}
_OWN_SHARE = 0.6


def write_class(folder: Path, size: int) -> set[frozenset[str]]:
    """Gives the pairs that were copied."""
    assignment, draw, copies = load_assignment(SLUG), random.Random(0), set()
    for language, statement in _STATEMENT.items():
        designs = [one.submission.files for one in references_of(assignment, language) if one.kind != "faulty"]
        designs = ["\n".join(file.text for file in files).split("\n") for files in designs]
        found = (statement.fullmatch(line) for lines in designs for line in lines)
        pool = sorted({one[2] for one in found if one and one[2].count("(") == one[2].count(")")})
        text = ""
        for number in range(size // 2):
            if number % COPYING_ONE_IN == 1:
                text = re.sub(r"\b(card|player|hand|pack|score)\b", r"my_\1", text)
                copies.add(frozenset({f"{language}{number - 1}", f"{language}{number}"}))
            else:
                text = "\n".join(_spliced(draw.choice(designs), statement, pool, draw))
            suffix = ".java" if language == "java" else ".py"
            (folder / f"{language}{number}").mkdir(parents=True)
            (folder / f"{language}{number}" / f"Game{suffix}").write_text(text, encoding="utf-8")
    return copies


def _spliced(
    lines: Sequence[str], statement: re.Pattern[str], pool: Sequence[str], draw: random.Random
) -> Iterator[str]:
    for line in lines:
        found = statement.fullmatch(line)
        if found and found[2] in pool and draw.random() < _OWN_SHARE:
            line = found[1] + draw.choice(pool)
        line = re.sub(r"\b\d+\b", lambda _: str(draw.randrange(1, 60)), line)
        yield re.sub(r'(?<=")[A-Z][a-z]+(?= )', lambda word: f"{word[0]}{draw.randrange(500)}", line)


def similar(folder: Path, repeats: int = 1, sizes: Sequence[int] = (300, 3000)) -> Iterator[Sequence[object]]:
    yield "Students", "Lines each", "Wall, s", "CPU, s", "Peak memory, MB", "Copies on top", "Rows of pairs.csv"
    for size in sizes:
        source, out = folder / f"class{size}", folder / f"out{size}"
        copies = write_class(source, size)
        lines = sum(path.read_bytes().count(b"\n") for path in source.glob("*/*")) // size
        costs = [measure([*GRADER, "similar", source, "--out", out, "--assignment", SLUG]) for _ in range(repeats)]
        cost = sorted(costs, key=lambda one: one.wall)[repeats // 2]
        with (out / "pairs.csv").open(encoding="utf-8", newline="") as file:
            pairs = [frozenset({row["first"], row["second"]}) for row in csv.DictReader(file)]
        on_top = f"{len(copies.intersection(pairs[: len(copies)]))} of {len(copies)}"
        yield (
            f"{size:,}",
            lines,
            f"{cost.wall:.1f}",
            f"{cost.cpu:.1f}",
            f"{cost.memory_mb:.0f}",
            on_top,
            f"{len(pairs):,}",
        )
