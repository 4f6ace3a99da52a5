"""The commands and the rules of docs/moving-a-course.md, as they are written."""

import re
import shlex

import pytest

from benchmarks.suites import CART, CART_TESTS
from grader.assignment.loading import load_assignment
from grader.cli.main import main
from tests.release.kits import write
from tests.support import ROOT

PAGE = (ROOT / "docs/moving-a-course.md").read_text(encoding="utf-8")
LARGE = "def test_a_large_order(cart):\n    cart.add('desk', 9000, 1)\n    assert cart.shipping() == 0\n"


@pytest.mark.full
def test_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"old/tests/test_cart.py": CART_TESTS + LARGE, "old/solution/cart.py": CART}))
    commands = re.findall(r"^grader (.*)", PAGE, re.MULTILINE)
    assert [main(shlex.split(command)) for command in commands] == [0, 1, 0, 0]
    with open("cart/assignment.toml", "a") as settings:
        settings.write(PAGE.split("```toml\n")[1].partition("```")[0])
    assignment = load_assignment("cart")
    assert assignment.max_score == 26
    assert [check.title for check in assignment.checks if check.hidden] == ["Large orders: A large order"]
