"""A made-up class of 100 with 15 known mistakes is really graded. The dashboard's groups must be those mistakes."""

import random
import tomllib
from contextlib import closing

import pytest

from grader.classroom.markbook import Markbook
from grader.cli.main import main
from grader.reports.dashboard import overview
from tests.support import ROOT

REFERENCES = ROOT / "reference" / "random-guess-game"
NO_SEMICOLON = "no-semicolon"
# Several share a check.
MISTAKES = (
    "prompt-misspelt",
    "prompt-with-look-alike",
    "welcome-banner",
    "hint-in-lower-case",
    "hint-without-newline",
    "ending-misspelt",
    "ending-after-every-guess",
    "swapped-hints",
    "hint-on-the-right-guess",
    "twenty-guesses-only",
    "one-to-nine",
    "zero-to-nine",
    "secret-drawn-again",
    "two-print-statements",
    NO_SEMICOLON,
)


def faults_in(language):
    faults = tomllib.loads((REFERENCES / language / "faulty.toml").read_text(encoding="utf-8"))
    if language == "java":
        every_check = [check for fault in faults.values() for check in fault["fails"]]
        faults[NO_SEMICOLON] = {"fails": every_check, "edits": [["Scanner;", "Scanner"]]}
    return {name: faults[name] for name in MISTAKES if name in faults}


def with_faults(text, faults):
    """None where one would hide the other: they fail the same check, or change the same words."""
    failing = [check for fault in faults for check in set(fault["fails"])]
    for old, new in (edit for fault in faults for edit in fault["edits"]):
        if text.count(old) != 1:
            return None
        text = text.replace(old, new)
    return text if len(failing) == len(set(failing)) else None


def write_class(folder, draw):
    """Six students make each mistake, one in Java, and many make a second one as well. Ten make none."""
    made = {}
    for number in range(100):
        first = [MISTAKES[number // 6]] if number < 90 else []
        language = "java" if number % 6 == 0 or first == [NO_SEMICOLON] else "python"
        (solution,) = (REFERENCES / language / "solution").glob("*.*")
        right, faults = solution.read_text(encoding="utf-8"), faults_in(language)
        pairs = [
            [*first, second] for second in draw.sample(list(faults), len(faults)) if first and draw.random() < 0.04
        ]
        names = next(names for names in [*pairs, first] if with_faults(right, [faults[name] for name in names]))
        student = f"sample{number:03}"
        (folder / student).mkdir(parents=True)
        text = "\n" * draw.randrange(5) + with_faults(right, [faults[name] for name in names])
        (folder / student / solution.name).write_text(text, encoding="utf-8")
        made[student] = names
    return made


@pytest.mark.full
def test_the_groups_are_the_known_mistakes(tmp_path):
    made = write_class(tmp_path / "class", random.Random(0))
    assert sum(len(names) == 2 for names in made.values()) >= 20
    assert main(["grade", "random-guess-game", str(tmp_path / "class"), "--out", str(tmp_path / "out")]) == 0
    with closing(Markbook(tmp_path / "out")) as book:
        groups = overview(book.summaries())["mistakes"]
    found = sorted(sorted(member.student.student for member in group.members) for group in groups)
    assert found == sorted([student for student, names in made.items() if name in names] for name in MISTAKES)
    assert len({group.title for group in groups}) == len(MISTAKES)
