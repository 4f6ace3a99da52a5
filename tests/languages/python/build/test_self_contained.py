import ast

import pytest

from grader.languages.python.build.self_contained import is_self_contained
from tests.support import ROOT, grade, write_assignment


def proved(source, other=""):
    return is_self_contained([*ast.walk(ast.parse(source)), *ast.walk(ast.parse(other))], ["main", "other"])


def test_ordinary_coursework_is_self_contained():
    assert proved((ROOT / "reference/random-guess-game/python/solution/random_guess_game.py").read_text())
    assert proved("from other import Card\nfrom random import shuffle as mix\nmix([Card()])", "class Card: pass")


@pytest.mark.parametrize(
    "source",
    [
        "import builtins",
        "import os.path",
        "from random import *",
        "import random\nrandom.left = 1",
        "import random\nheld = random",
        "import random\nrandom.Random.left = 1",
        "import random\ntype(random.Random()).left = 1",
        "import random\nrandom.Random().__class__.left = 1",
        "import random\nclass Mine(random.Random): pass",
        "from time import time\ntime.left = 1",
        "import math\nmath.pi = 3",
        "import sys\nsys.stdout.close()",
        "input.left = 1",
        "__builtins__['left'] = 1",
        "setattr(print, 'left', 1)",
        "open('file', 'w')",
        "(x for x in []).gi_frame",
        "try: '{0.__class__.no}'.format(1)\nexcept AttributeError as error: error.obj",
        "match 1:\n  case object(__class__=kind): pass",
        "class Late:\n  def __del__(self): pass",
        "def late():\n  yield",
        "import other\nother.random.left = 1",
        "from other import random as held\nheld.left = 1",
        "from other import __builtins__ as held",
    ],
)
def test_any_way_out_gets_a_fork_for_each_run(source):
    assert not proved(source, "import random")


@pytest.mark.parametrize(
    "source",
    [
        "Kept.count += 1\nrandom.seed(1)\ninput()",
        "Kept.count += 1\nwhile True:\n  try: input()\n  except: pass",
        "print(end='left' * hasattr(random, 'left'))\nrandom.left = 1\ninput()",
    ],
)
def test_with_or_without_forks_nothing_reaches_the_next_run(tmp_path, source):
    checks = """
        @check("Fresh", points=1)
        def fresh(program):
            for seed in range(3):
                assert program.run(Chance(seed, first=0.5)).read() == "True 0\\n", "A run saw the last one's state."
        """
    start = "import random\nfrom other import Kept\nprint(random.random() == 0.5, Kept.count)\n"
    files = {"main.py": start + source, "other.py": "class Kept: count = 0"}
    assert grade(write_assignment(tmp_path, checks), files).score == 1
