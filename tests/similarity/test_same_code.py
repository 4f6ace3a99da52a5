"""The same code apart from names, comments and order counts as the very same files do."""

import re
import shutil
from pathlib import Path

import pytest

from grader.reports.similar_pairs import read_alike
from grader.similarity import sentences
from grader.similarity.compared_work import HandedOut
from grader.similarity.comparison import compare
from grader.similarity.folder import write_comparison
from grader.similarity.matches import matched_percent, side_by_side
from tests.classroom.course import Course
from tests.similarity.classes import ids, pair_of, rows, work

# Each student has all of these methods but one, so every part of every program is common.
METHODS = [
    "int size() { int n = 0; for (int x : items) { if (x > 0) n++; } return n + items.size(); }",
    "int top() { int best = 1; for (int i = 0; i < 9; i++) best = Math.max(best, items.get(i)); return best; }",
    'String show() { String text = "["; for (int x : items) text += x + ", "; return text.trim() + "]"; }',
    "void fill(int n) { while (n-- > 2) { items.add(n * n % 7); } limit = n; changed = true; }",
    "boolean has(int y) { for (int x : items) { if (x == y || -x == y) return true; } return false; }",
    'double mean() { if (items.isEmpty()) throw new IllegalStateException("Empty"); return 1.0 * limit / 3; }',
    "void clear() { try { items.clear(); } finally { limit = 4; changed = !changed; } }",
]
FIELDS = ["List<Integer> items = new ArrayList<>();", "int limit = 5;", "boolean changed;"]
RENAMED = {"int size": "int count", "items": "numbers", "best": "most", "Bag": "Sack", "fill": "load"}


def java(members):
    return "class Bag {\n" + "\n".join(members) + "\n}\n"


def reworded(members):
    text = java(f"// My own\n{member}" for member in members[::-1])
    text = text.replace("limit = n; changed = true;", "changed = true; limit = n;")
    return re.sub("|".join(RENAMED), lambda name: RENAMED[name[0]], text)


ORIGINAL = FIELDS + METHODS[:-1]
CLASS = [work(f"s{at}", {"Bag.java": java(FIELDS + METHODS[:at] + METHODS[at + 1 :])}) for at in range(len(METHODS))]


@pytest.mark.parametrize(
    ("text", "words"),
    [(java(ORIGINAL), "the very same files"), (reworded(ORIGINAL), "the same code apart from names")],
)
def test_a_copy_made_of_common_parts_is_named_at_100(text, words, tmp_path):
    comparison = compare([*CLASS, work("copy", {"Mine.java": text})], HandedOut())
    (pair,) = comparison.standing_out
    assert (ids(pair), pair.score) == ({"s6", "copy"}, 1)
    assert words in write_comparison(comparison, tmp_path).pairs[0].reason
    assert "100% matches" in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert len(side_by_side(pair).matches) == len(METHODS)


@pytest.mark.parametrize(("old", "new"), [("Math.max", "Math.min"), ("x > 0", "x >= 0"), ('"Empty"', '"None"')])
def test_other_code_is_not_called_the_same_and_its_figure_is_what_the_view_marks(old, new):
    comparison = compare([*CLASS, work("near", {"Bag.java": reworded(ORIGINAL).replace(old, new)})], HandedOut())
    pair = pair_of(comparison, "s6", "near")
    covered = side_by_side(pair).covered
    assert not pair.same_code
    assert 100 * pair.score < min(covered) <= matched_percent(pair) <= max(covered)


def test_a_crowd_with_the_same_code_is_said_once_but_two_with_the_same_files_are_named():
    crowd = [work(f"c{n:02}", {"Bag.java": java(ORIGINAL).replace("best", f"b{min(n, 18)}")}) for n in range(20)]
    comparison = compare([*CLASS, *crowd], HandedOut())
    assert [ids(pair) for pair in comparison.standing_out] == [{"c18", "c19"}]
    assert any(note.startswith("21 handed in the same code") for note in sentences.cautions(comparison))


def functions(name):
    return "".join(f"def {name}_{n}(xs):\n    assert len(xs) * {n} != '{name} {n}'.count('a')\n" for n in range(30))


@pytest.mark.parametrize("handed_out", [True, False], ids=["the course's data", "what no check builds"])
def test_the_courses_own_code_and_code_that_is_not_built_count_for_nothing(tmp_path, handed_out):
    course = Course(tmp_path)
    own = {"ada": "print(int(input()) * 2)\n", "bo": "n = int(input())\nwhile n:\n    print(n + n)\n    break\n"}
    course.hand_in(**own)
    for student in ("ada", "bo"):
        (course.source / student / "extra.py").write_text(f"# Run by {student}\n{functions('test')}")
    if handed_out:
        (course.assignment / "data").mkdir()
        (course.assignment / "data" / "extra.py").write_text(functions("test"))
        course.command("similar", course.source, "--assignment", course.assignment, "--out", course.out / "similar")
    else:
        course.grade("--jobs", 1)
    assert read_alike(course.out / "similar").pairs == ()
    (alone,) = compare([work(student, {"main.py": text}) for student, text in own.items()], HandedOut()).pairs
    assert float(rows(course.out / "similar")[0]["score"]) <= alone.score < 0.6


def test_the_courses_own_tests_count_for_nothing_though_they_were_edited(tmp_path):
    assignment = Path(__file__).parents[1] / "released/0.2.0/suites/pytest"
    course = Course(tmp_path)
    for student in ("ada", "bo"):
        for path in shutil.copytree(assignment / "tests", course.source / student).rglob("*.py"):
            path.write_text(f"# Run by {student}\n{path.read_text()}")
    said = course.command("similar", course.source, "--assignment", assignment, "--out", course.out).out
    assert "no code of their own: ada and bo" in said
