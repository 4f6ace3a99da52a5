import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.source.code import Code
from tests.source.sources import ask_everything, read

DECK = '''\
import os.path as paths, sys
from .cards import Card as C
from model import *

class Deck(model.Pile, Generic[T]):
    """Not a class Comment."""
    SIZE = 28
    limit: Final[int] = 3
    shared = []
    top = 0

    def refill(this, *, count: int = 2) -> None:
        this.left = count
        this.top = C()
        other.foreign = 1
        Deck.made = 1
        this.forgotten

    def __init__(self, size):
        self.left, (self._a, self.__b) = size, (1, 2)
        self.name: str = "x"
        for step in (self.refill,):
            step()

    @staticmethod
    def _make(size): ...

    def forgotten(self):
        class Local: pass

    class Suit(enum.Enum):
        Hearts = 1

try:
    class View(metaclass=abc.ABCMeta): pass
except ImportError:
    @dataclass(frozen=True)
    class Pair:
        left: int = 0
        count: ClassVar[int] = 0

def main():
    Deck(1)

if "__main__" == __name__:
    main()
'''


@pytest.fixture(scope="module")
def deck():
    return read("deck.py", DECK)


def test_the_file(deck):
    assert deck.imports == ("os.path", "sys", ".cards.Card", "model.*")
    assert (deck.has_main, deck.main_calls, deck.broken) == (True, {"main"}, False)
    assert [(function.name, function.calls) for function in deck.functions] == [("main", {"Deck"})]
    assert "Comment" not in deck.names


def test_classes(deck):
    assert [(cls.qualified, cls.kind, cls.nested) for cls in deck.classes] == [
        ("Deck", "class", False),
        ("Deck.forgotten.<locals>.Local", "class", True),
        ("Deck.Suit", "enum", True),
        ("View", "interface", False),
        ("Pair", "record", False),
    ]
    assert deck.classes[0].parents == ("Pile", "Generic")


def test_fields(deck):
    assert [(f.name, f.type, f.visibility, f.static, f.constant, f.initial) for f in deck.classes[0].fields] == [
        ("SIZE", None, "public", True, True, "28"),
        ("limit", "Final[int]", "public", True, True, "3"),
        ("shared", None, "public", True, False, "[]"),
        ("top", None, "public", False, False, "0"),
        ("left", None, "public", False, False, "size"),
        ("_a", None, "private", False, False, "1"),
        ("__b", None, "private", False, False, "2"),
        ("name", "str", "public", False, False, '"x"'),
        ("made", None, "public", True, False, "1"),
    ]
    assert [(field.name, field.static) for field in deck.classes[-1].fields] == [("left", False), ("count", True)]
    assert deck.classes[0].field("a").name == "_a"


def test_methods(deck):
    refill, init, make, _ = deck.classes[0].methods
    assert (refill.parameters, refill.returns, refill.calls) == (("int",), "None", {"Card"})
    assert (init.constructor, init.visibility, init.calls) == (True, "public", {"refill", "step"})
    assert (make.static, make.visibility, make.parameters) == (True, "private", (None,))


@pytest.mark.parametrize(
    "text",
    [
        "class Game\n    def f(self):\n        pass",
        "class Game:\n    def f(self):\n        print(“hello”)",
        "class Game:\n    def f(self):\n        print('I'm here'",
        'class Game:\n    def f(self:\n  x = """never closed',
    ],
)
def test_a_file_that_does_not_parse_still_declares_its_classes(text):
    found = read("a.py", text + "\n\nclass Die:\n    pass\n\nif __name__ == '__main__':\n    Game()\n")
    assert sorted(cls.name for cls in found.classes) == ["Die", "Game"]
    assert found.has_main


@pytest.mark.parametrize(
    "text",
    [
        "x = " + "(" * 5000 + "1" + ")" * 5000,
        "".join(" " * depth + "if x:\n" for depth in range(1100)) + " " * 1100 + "y = 'a'",
        "".join(" " * depth + "class B:\n" for depth in range(150)) + " " * 150 + "pass",
        "x = " + "f'{" * 1200 + "1" + "}'" * 1200,
        "x = " + "'a' + " * 5000 + "'b'",
        "a = " * 2000 + "1",
        "x" + ".y()" * 1000,
    ],
    ids=["brackets", "blocks", "classes", "f-strings", "sum", "assignments", "chain"],
)
def test_extreme_files(text):
    found = read("a.py", f"class A:\n    pass\n{text}\n")
    assert found.classes[0].name == "A"
    ask_everything(Code([found]))


def test_a_very_long_comment_moves_no_line():
    found = read("a.py", "class A:\n  x = 1\n" + "  # old code\n" * 5000 + "  y = 2\n")
    assert (found.classes[0].field("y").line, found.broken) == (5003, False)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, len(DECK)), st.integers(0, 30), st.text("{}()\"'“:.,=@\\#\n\t aé\ud800", max_size=4))
def test_any_damage_is_survived(start, length, inserted):
    found = read("deck.py", DECK[:start] + inserted + DECK[start + length :])
    ask_everything(Code([found]))
    if start > DECK.index("model.Pile"):
        assert "Deck" in [cls.name for cls in found.classes]
