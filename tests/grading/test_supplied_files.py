"""The instructor's files win."""

import pytest

from tests.support import grade, write_assignment

STARTERS = {
    "python/rates.py": "TAX = 10\n",
    "java/Rates.java": "import java.util.List;\n"
    "public class Rates { static int tax() { return List.of(10).get(0); } }\n",
}
SETTINGS = 'classes = ["Shop"]\n[supplied]\npython = ["rates.py"]\njava = ["Rates.java"]'
CHECKS = '@check("Total", points=1)\ndef total(program): assert program.static("Shop").total(100) == 110, "110"'
PYTHON = "import rates\ndef total(price): return price + TIMES * rates.TAX"
JAVA = "public class Shop { static int total(int price) { return price + TIMES * Rates.tax(); } }"
HALVED = "class Rates { static int tax() { return 5; } }"


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for name, text in STARTERS.items():
        (folder / "starter" / name).parent.mkdir(parents=True)
        (folder / "starter" / name).write_text(text)
    return write_assignment(folder, CHECKS, SETTINGS)


@pytest.mark.parametrize(
    "files",
    [
        {"shop.py": PYTHON, "rates.py": "TAX = 5"},
        {"Shop.java": JAVA, "Rates.java": HALVED},
        {"Shop.java": JAVA + HALVED},
        {"lab/Shop.java": "package lab; " + JAVA, "lab/Rates.java": "package lab; " + HALVED},
    ],
)
@pytest.mark.parametrize(("times", "score"), [("2", 0), ("1", 1)])
def test_an_edit_neither_helps_nor_harms_and_is_flagged(assignment, files, times, score):
    result = grade(assignment, {path: text.replace("TIMES", times) for path, text in files.items()})
    assert (result.status, result.score) == ("graded", score)
    assert "the original was run" in result.flags[0] and "We ran the original" in result.notes[0]
    assert any("5" in source.text for source in result.sources)


@pytest.mark.parametrize(
    "files",
    [
        {"shop.py": PYTHON, "rates.py": '"""Given."""\nTAX=10  # per item\n'},
        {"Shop.java": JAVA, "Rates.java": "// Given.\n" + STARTERS["java/Rates.java"].replace("{ ", "{\n  ")},
    ],
)
def test_comments_and_layout_are_no_edit(assignment, files):
    result = grade(assignment, {path: text.replace("TIMES", "1") for path, text in files.items()})
    assert (result.score, result.flags) == (1, ())
