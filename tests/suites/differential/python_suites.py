# ruff: noqa: E501
"""Small suites, each about one feature that the manual of pytest, unittest, doctest or gradescope-utils describes.

All test one module. The wrong work halves large numbers wrongly, has a bad third price, and keeps what it borrows.
"""

from textwrap import dedent

RIGHT = """
lent = 0

def double(n):
    return 2 * n

def half(n):
    return n // 2

def prices():
    return {"tea": 1, "jam": 2}

def borrow():
    return True

def greet():
    print("hi")

def inverse(n):
    return 1 / n
"""
FAULTS = [
    ("n // 2", "n // 2 if n < 5 else 0"),
    ('"jam": 2}', '"jam": 2, "pie": -1}'),
    ("    return True", "    global lent; lent += 1; return True"),
    ('"hi"', '"ho"'),
    ("1 / n", "n and 1 / n"),
]
BOTH = "def {0}double():\n    assert double(2) == 4\ndef {0}half():\n    assert half(8) == 4\n"
CASE = "class {0}(unittest.TestCase):\n    def test_double(self): self.assertEqual(double(2), 4)\n"
CASE += "    def test_half(self): self.assertEqual(half(8), 4)\n"


def py(text):
    return "import pytest, calc\nfrom calc import *\n" + dedent(text)


def unit(text):
    return "import sys, unittest, calc\nfrom calc import double, half\n" + dedent(text)


def scored(text):
    return unit("from gradescope_utils.autograder_utils.decorators import *\n" + dedent(text))


def named_checks(settings):
    return {"test_calc.py": py(BOTH.format("check_") + "def test_one():\n    assert double(1) == 2"), **settings}


PYTEST = {
    "functions": py(BOTH.format("test_")),
    "inherited and nested classes": py("""
        class Base:
            def test_four(self): assert self.work(8) == 4
        class TestHalf(Base):
            work = staticmethod(half)
            class TestInner:
                def test_double(self): assert double(1) == 2
    """),
    "only inherited": {
        "rules.py": py("class Rules:\n    def test_half(self): assert half(self.n) == self.n // 2"),
        "test_calc.py": "import rules\nclass TestSmall(rules.Rules): n = 2\nclass TestLarge(rules.Rules): n = 8",
    },
    "stacked parameters": py("""
        @pytest.mark.parametrize("a", [1, 4])
        @pytest.mark.parametrize("b", [0, pytest.param(1, id="one")])
        def test_half(a, b): assert half(2 * a + b) == a
    """),
    "fixtures with parameters": py("""
        @pytest.fixture(params=[2, 8], scope="module")
        def number(request): return request.param
        def test_half(number): assert double(half(number)) == number
    """),
    "generated cases": {
        "conftest.py": "def pytest_generate_tests(metafunc):\n    if 'n' in metafunc.fixturenames: metafunc.parametrize('n', [2, 6])",
        "test_calc.py": py("def test_half(n): assert half(n) * 2 == n"),
    },
    "cases from the work": py("""
        @pytest.mark.parametrize("item", prices())
        def test_price(item): assert prices()[item] > 0
        def test_double(): assert double(1) == 2
    """),
    "a failing teardown": py("""
        @pytest.fixture
        def pool():
            yield
            assert calc.lent == 0
        def test_borrow(pool): assert borrow()
        def test_double(): assert double(1) == 2
    """),
    "raises and approx": py("""
        def test_zero():
            with pytest.raises(ZeroDivisionError): inverse(0)
        def test_third(): assert inverse(3) == pytest.approx(0.333, abs=0.001)
    """),
    "built-in fixtures": py("""
        def test_greet(capsys):
            greet()
            assert capsys.readouterr().out == "hi\\n"
        def test_cache(cache, tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            cache.set("calc/four", double(2))
            assert cache.get("calc/four", 0) == 4
    """),
    "subtests": py("""
        def test_half(subtests):
            for n in (2, 8, 4):
                with subtests.test(n=n): assert half(n) * 2 == n
        def test_double(): assert double(1) == 2
    """),
    "skipif and xfail": py("""
        @pytest.mark.skipif(True, reason="not here")
        def test_never(): assert False
        @pytest.mark.xfail(strict=True)
        def test_known(): assert half(3) == 2
        def test_half(): assert half(8) == 4
    """),
    "pytest.ini": named_checks({"pytest.ini": "[pytest]\npython_functions = check_*"}),
    ".pytest.ini": named_checks({".pytest.ini": "[pytest]\npython_functions = check_* test_*"}),
    "pytest.toml": named_checks({"pytest.toml": '[pytest]\npython_functions = ["check_*"]'}),
    "pyproject.toml": named_checks({"pyproject.toml": '[tool.pytest]\npython_functions = ["check_*"]'}),
    "tox.ini behind a pyproject.toml": named_checks(
        {"pyproject.toml": '[project]\nname = "calc"', "tox.ini": "[pytest]\npython_functions = check_*"}
    ),
    "setup.cfg": named_checks({"setup.cfg": "[tool:pytest]\npython_functions = check_*"}),
    "python_files": {
        "pytest.ini": "[pytest]\npython_files = spec_*.py\npython_functions = it_*",
        "spec_calc.py": "from calc import *\n" + BOTH.format("it_"),
    },
    "testpaths": {
        "pytest.ini": "[pytest]\ntestpaths = now",
        "now/test_now.py": py(BOTH.format("test_")),
        "later/test_later.py": py("def test_later(): assert False"),
    },
    "addopts that deselect": {
        "pytest.ini": "[pytest]\naddopts = -m 'not slow' -v --strict-markers\nmarkers = slow",
        "test_calc.py": py(BOTH.format("test_") + "@pytest.mark.slow\ndef test_slow(): assert False"),
    },
    "filterwarnings": {
        "pytest.ini": "[pytest]\nfilterwarnings = error",
        "test_calc.py": py("import warnings\ndef test_quiet():\n    if not half(8): warnings.warn('zero')"),
    },
    "collect_ignore": {
        "conftest.py": "collect_ignore = ['test_old.py']",
        "test_old.py": py("def test_old(): assert False"),
        "test_calc.py": py(BOTH.format("test_")),
    },
    "a hook that renames": {
        "conftest.py": "def pytest_itemcollected(item):\n    item._nodeid = 'It checks that::' + item.name",
        "test_calc.py": py(BOTH.format("test_")),
    },
    "a hook that reorders": {
        "conftest.py": "def pytest_collection_modifyitems(items):\n    items.reverse()",
        "test_calc.py": py("seen = []\ndef test_b(): assert seen == [4]\ndef test_a(): seen.append(half(8))"),
    },
    "a doctest file": {
        "test_calc.txt": ">>> from calc import *\n>>> half(8)\n4\n",
        "test_it.py": py(BOTH.format("test_")),
    },
    "TestCase beside functions": unit(CASE.format("Older") + "def test_plain(): assert half(6) == 3"),
}

