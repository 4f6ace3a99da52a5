"""A class graded on a course's own tests, beside a script that runs the framework once for each student.

The script's cost is the same for each student, so it is measured on a sample, run on all cores, and scaled up.
"""

import os
import random
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.meter import GRADER, grade, measure, spread
from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
STUDENTS, SAMPLE, FAULTY_SHARE = 100, 16, 0.3
CART = """class Cart:
    def __init__(self):
        self.costs = {}

    def add(self, item, price, quantity):
        if quantity < 1:
            raise ValueError("The quantity must be at least 1.")
        self.costs[item] = self.costs.get(item, 0) + price * quantity

    def subtotal(self):
        return sum(self.costs.values())

    def shipping(self):
        return 0 if not self.costs or self.subtotal() >= 5000 else 499
"""
CART_TESTS = """import pytest
from cart import Cart

@pytest.fixture
def cart():
    return Cart()

def test_an_empty_cart_costs_nothing(cart):
    assert cart.subtotal() == 0

def test_an_empty_cart_ships_free(cart):
    assert cart.shipping() == 0

@pytest.mark.parametrize("quantity", [1, 2, 3, 10])
def test_quantities_add_up(cart, quantity):
    cart.add("tea", 350, quantity)
    cart.add("tea", 350, 1)
    assert cart.subtotal() == 350 * (quantity + 1)

@pytest.mark.parametrize("quantity", [0, -1])
def test_a_quantity_below_one_is_refused(cart, quantity):
    with pytest.raises(ValueError):
        cart.add("tea", 350, quantity)

@pytest.mark.parametrize("subtotal, expected", [(100, 499), (4999, 499), (5000, 0), (9000, 0)])
def test_shipping(cart, subtotal, expected):
    cart.add("parcel", subtotal, 1)
    assert cart.shipping() == expected
"""
CART_FAULTS = """[boundary]
fails = ["shipping-3"]
edits = [[">= 5000", "> 5000"]]
"""


def pytest_assignment(scratch: Path) -> Path:
    for name, text in {"tests/test_cart.py": CART_TESTS, "solution/cart.py": CART}.items():
        (scratch / name).parent.mkdir()
        (scratch / name).write_text(text)
    measure([*GRADER, "new", scratch / "cart", "--tests", scratch / "tests", "--solution", scratch / "solution"])
    (scratch / "cart/reference/python/faulty.toml").write_text(CART_FAULTS)
    return scratch / "cart"


def write_class(folder: Path, assignment: Path, size: int) -> Path:
    """No two submissions are the same text, and none compiles to the same classes."""
    loaded = load_assignment(str(assignment))
    solution, *faulty = references_of(loaded, loaded.languages[0])
    draw = random.Random(0)
    for number in range(size):
        for file in (draw.choice(faulty) if draw.random() < FAULTY_SHARE else solution).submission.files:
            text = {
                ".java": file.text.rstrip().removesuffix("}")
                + f"    private int helper{number}() {{ return 0; }}\n}}\n",
                ".py": f"{file.text}\nSTUDENT = {number}\n",
                ".ipynb": file.text.replace("import pandas as pd", f"import pandas as pd; student = {number}"),
            }[Path(file.path).suffix]
            (folder / f"sample{number:03}").mkdir(parents=True, exist_ok=True)
            (folder / f"sample{number:03}" / file.path).write_text(text, encoding="utf-8")
    return folder


def plain_script(kind: str, assignment: Path) -> str:
    """What a course would run in each student's folder."""
    tests = shlex.quote(str(assignment / "tests"))
    if kind == "pytest":
        return f"cp {tests}/*.py . && PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest -q"
    names = ("junit-platform-console", "junit-platform-reporting", "picocli")
    jars = [*load_assignment(str(assignment)).libraries.files, *(f"/usr/share/java/{name}.jar" for name in names)]
    path = os.pathsep.join(map(str, jars))
    launcher = "org.junit.platform.console.ConsoleLauncher"
    return f"javac -cp {path} -d out *.java {tests}/*.java && java -cp {path}:out {launcher} -c CartTest"


def suites(folder: Path, repeats: int) -> Iterator[tuple[str, ...]]:
    yield f"Class of {STUDENTS}", "Wall, s", "CPU for each, s", "The script: wall, s", "Times our wall time"
    for kind, assignment in (
        ("JUnit", EXAMPLES / "shopping-cart"),
        ("pytest", pytest_assignment(folder)),
        ("pandas notebook", EXAMPLES / "rainfall"),
    ):
        yield kind, *_compared(kind, assignment, folder / kind, repeats)


def _compared(kind: str, assignment: Path, scratch: Path, repeats: int) -> tuple[str, ...]:
    grade(str(assignment), write_class(scratch / "first", assignment, 1), scratch / "out")  # Fills the cache.
    students = write_class(scratch / "class", assignment, STUDENTS)
    ours, theirs = [], []
    for turn in range(repeats):
        ours.append(grade(str(assignment), students, scratch / "out"))
        if kind != "pandas notebook":
            theirs.append(_script_wall(kind, assignment, write_class(scratch / f"sample{turn}", assignment, SAMPLE)))
    own = spread([cost.wall for cost in ours], 1), spread([cost.cpu / STUDENTS for cost in ours])
    if not theirs:
        return *own, "", ""
    return *own, spread(theirs, 1), spread([wall / cost.wall for wall, cost in zip(theirs, ours, strict=True)], 1)


def _script_wall(kind: str, assignment: Path, sample: Path) -> float:
    each = f"cd {{}} && {plain_script(kind, assignment)} > said; grep -q 'tests successful\\| passed' said"
    cost = measure(["sh", "-c", f"ls | xargs -P {os.cpu_count()} -I {{}} sh -c {shlex.quote(each)}"], cwd=sample)
    return cost.wall * STUDENTS / SAMPLE
