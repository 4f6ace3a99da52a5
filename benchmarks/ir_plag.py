"""python -m benchmarks.ir_plag FOLDER: the figure of docs/similarity.md, from an unpacked copy of IR-Plag."""

import csv
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.meter import GRADER


def scores_with_the_original(task: Path) -> Iterator[tuple[bool, float]]:
    """Each with whether it is a copy. The task's files are compared as one class, with no starter."""
    with tempfile.TemporaryDirectory(prefix="gradewright-bench-") as scratch:
        source, out = Path(scratch, "class"), Path(scratch, "out")
        for folder in {file.parent for file in task.rglob("*.java")}:
            shutil.copytree(folder, source / "-".join(folder.relative_to(task).parts))
        subprocess.run([*GRADER, "similar", source, "--out", out, "--all-pairs"], check=True, stdout=subprocess.DEVNULL)
        with (out / "pairs.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                if "original" in (both := {row["first"], row["second"]}):
                    yield any(name.startswith("plagiarized") for name in both), float(row["score"])


if __name__ == "__main__":
    if len(sys.argv) != 2 or not (tasks := sorted(Path(sys.argv[1]).glob("case-*"))):
        sys.exit("Give the folder of IR-Plag that holds case-01.")
    scores = [score for task in tasks for score in scores_with_the_original(task)]
    copies, others = ([score for copied, score in scores if copied == wanted] for wanted in (True, False))
    area = fmean((copy > other) + (copy == other) / 2 for copy in copies for other in others)
    print(f"{len(scores)} pairs, of which {len(copies)} copies. Area under the ROC curve: {area:.3f}")
