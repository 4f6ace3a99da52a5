import json
import re
from dataclasses import replace

import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.authoring.references import references_of
from grader.cli.main import main
from grader.errors import UsageError
from grader.release.hidden_checks import visible_assignment
from tests.release.kits import CHECKS, DOUBLER, SOLUTION, doubler_kit, everything_in, release, write
from tests.support import run_grader


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return doubler_kit(tmp_path_factory.mktemp("release"), "--notebook", "--for", "github")


def test_no_released_file_has_a_trace_of_the_hidden_check_or_the_reference(kit):
    released = everything_in(kit)
    assert any("!grader/grading/engine.py" in path for path in released)
    for path, text in released.items():
        text = re.sub(r"(?m),sha256=[\w-]+,\d+\s*$", "", text)  # A wheel lists each file's hash and size.
        assert not re.search(r"(?i)plum(?!b)|vault|\b733\d\b|mirabelle|number \* 2", f"{path}\n{text}"), path
    assert "fractions" not in released["gradewright/checks.py"]
    data = {path.removeprefix("gradewright/data/") for path in released if path.startswith("gradewright/data/")}
    assert data == {"open.txt", "recorded/doubles-zero.json"}


def test_the_kit_keeps_the_title_and_points_and_the_other_settings(kit):
    assignment = load_assignment(str(kit))
    assert [(item.title, item.max_points) for item in assignment.withheld] == [("It doubles big numbers", 5)]
    assert (assignment.slug, assignment.limits.cpu_seconds) == ("doubler", 3)
    assert assignment.manual[0].title == 'Style "points"'


def test_the_visible_checks_still_judge(kit, tmp_path):
    work = write(tmp_path, {"right/doubler.py": SOLUTION, "wrong/doubler.py": "print(int(input()) ** 2)"})
    right, wrong = run_grader("check", kit, work / "right"), run_grader("check", kit, work / "wrong", "--json")
    assert (right.returncode, wrong.returncode) == (0, 1)
    assert "1 hidden check, worth 5 points more" in right.stdout
    assert json.loads(wrong.stdout)["checks"][0]["message"] == "We typed 4."


@pytest.mark.parametrize("slug", bundled_slugs())
def test_a_bundled_kit_holds_no_reference_and_no_other_assignment(slug, tmp_path):
    released = everything_in(release(slug, tmp_path / "kit"))
    assert not [path for path in released if re.search("(?<!api/)reference/|bundled/assignments|templates/new/", path)]
    assignment, squeezed = load_assignment(slug), " ".join(" ".join(released.values()).split())
    given = " ".join(" ".join(file.text for files in assignment.starters.values() for file in files).split())
    searched = 0
    for language in assignment.languages:
        for reference in (one for one in references_of(assignment, language) if one.kind != "faulty"):
            for file in reference.submission.files:
                lines = [" ".join(line.split()) for line in file.text.split("\n") if line.strip()]
                lines = [line for line in lines if not line.startswith(("import ", "from ", "package "))]
                for passage in (" ".join(lines[start : start + 5]) for start in range(len(lines) - 4)):
                    if len(passage) > 80 and passage not in given:
                        searched += 1
                        assert squeezed.find(passage) < 0, (str(reference), passage)
    assert searched > 10


@pytest.mark.full
@pytest.mark.parametrize("slug", bundled_slugs())
def test_any_bundled_check_that_no_other_names_can_be_hidden(slug):
    assignment, withheld = load_assignment(slug), 0
    for chosen in assignment.checks:
        checks = tuple(replace(check, hidden=check is chosen) for check in assignment.checks)
        try:
            files = visible_assignment(replace(assignment, checks=checks), ["python"])
        except UsageError as error:
            assert f"uses the hidden check {chosen.function.__name__}" in str(error)
        else:
            withheld += 1
            assert f"def {chosen.function.__name__}(" not in files["checks.py"].decode()
    assert withheld >= 3


def test_a_visible_check_that_needs_a_hidden_one_is_refused(tmp_path, capsys):
    checks = CHECKS.replace('zero", points=2', 'zero", points=2, needs=[plum_numbers]')
    folder = write(tmp_path / "doubler", DOUBLER | {"checks.py": checks})
    assert main(["release", str(folder), "--out", str(tmp_path / "kit")]) == 2
    assert re.search(r"checks.py, line \d+: this uses the hidden check plum_numbers", capsys.readouterr().err)
    assert not (tmp_path / "kit").exists()


def test_a_kit_holds_and_lists_the_data_that_visible_checks_open_under_any_seed(tmp_path, capsys):
    picks = 'program.output(0, files=[program.pick([f"{n}.txt" for n in range(6)])])'
    checks = CHECKS.replace("doubled(program, 0) == 0", picks).replace('"We typed 0."', '"big.txt"')
    data = {f"data/{number}.txt": "" for number in range(7)}
    kit = doubler_kit(tmp_path, changes={"checks.py": checks} | data)
    held = {path.name for path in (kit / "gradewright/data").glob("*.txt")}
    assert held == {"open.txt", *(f"{number}.txt" for number in range(6))}
    assert {*re.findall(r"^  data/(.*txt)$", capsys.readouterr().out, re.MULTILINE)} == held


@pytest.mark.parametrize("new", ['globals()["plum_cases"]()', '(DATA / "big.txt").exists()'])
def test_a_kit_that_would_not_work_is_refused(tmp_path, capsys, new):
    folder = write(tmp_path / "doubler", DOUBLER | {"checks.py": CHECKS.replace("doubled(program, 0) == 0", new)})
    assert main(["release", str(folder), "--out", str(tmp_path / "kit")]) == 2
    assert "the python reference is graded differently" in capsys.readouterr().err


def test_checks_made_in_a_loop_are_released_and_hidden_ones_among_them_refused(tmp_path, capsys):
    checks = """
        from grader import check

        for number in (1, 2):
            def doubles(program, number=number):
                assert int(program.output(number)) == 2 * number, "No."
            doubles.__name__ = f"doubles_{number}"
            check(f"It doubles {number}", points=1, hidden=HIDDEN)(doubles)
    """
    kit = doubler_kit(tmp_path, changes={"checks.py": checks.replace("HIDDEN", "False")})
    assert len(load_assignment(str(kit)).checks) == 2
    folder = write(tmp_path / "doubler", {"checks.py": checks.replace("HIDDEN", "number == 2")})
    assert main(["release", str(folder), "--out", str(tmp_path / "other")]) == 2
    assert "Declare each check with @check" in capsys.readouterr().err


def test_every_check_may_be_hidden(tmp_path):
    checks = CHECKS.replace("points=3", "points=3, hidden=True").replace("points=2", "points=2, hidden=True")
    kit = doubler_kit(tmp_path, changes={"checks.py": checks})
    assert "doubled" not in (kit / "gradewright/checks.py").read_text()
    assert "3 hidden checks" in run_grader("check", cwd=kit).stdout
