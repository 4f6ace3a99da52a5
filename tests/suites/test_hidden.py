"""Hidden tests leave no trace in a kit. Each secret here is a plum, or a number from 7331 on."""

import json
import re

import pytest

from grader.cli.main import main
from tests.release.kits import everything_in, release, write
from tests.suites.courses import adopted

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
