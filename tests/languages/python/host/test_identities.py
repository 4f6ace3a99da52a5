"""Nothing that a Python program can see follows memory addresses, and objects still behave as in plain Python."""

from textwrap import dedent

from tests.languages.python.programs import engine, program_of  # noqa: F401

CARDS = """
class Card:
    def __init__(self, n):
        self.n = n

    def show(self):
        return self.n

print([card.n for card in {Card(n) for n in range(52)}], Card(0))
"""
EVERY_KIND = """
import abc, dataclasses, enum, heapq

class Slotted:
    __slots__ = ("n",)

@dataclasses.dataclass(eq=False)
class Task:
    n: int

class ById(Card):
    def __hash__(self):
        return id(self)

class ByType(Card):
    def __hash__(self):
        return hash((type(self), self.n))

class Shape(abc.ABC):
    pass

kinds = [Slotted(), Task(1), ById(1), ByType(1), object(), (None, 1), Card, Shape, Card(1).show, lambda: 0]
print([hash(one) for one in [*kinds, type("Made", (), {})(), type("Mine", (ValueError,), {})()]])
print(id([]), id(Card(1)), [card.n for card in sorted(map(Card, range(9)), key=id)])
print(object(), Card(1).show, map(str, []), (n for n in []), lambda: 0)
"""


def printed(program):
    return program.run().read()


def test_the_same_is_printed_in_every_process_and_after_any_earlier_run(program_of):  # noqa: F811
    for text in (CARDS, CARDS + EVERY_KIND):
        program = program_of(text)
        outputs = {printed(program_of(text, plain=True)), printed(program)}
        assert len(outputs) == 1
        assert "<__main__.Card object at 0x" in outputs.pop()


def test_objects_behave_as_in_plain_python(program_of):  # noqa: F811
    text = """
        import collections, copy, inspect, weakref

        class Node:
            pass

        class Noisy:
            def __del__(self):
                print("gone")

        nodes = [Node() for _ in range(50_000)]
        kept = set(nodes)
        assert all(node in kept for node in nodes) and len({id(node) for node in nodes}) == len(nodes)
        assert collections.Counter(map(id, nodes[:2]))[id(nodes[0])] == 1
        assert hex(id(nodes[0])) in repr(nodes[0]) and len(copy.deepcopy(set(nodes[:5]))) == 5
        assert Node.__repr__ is object.__repr__ and not inspect.getmembers(Node, inspect.isfunction)
        first = weakref.ref(nodes[0])
        del nodes, kept
        assert first() is None
        hash(Noisy())
        print("end")
    """
    assert printed(program_of(dedent(text))).split() == ["gone", "end"]


def test_a_program_that_needs_real_addresses_gets_them(program_of):  # noqa: F811
    text = """
        import copy, ctypes

        class Ring:
            def __deepcopy__(self, memo):
                made = memo[id(self)] = Ring()
                made.next = copy.deepcopy(self.next, memo)
                return made

        ring = Ring()
        ring.next = ring
        made = copy.deepcopy(ring)
        print(made.next is made, ctypes.cast(id(ring), ctypes.py_object).value is ring)
    """
    assert printed(program_of(dedent(text))).split() == ["True", "True"]
