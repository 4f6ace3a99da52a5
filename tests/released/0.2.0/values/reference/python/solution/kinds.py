from dataclasses import dataclass
from enum import Enum


@dataclass
class Point:
    x: int
    y: int


class Suit(Enum):
    HEARTS = 1


def nothing():
    return None


def truth():
    return True


def huge():
    return 2**70


def third():
    return 1 / 3


def not_a_number():
    return float("nan")


def endless():
    return float("-inf")


def text():
    return "Peña\n中"


def raw():
    return bytes([1, 2])


def pair():
    return (1, "a")


def letters():
    return {"b", "a"}


def table():
    return {1: "one", 2: "two"}


def nested():
    return {"a": [(1, 2.5)], "b": []}


def squares():
    return (n * n for n in range(3))


def point(x, y):
    return Point(x, y)


def suit():
    return Suit.HEARTS


def grow(items):
    items.append(0)


def refuse(number):
    raise ValueError("negative")


def greet(name):
    print("Hello, " + name)


def total(items):
    return sum(items)
