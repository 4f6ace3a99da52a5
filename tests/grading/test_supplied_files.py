"""The instructor's files win."""

import pytest

from tests.authoring.drafts import write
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


TWINS = {
    "python/city/__init__.py": "from .rates import TAX\n",
    "python/city/rates.py": "TAX = 3\n",
    "python/state/__init__.py": "from .rates import TAX as LEVY\n",
    "python/state/rates.py": "TAX = 7\n",
    "python/shop.py": "import city, state\ndef total(price): return price + city.TAX + state.LEVY\n",
    "java/city/Rates.java": "package city; public class Rates { public static int TAX = 3; }",
    "java/state/Rates.java": "package state; public class Rates { public static int TAX = 7; }",
    "java/Shop.java": "class Shop { static int total(int n) { return n + city.Rates.TAX + state.Rates.TAX; } }",
}


@pytest.mark.parametrize("language", ["python", "java"])
@pytest.mark.parametrize("around", ["", "lab/state/"])
def test_of_two_supplied_files_of_one_name_each_is_restored_to_itself(tmp_path, language, around):
    write(tmp_path / "starter", TWINS)
    assignment = write_assignment(tmp_path, CHECKS, 'classes = ["Shop"]\n[supplied]\npython = ["*/*"]\njava = ["*/*"]')
    work = {around + path.partition("/")[2]: text for path, text in TWINS.items() if path.startswith(language)}
    result = grade(assignment, {path: text.replace("= 3", "= 4") for path, text in work.items()})
    assert result.score == 1 and len(result.flags) == 1 and f"{around}city/" in result.flags[0]


@pytest.mark.parametrize(
    "files",
    [
        {"shop.py": "from mine.rates import *", "mine/rates.py": "import rates\ntotal = lambda n: n + rates.TAX"},
        {
            "Shop.java": "class Shop { static int total(int n) { return mine.Rates.of(n) + Rates.tax(); } }",
            "mine/Rates.java": "package mine; public class Rates { public static int of(int n) { return n; } }",
            "Rates.java": STARTERS["java/Rates.java"],
        },
    ],
)
def test_a_file_of_the_students_own_may_have_a_supplied_ones_name(assignment, files):
    result = grade(assignment, files)
    assert (result.score, result.flags) == (1, ())


@pytest.mark.parametrize(
    "copies",
    [{}, {"rates.py": "TAX = 5"}, {"rates (1).py": "TAX = 5"}, {"rates.py": "TAX = 5", "old/src/rates.py": "TAX = 10"}],
)
@pytest.mark.parametrize("around", ["", "src/", "lab/"])
def test_the_folder_around_the_starter_need_not_be_handed_in(tmp_path, copies, around):
    write(tmp_path / "starter/python/src", {"rates.py": "TAX = 10", "shop.py": "import rates"})
    assignment = write_assignment(tmp_path, CHECKS, 'classes = ["Shop"]\n[supplied]\npython = ["src/rates.py"]')
    work = {"shop.py": PYTHON.replace("TIMES", "1"), **copies}
    result = grade(assignment, {around + path: text for path, text in work.items()})
    assert (result.score, result.flag_kinds) == (1, ("edited_supplied_file",) * bool(copies))
