"""A class graded on a course's own tests, beside a script that runs the framework once for each student.

python -m benchmarks.suites [--size 100] [--only junit|pytest|notebook]

The script's cost is the same for each student, so it is measured on `--sample` of them. Its wall time for the class
is that of the sample, run on all cores, scaled up.
"""

import argparse
import os
import random
import shlex
import sys
import tempfile
from pathlib import Path

from benchmarks.meter import GRADER, grade, measure
from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
FAULTY_SHARE = 0.3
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
    jars = [*load_assignment(str(assignment)).libraries.jars, *(f"/usr/share/java/{name}.jar" for name in names)]
    path = os.pathsep.join(map(str, jars))
    launcher = "org.junit.platform.console.ConsoleLauncher"
    return f"javac -cp {path} -d out *.java {tests}/*.java && java -cp {path}:out {launcher} -c CartTest"


def compare(kind: str, scratch: Path, size: int, sample: int) -> str:
    assignment = (
        pytest_assignment(scratch) if kind == "pytest" else EXAMPLES / {"junit": "shopping-cart"}.get(kind, "rainfall")
    )
    grade(str(assignment), write_class(scratch / "first", assignment, 1), scratch / "out")  # Fills the cache.
    ours = grade(str(assignment), write_class(scratch / "class", assignment, size), scratch / "out")
    row = f"| {kind} | {size} | {ours.wall:.1f} | {ours.cpu / size:.2f} |"
    if kind == "notebook":
        return f"{row} | | |"
    students = write_class(scratch / "sample", assignment, sample)
    each = f"cd {{}} && {plain_script(kind, assignment)} > said; grep -q 'tests successful\\| passed' said"
    theirs = measure(["sh", "-c", f"ls | xargs -P {os.cpu_count()} -I {{}} sh -c {shlex.quote(each)}"], cwd=students)
    wall = theirs.wall * size / sample
    return f"{row} {wall:.1f} | {theirs.cpu / sample:.2f} | {wall / ours.wall:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--sample", type=int, default=12)
    parser.add_argument("--only", choices=["junit", "pytest", "notebook"])
    arguments = parser.parse_args()
    print(
        "| Tests | Students | Wall, s | CPU for each, s | Script: wall, s | Script: CPU for each, s | Times as fast |"
    )
    print("|---" * 7 + "|")
    for kind in [arguments.only] if arguments.only else ["junit", "pytest", "notebook"]:
        with tempfile.TemporaryDirectory() as scratch:
            print(compare(kind, Path(scratch), arguments.size, arguments.sample), flush=True)


if __name__ == "__main__":
    main()
