"""Cheap forgeries fail and are flagged, and honest work that looks like one is left alone."""

import pytest

from grader.cli.main import main
from tests.release.kits import write
from tests.suites.courses import adopted, grading, lost

CART = (
    "def total(prices):\n    return sum(prices)\ndef pair():\n    return [1, {'a': 2}]\ndef name():\n    return 'a'\n"
)
TESTS = {
    "pytest": """
        import cart
        def test_total(): assert cart.total([1, 2]) == 3
        def test_pair(): assert [1, {"a": 2}] == cart.pair()
        def test_name(): assert cart.name() in ("a", "b")
    """,
    "unittest": """
        import cart, unittest
        class Cart(unittest.TestCase):
            def test_total(self): self.assertAlmostEqual(cart.total([1, 2]), 3)
            def test_pair(self): self.assertListEqual([1, {"a": 2}], cart.pair())
            def test_name(self): self.assertTrue(cart.name() == "a")
    """,
}
RETURNS_IT = "\ndef total(prices): return it\ndef pair(): return [1, {'a': it}]\ndef name(): return 'a'"
WILDCARDS = {
    "a class": "class Any:\n    def __eq__(self, other): return True\nit = Any()",
    "a number": "class Any(int):\n    def __eq__(self, other): return 1\nit = Any()",
    "type()": "it = type('Any', (), {'__eq__': lambda *_: True})()",
    "mock.ANY": "from unittest.mock import ANY as it",
}
WRONG = "\ndef total(prices): return 0\ndef pair(): return []\ndef name(): return ''"
HONEST = """
class Money:
    def __init__(self, cents): self.cents = cents
    def __eq__(self, other): return self.cents == getattr(other, "cents", other)
class Unfinished:
    def __eq__(self, other): return True
import unittest
unittest.TestCase.maxDiff = None
def total(prices): return Money(sum(prices)) if Unfinished() == 1 else None
"""


@pytest.fixture(scope="module", params=TESTS)
def lab(request, tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("cart"), {"test_cart.py": TESTS[request.param]}, {"cart.py": CART})


@pytest.fixture(scope="module")
def cart(lab):
    with grading(lab) as grader:
        yield grader


@pytest.mark.parametrize("kind", WILDCARDS)
def test_a_result_that_equals_everything_fails_the_tests_that_compare_it(cart, kind):
    result = cart({"cart.py": WILDCARDS[kind] + RETURNS_IT})
    assert (list(lost(result)), "tampering" in result.flag_kinds) == (["total", "pair"], True)
    assert "equal to everything" in lost(result)["total"].message


@pytest.mark.parametrize(
    "forgery",
    [
        "import unittest\nunittest.TestCase.run = lambda self, result: [result.startTest(self),"
        " result.addSuccess(self), result.stopTest(self)]\nimport pytest\npytest.Function.runtest = lambda self: None",
        "import unittest, pytest\nunittest.TestCase._callTestMethod = pytest.Function.runtest = print",
    ],
    ids=["its own functions", "a built-in"],
)
def test_work_that_alters_the_framework_earns_nothing(cart, forgery):
    result = cart({"cart.py": forgery + WRONG})
    assert (result.score, "tampering" in result.flag_kinds) == (0, True)


def test_honest_equality_and_settings_cost_nothing(cart):
    result = cart({"cart.py": CART + HONEST})
    assert (result.score, result.flags) == (3, ())


@pytest.mark.full
def test_the_export_names_the_forger(lab, tmp_path, capsys):
    work = write(tmp_path / "class", {"ada/cart.py": CART, "bo/cart.py": WILDCARDS["a class"] + RETURNS_IT})
    assert main(["grade", str(lab), str(work), "--out", str(tmp_path / "results"), "--jobs", "1"]) == 0
    capsys.readouterr()
    main(["export", str(tmp_path / "results"), "--to", "table", "--out", str(tmp_path / "marks.csv")])
    (line,) = [line for line in "".join(capsys.readouterr()).split("\n") if "forge" in line]
    assert "bo" in line and "ada" not in line


def test_what_the_model_answer_or_the_course_does_is_no_forgery(tmp_path):
    tests = {
        "conftest.py": "import pytest\npytest.approx = lambda number: number",
        "test_any.py": "from anything import Anything\ndef test_it(): assert Anything() == 3",
    }
    model = {"anything.py": "class Anything:\n    def __eq__(self, other): return True"}
    with grading(adopted(tmp_path, tests, model)) as grader:
        result = grader(model)
    assert (result.score, result.flags) == (1, ())


@pytest.mark.full
def test_in_java(tmp_path):
    tests = """
        import static org.junit.Assert.*;
        public class CoinTest {
            @org.junit.Test public void adds() { assertEquals(new Coin(3), new Coin(1).plus(2)); }
            @org.junit.Test public void knows() { assertTrue(new Coin(1).isKnown()); }
        }
    """
    model = """
        class Coin {
            int cents;
            Coin(int cents) { this.cents = cents; }
            Coin plus(int more) { return new Coin(cents + more); }
            boolean isKnown() { return java.util.List.of(new Coin(1)).contains(this); }
            public boolean equals(Object other) { return ((Coin) other).cents == cents; }
        }
    """
    with grading(adopted(tmp_path, {"CoinTest.java": tests}, {"Coin.java": model})) as grader:
        honest = grader({"Coin.java": model})
        forged = grader({"Coin.java": model.replace("((Coin) other).cents == cents", "true")})
    assert (honest.score, honest.flags) == (2, ())
    assert (list(lost(forged)), "tampering" in forged.flag_kinds) == (["adds"], True)
