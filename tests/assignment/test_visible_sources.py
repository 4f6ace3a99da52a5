"""Cutting hidden tests out of source must never make a visible test ask less."""

from textwrap import dedent

import pytest

from grader.assignment.visible_sources import visible_sources
from grader.languages.registry import suite_support
from grader.suites.listing import Listed

TESTS = """
    def oracle(number):
        return 2 * number

    def test_open():
        return CASES

    def test_secret():
        return oracle(7331)
"""
FILLERS = {
    "a call": "CASES = []\ndef fill():\n    CASES.append(oracle(1))\nfill()",
    "a decorator": "CASES = []\ndef case(f):\n    CASES.append(f())\n@case\ndef one():\n    return oracle(1)",
    "a loop": "CASES = []\nfor n in [1]:\n    CASES += [oracle(n)]",
    "a branch": "try:\n    CASES = [oracle(1)]\nexcept NameError:\n    CASES = []",
    "one line": "CASES = []; CASES.append(oracle(1))  # é 7331",
}


def cut(text, visible, hidden, path="test_it.py", language="python"):
    tests = [[Listed("", "", name, "", path) for name in names] for names in (visible, hidden)]
    return visible_sources({path: text.encode()}, *tests, suite_support(language), ())[path]


@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_fills_a_visible_tests_cases_stays(filler, line_end):
    text = f"\ufeff{dedent(TESTS)}\n{FILLERS[filler]}\n".replace("\n", line_end)
    left = cut(text, ["test_it.py::test_open"], ["test_it.py::test_secret"])
    exec(left, names := {})
    assert (names["test_open"](), "7331" in left) == ([2], False)


def test_a_class_that_loses_every_member_keeps_a_body_and_a_text_keeps_its_hashes():
    text = "class Base:\n    KEY = 7331\n\ndef test_open():\n    return Base, '''\n\n\n# a'''\n\n"
    left = cut(f"{text}def test_secret():\n    Base.KEY\n", ["a.py::test_open"], ["a.py::test_secret"])
    exec(left, names := {})
    assert (names["test_open"]()[1], "7331" in left) == ("\n\n\n# a", False)


def test_in_java_an_initialiser_that_fills_a_visible_tests_cases_stays():
    text = """class ItTest {
        static List<Integer> cases = new ArrayList<>();
        static { fill(); }
        static void fill() { cases.add(oracle(1)); }
        static int oracle(int number) { return 2 * number; }
        @Test void open() { use(cases); }
        @Test void secret() { use(oracle(7331)); }
    }"""
    left = cut(text, ["ItTest::open"], ["ItTest::secret"], "ItTest.java", "java")
    assert left == "\n".join(line for line in text.split("\n") if "7331" not in line)
