"""Hidden tests leave no trace in a kit. Each secret here is a plum, or a number from 7331 on."""

import json
import re
import zipfile

import pytest

from grader.cli.main import main
from grader.reports.disclosure import for_student
from grader.sandbox import file_reads
from tests.release.kits import everything_in, release, write
from tests.suites.courses import adopted, grading, lost

DOUBLER = {"doubler.py": "def twice(number):\n    return 2 * number  # mirabelle\n"}
TESTS = {
    "conftest.py": """
        import pytest

        @pytest.fixture
        def small():
            return 2

        @pytest.fixture
        def plum_fixture():
            return 7335
    """,
    "test_doubler.py": """
        import pytest
        from doubler import twice

        PLUMS = [7331, 7332]

        def test_small(small):
            assert twice(small) == 4

        # The plum cases.
        @pytest.mark.parametrize("number", PLUMS)
        def test_plum_numbers(number, plum_fixture):
            assert twice(number) == plum_rule(number)

        def plum_rule(number):
            return number + number
    """,
    "test_plums.py": """
        from doubler import twice

        def test_from_a_file():
            assert twice(int(open("big.txt").read())) == 14666
    """,
    "big.txt": "7333",
}
HIDE = '[[tests]]\nmatch = "*plum*"\nhidden = true\n'


def traces(kit):
    texts = {path: text for path, text in everything_in(kit).items() if ".whl!" not in path}
    return [path for path, text in texts.items() if re.search(r"(?i)plum|\b733\d\b|mirabelle", f"{path} {text}")]


def test_a_kit_has_only_their_points(tmp_path, capsys):
    settings = adopted(tmp_path, TESTS, DOUBLER, rules=HIDE) / "assignment.toml"
    settings.write_text(f'extra_credit = ["plum-numbers"]\n{settings.read_text()}')
    kit = release(settings.parent, tmp_path / "kit")
    assert traces(kit) == []
    capsys.readouterr()
    assert main(["check", str(kit), str(write(kit, DOUBLER)), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["score"], [one["max_points"] for one in result["withheld"]]) == (1, [1, 1, 1])


def test_hidden_input_and_output_files(tmp_path):
    cases = {"small.in": "2", "small.out": "4\n", "plum.in": "7331", "plum.out": "14662\n"}
    kit = release(adopted(tmp_path, cases, {"doubler.py": "print(2 * int(input()))"}, rules=HIDE), tmp_path / "kit")
    assert (traces(kit), (kit / "gradewright/tests/small.in").exists()) == ([], True)


@pytest.mark.full
def test_half_a_parameterised_test_cannot_be_hidden(tmp_path, capsys):
    lab = adopted(tmp_path, TESTS, DOUBLER, rules=HIDE.replace("*plum*", "*[7331]"))
    assert main(["release", str(lab), "--out", str(tmp_path / "kit")]) == 2
    assert "Hide all of them" in capsys.readouterr().err
    assert not (tmp_path / "kit").exists()


def test_a_test_that_needs_a_hidden_one_keeps_its_mark_and_is_hidden_too(tmp_path, capsys):
    tests = """
        from doubler import twice
        SEEN = []

        def test_plum():
            SEEN.append(7331)

        def test_after():
            assert twice(SEEN[0]) == 2 * SEEN[0]

        def test_alone():
            assert twice(3) == 6
    """
    lab = adopted(tmp_path, {"test_doubler.py": tests}, DOUBLER, rules=HIDE)
    with grading(lab) as grader:
        assert not lost(grader(DOUBLER))
        shown = for_student(grader({"doubler.py": "def twice(number):\n    return number\n"}))
    assert [(one.id, bool(one.message)) for one in lost(shown).values()] == [("after", False), ("alone", True)]
    assert ("7331" in repr(shown), "can only run among the hidden tests" in shown.notes[-1]) == (False, True)
    assert main(["release", str(lab), "--out", str(tmp_path / "kit")]) == 2
    assert "test_after without the hidden tests: the model answer does not pass it" in capsys.readouterr().err


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """The model answer reads words.txt only for the hidden test."""
    tests = """
        from pathlib import Path
        import words

        def test_plum():
            assert words.first() == "7331"

        def test_cases():
            for path in Path("cases").glob("*"):
                assert words.twice(int(path.read_text())) == 4
    """
    model = "def first():\n    return open('words.txt').read()\n\ndef twice(number):\n    return 2 * number\n"
    files = {"test_words.py": tests, "words.txt": "7331", "cases/two": "2"}
    return adopted(tmp_path_factory.mktemp("words"), files, {"words.py": model}, rules=HIDE)


def test_correct_work_that_reads_a_file_earlier_than_the_model_answer_loses_nothing(words):
    eager = "WORD = open('words.txt').read()\nfirst = lambda: WORD\ntwice = lambda number: 2 * number\n"
    with grading(words) as grader:
        result = grader({"words.py": eager})
    assert (lost(result), result.flag_kinds) == ({}, ("unsteady_run",))


@pytest.mark.full
def test_the_same_files_are_found_on_a_disk_that_keeps_no_access_times(words, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.setattr(file_reads, "_was_used", lambda path: False)
    with grading(words) as grader:
        assert sorted(grader.assignment.visible_files) == ["cases/two", "test_words.py"]


def test_a_bundle_has_no_model_answer_and_still_shows_why_a_visible_test_failed(words, tmp_path):
    with zipfile.ZipFile(release(words, tmp_path, "--for", "gradescope") / "autograder.zip") as bundle:
        bundle.extractall(tmp_path / "source")
    with grading(tmp_path / "source") as grader:
        result = for_student(grader({"words.py": "first = twice = lambda number=0: 5\n"}))
    assert "actual:   5" in lost(result)["cases"].message