UNITTEST = {
    "methods": unit(CASE.format("Calc")),
    "a mixin": unit("""
        class Rules:
            def test_half(self): self.assertEqual(half(self.n) * 2, self.n)
        class Small(Rules, unittest.TestCase): n = 2
        class Large(Rules, unittest.TestCase): n = 8
    """),
    "load_tests that adds": unit("""
        class Half(unittest.TestCase):
            def check(self): self.assertEqual(half(2 * self.n), self.n)
        def load_tests(loader, tests, pattern):
            for n in (1, 3, 4):
                case = Half("check")
                case.n = n
                tests.addTest(case)
            return tests
    """),
    "load_tests that chooses": unit(
        CASE.format("Calc") + "def load_tests(*_): return unittest.TestSuite([Calc('test_half')])"
    ),
    "load_tests of a package": {
        "parts/__init__.py": "import os\ndef load_tests(loader, tests, pattern):\n"
        "    return loader.discover(os.path.dirname(__file__), 'part_*.py')",
        "parts/part_calc.py": unit(CASE.format("Calc")),
    },
    "FunctionTestCase": unit("""
        def halves(): assert half(8) == 4
        def load_tests(loader, tests, pattern):
            return unittest.TestSuite([unittest.FunctionTestCase(halves)])
    """),
    "runTest": unit("class Half(unittest.TestCase):\n    def runTest(self): self.assertEqual(half(8), 4)"),
    "subTest": unit("""
        class Calc(unittest.TestCase):
            def test_half(self):
                for n in (2, 6, 8):
                    with self.subTest(n=n): self.assertEqual(half(n) * 2, n)
            def test_double(self): self.assertEqual(double(1), 2)
    """),
    "the buffer": unit("""
        class Calc(unittest.TestCase):
            def test_greet(self):
                calc.greet()
                self.assertEqual(sys.stdout.getvalue(), "hi\\n")
    """),
    "tearDownClass": unit(
        CASE.format("Calc")
        + dedent("""
        class Pool(unittest.TestCase):
            def test_borrow(self): self.assertTrue(calc.borrow())
            def test_again(self): self.assertTrue(calc.borrow())
            @classmethod
            def tearDownClass(cls): assert calc.lent == 0
        """)
    ),
    "setUpClass": unit("""
        class Halves(unittest.TestCase):
            @classmethod
            def setUpClass(cls): cls.part = 1 / half(8)
            def test_part(self): self.assertEqual(self.part, 0.25)
        class Others(unittest.TestCase):
            def test_double(self): self.assertEqual(double(1), 2)
    """),
    "tearDownModule": {
        "test_a.py": unit("""
            class Pool(unittest.TestCase):
                def test_borrow(self): self.assertTrue(calc.borrow())
            def tearDownModule(): assert calc.lent == 0
        """),
        "test_b.py": unit("class Calc(unittest.TestCase):\n    def test_double(self): self.assertEqual(double(1), 2)"),
    },
    "cleanups": unit("""
        class Pool(unittest.TestCase):
            def test_borrow(self):
                self.addCleanup(lambda: self.assertEqual(calc.lent, 0))
                calc.borrow()
    """),
    "skips and expected failures": unit("""
        class Calc(unittest.TestCase):
            @unittest.skipIf(True, "not here")
            def test_never(self): self.fail()
            @unittest.expectedFailure
            def test_known(self): self.assertEqual(half(3), 2)
            def test_half(self): self.assertEqual(half(8), 4)
    """),
    "async tests": unit("""
        class Calc(unittest.IsolatedAsyncioTestCase):
            async def test_half(self): self.assertEqual(half(8), 4)
            async def test_double(self): self.assertEqual(double(1), 2)
    """),
    "mocks": unit("""
        from unittest import mock
        class Calc(unittest.TestCase):
            @mock.patch("builtins.print")
            def test_greet(self, printed):
                calc.greet()
                printed.assert_called_once_with("hi")
            def test_any(self): self.assertEqual([double(1), 2], [mock.ANY, 2])
    """),
    "methods from the work": unit("""
        class Prices(unittest.TestCase): pass
        for item, price in calc.prices().items():
            setattr(Prices, f"test_{item}", lambda self, price=price: self.assertGreater(price, 0))
    """),
}

