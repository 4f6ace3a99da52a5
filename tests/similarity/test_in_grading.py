"""The comparison as the last step of `grader grade`."""

import re
import shutil
import zipfile

import pytest

from grader.reports.similar_pairs import read_alike
from tests.classroom.course import RIGHT, SQUARES, Course
from tests.similarity.classes import rows

ODD = """# my own way, do not ask
number = int(input())
total = 0
for step in range(number):
    total += 2 if step % 7 != 9 else 3
while total > 1000 and not str(total).endswith("0"):
    total = max(total - len(str(number)), abs(number) // 3)
print("The lenght is", total + 1, end="?")
"""


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.hand_in(ada=ODD, benjamin=ODD, cy=RIGHT, di=SQUARES, ed=RIGHT)
    return course


def test_the_dashboard_links_to_the_pair_and_no_student_hears_of_it(course):
    assert "1 pair is unusually alike" in course.grade().out
    (pair,) = read_alike(course.out / "similar").pairs
    assert (pair.first, pair.second) == (("ada",), ("benjamin",))
    assert f"similar/index.html#{pair.anchor}" in (course.out / "index.html").read_text(encoding="utf-8")
    page = (course.out / "similar" / "index.html").read_text(encoding="utf-8")
    assert f'id="{pair.anchor}"' in page and "The same comment" in page and "The same spelling" in page
    assert re.search(r"The same wrong output.*The lenght is 5", page)

    for kind in ("feedback", "sources"):
        assert course.command("export", course.out, "--to", kind, "--out", course.root / f"{kind}.zip").code == 0
    assert course.command("export", course.out, "--to", "table", "--out", course.root / "table.csv").code == 0
    with_a_twin = course.files()
    course.hand_in(benjamin=RIGHT)
    course.grade()
    assert read_alike(course.out / "similar").pairs == ()
    for name in ("results/ada.json", "reports/ada.html"):
        assert course.files()[name] == with_a_twin[name]
    handed_back = [with_a_twin["grades.csv"], with_a_twin["marks.csv"], (course.root / "table.csv").read_bytes()]
    for kind in ("feedback", "sources"):
        with zipfile.ZipFile(course.root / f"{kind}.zip") as archive:
            handed_back += [name.encode() + archive.read(name) for name in archive.namelist()]
    assert len(handed_back) >= 13
    assert not any(word in content for content in handed_back for word in (b"alike", b"similar", b"ikeness"))


def test_a_failed_comparison_costs_no_grade(course, monkeypatch):
    course.grade()
    course.hand_in(di=RIGHT)
    with monkeypatch.context() as patch:
        patch.setattr("grader.similarity.comparison.Scores", None)
        assert "were not compared with each other" in course.grade().out
    assert course.column("score")["di"] == "90"
    assert "similar/index.html" not in (course.out / "index.html").read_text(encoding="utf-8")
    assert "1 pair is unusually alike" in course.grade().out


def test_a_results_folder_is_compared_again_with_its_starter_and_earlier_work(course):
    (course.assignment / "starter" / "python").mkdir(parents=True)
    (course.assignment / "starter" / "python" / "main.py").write_text(SQUARES)
    course.grade()
    (course.root / "web.py").write_text(ODD)
    out = course.out / "similar"
    said = course.command("similar", course.out, "--out", out, "--earlier", course.root / "web.py").out
    assert "no code of their own: di." in said
    course.grade()
    assert {row["second"] for row in rows(out) if row["stands_out"] == "yes"} == {"benjamin", "earlier/web.py"}
    assert course.command("similar", course.out, "--out", course.out).code == 2


@pytest.mark.parametrize(
    ("roster", "groups"),
    [
        ("", "group,student\nA,ada\nA,benjamin\n"),
        ("Name,Username\nAda Oak,ada\nBen Elm,benjamin\n", "Group,Name\nA,Ada Oak\nA,Ben Elm\n"),
    ],
    ids=["by id", "by the roster's names"],
)
def test_partners_who_both_hand_in_are_not_paired(course, roster, groups):
    options = []
    for option, table in (("groups", groups), ("roster", roster)):
        if table:
            (course.root / f"{option}.csv").write_text(table)
            options += [f"--{option}", course.root / f"{option}.csv"]
    assert "No pair is unusually alike" in course.grade(*options).out
    course.hand_in(cy=ODD)
    course.grade()
    (pair,) = read_alike(course.out / "similar").pairs
    assert (pair.first, pair.second) == (("ada", "benjamin"), ("cy",))


def test_earlier_work_is_still_compared_after_more_work_arrives(course):
    course.grade()
    spring, out = course.out.rename(course.root / "spring"), course.out / "similar"
    course.grade()
    assert course.command("similar", course.out, "--out", out, "--earlier", spring).code == 0
    shutil.rmtree(spring)
    course.hand_in(flo=ODD)
    course.grade()
    assert ("flo", "spring/ada") in {(row["first"], row["second"]) for row in rows(out)}
    course.command("similar", course.out, "--out", out)
    course.hand_in(gus=RIGHT)
    course.grade()
    assert not any("/" in row["second"] for row in rows(out))
