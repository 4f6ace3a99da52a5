import pytest

from grader.languages.python.build.explanations import explain_build_error, explain_crash

BUILD = {
    "if x\n  pass": "colon (:) is missing",
    "if x:\npass": "must be indented",
    "x = 1\n  y = 2": "no block starts above it",
    "if x:\n    a\n  b": "matches none",
    "if x:\n\ta\n        b": "tabs and spaces",
    "print('a)": "closing quote",
    "print('I'm here')": "apostrophe",
    'x = """a': "three quotes",
    "print(“a”)": "curly quote (“)",
    'print("a”)': "curly quote (”)",
    "x = 1 – 2": "EN DASH",
    "x\u00a0= 1": "NO-BREAK SPACE",
    "print(1": "The ( on this line is never closed",
    "print(1))": "This ) closes nothing",
    "x = [1)": "another kind",
    "print 'a'": "needs brackets",
    "if x = 1:\n  pass": "write ==",
    "True = 1": "left side of =",
    "if x:\n  a\nelse if y:\n  b": "elif",
    "if x:\n  a\nelse y > 1:\n  b": "no condition",
    "if x:\n  a\nb\nelse:\n  c": "This else has nothing to belong to",
    "If x:\n  a": "without the capital",
    "if (x) {\n  a\n}": "braces",
    "def f:\n  pass": "round brackets",
    "print(a b)": "side by side",
    "return 1": "only inside a function",
    "break": "only inside a loop",
    "y = 2x": "needs a *",
    "y = 007": "cannot start with 0",
    "def f(a=1, b): pass": "default value go last",
    "f(a=1, 2)": "by name go last",
    "try:\n  a\nb": "needs an except",
    "x = 'C:\\Users'": "backslash",
    "print(f'{x')": "f-string",
    "if a && b:\n  pass": "as words",
    "x++": "+= 1",
    "if a => b:\n  pass": ">=",
    "// note": "starts with #",
    "class = 1": "own words",
    "x = = 1": "cannot read this line",
    "print('a && b') 1": "cannot read this line",
    "if a:\n  b\nelif c d:\n  e": "cannot read this line",
}
CRASH = {
    "count": "nothing called count",
    "random.random()": "add import random",
    "x = true": "with a capital",
    "def f(): self.x\nf()": "first parameter",
    "def f(): n += 1\nf()": "before it has a value",
    "'5' < 3": "int(...)",
    "3 < '5'": "int(...)",
    "'a' + 1": "str(number)",
    "None + 1": "is None",
    "[].sort().pop()": "is None",
    "class A: pass\nA() < A()": "__lt__",
    "class A:\n def f(self): pass\nA.f()": "Make one first",
    "class A:\n def f(): pass\nA().f()": "starts with self",
    "class A: pass\nA(1)": "two underscores",
    "def f(a): pass\nf()": "too few",
    "x = 1\nx()": "not a function",
    "x = len\nx[0]": "round brackets",
    "for i in 3: pass": "range(n)",
    "[] + 1": "use append",
    "'a'.upper + 'b'": "put () after",
    "eval('1 +')": "eval was given",
    "open('/Users/ada/a.txt')": "in its own folder",
    "int('')": "is empty",
    "range(4 / 2)": "whole number",
    "'a'[0] = 'b'": "cannot be changed",
    "{[]}": "cannot go in a set",
    "class A:\n def __eq__(a, b): pass\n{A()}": "__hash__",
    "import collections.abc\nclass A(collections.abc.Sized): pass\nA()": "abstract method",
    "int('1.5')": "no decimal point",
    "int('x')": "not a number",
    "a, b = [1]": "number of names",
    "[].remove(1)": "not in the list",
    "import random\nrandom.randint(2, 1)": "lower end",
    "import random\nrandom.randInt": "module random has no randInt",
    "class Game: pass\nGame().guess": "This Game has nothing called guess",
    "[].pop()": "is empty",
    "[1][1]": "len(...) - 1",
    "d = {}\nd['a']": "no such key",
    "1 / 0": "divided by zero",
    "def f(): f()\nf()": "keeps calling itself",
    "import randon": "cannot find this module",
    "from random import randInt": "no such name",
    "open('absent.txt')": "no file",
    "d = {1: 1}\nfor k in d: d[k + 1] = 1": "Loop over a copy",
}
LEFT_OPEN = [
    "raise ValueError('not in list')",
    "if True: raise KeyError('a')",
    "raise NotImplementedError",
    "cards = []\ncards += 5",
    "sum(3)",
    "'a' - 'b'",
    "'a' + [1]",
    "[1] < 'a'",
    "[1]['a']",
    "import math\nmath.sqrt(-1)",
    "import pickle\npickle.loads(b'')",
    "0 ** -1",
]


@pytest.mark.parametrize("source", BUILD)
def test_syntax_errors(source):
    with pytest.raises(SyntaxError) as caught:
        compile(source, "a.py", "exec")
    error = caught.value
    said = explain_build_error(type(error).__name__, error.msg, source.split("\n")[error.lineno - 1])
    assert BUILD[source] in said, error.msg


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("source", CRASH)
def test_crashes(source):
    with pytest.raises(Exception) as caught:
        exec(source, {})
    assert CRASH[source] in explain_crash(caught.typename, str(caught.value), source.split("\n")[-1]), caught.value


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("source", LEFT_OPEN)
def test_no_advice_where_the_message_leaves_the_cause_open(source):
    with pytest.raises(Exception) as caught:
        exec(source, {})
    assert explain_crash(caught.typename, str(caught.value), source.split("\n")[-1]) == ""


def test_nothing_is_made_up_for_what_is_unknown():
    assert explain_crash("OutOfCards", "{0}", "") == ""
    assert explain_build_error("", "anything", "") == ""