GRADESCOPE = {
    "weights": scored("""
        class Calc(unittest.TestCase):
            @weight(2.5)
            @number("1.1")
            def test_double(self): self.assertEqual(double(2), 4)
            @weight(4)
            @hide_errors("Not yet.")
            @visibility("after_published")
            def test_half(self): self.assertEqual(half(8), 4)
            def test_smoke(self): self.assertEqual(half(6), 3)
            @leaderboard("speed")
            def test_board(self, set_leaderboard_value=None): set_leaderboard_value(1)
    """),
    "partial credit": scored("""
        class Calc(unittest.TestCase):
            @partial_credit(10)
            def test_half(self, set_score=None): set_score(sum(2.5 for n in (1, 2, 3, 4) if half(2 * n) == n))
            @partial_credit(4)
            def test_steps(self, set_score=None):
                set_score(1)
                self.assertEqual(half(8), 4)
                set_score(4)
    """),
}

_DOCUMENTED = RIGHT.replace("def double(n):\n", 'def double(n):\n    """\n    >>> double(2)\n    4\n    """\n')


def _module(half, ending="", flags=0):
    text = _DOCUMENTED.replace("def half(n):\n", f'def half(n):\n    """\n    {half}\n    """\n')
    return f"{text}{ending}\nif __name__ == '__main__':\n    import doctest\n    doctest.testmod(optionflags={flags})\n"


DOCTEST = {
    "docstrings": _module(">>> half(8)\n    4"),
    "the module's flags": _module(
        ">>> [half(n) for n in range(20)]\n    [0,   0, ..., 9]", flags="doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE"
    ),
    "a directive": _module(">>> [half(n) for n in range(20)]  # doctest: +ELLIPSIS\n    [0, ..., 9]"),
    "an exception": _module(">>> inverse(0)\n    Traceback (most recent call last):\n    ZeroDivisionError: ...", flags="doctest.ELLIPSIS"),
    "__test__": _module("", ending='__test__ = {"large": ">>> half(80)\\n40"}'),
    "a class": _module("", ending='class Box:\n    @property\n    def size(self):\n        """\n        >>> Box().size\n        4\n        """\n        return half(8)'),
}  # fmt: skip

OUTSIDE = {
    "cases from the work": ["test_price", "test_price"],
    "tearDownClass": ["test_again", "test_borrow", "test_half"],
    "setUpClass": ["test_part"],
    "tearDownModule": ["test_borrow"],
    "methods from the work": ["test_jam", "test_tea"],
}
"""Where the framework's failure lies outside every recorded test: the tests that the wrong work loses."""
