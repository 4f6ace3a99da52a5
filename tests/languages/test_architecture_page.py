"""What docs/architecture.md tells a contributor is true."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

from grader.languages.registry import LANGUAGES
from tests.support import grade, write_assignment

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
CHECKS = """
@check("Greets", points=4)
def greets(program):
    console = program.run()
    program.expect_text(console.read(), "Name?")
    program.expect_text(console.send("Ada"), "Hello, Ada")
"""


def test_the_recipe_gives_a_language_that_holds_a_dialogue(tmp_path, monkeypatch):
    recipe = {}
    exec(dedent(re.search(r"```python\n(.*?) *```", PAGE, re.DOTALL)[1]), recipe)
    monkeypatch.setitem(LANGUAGES, "perl", recipe["Perl"]())
    assignment = write_assignment(tmp_path, CHECKS, 'main = "Hello"\nlanguages = ["perl"]\n')
    program = 'print "Name?\\n"; my $name = <STDIN>; print "{}, $name";'
    assert [grade(assignment, {"hello.pl": program.format(word)}).score for word in ("Hello", "Bye")] == [4, 0]


@pytest.mark.parametrize("page", ["architecture.md", "running.md"])
def test_every_file_that_a_page_names_exists(page):
    named = set(re.findall(r"`([\w/]+/(?:\w+\.\w+)?)`", (ROOT / "docs" / page).read_text(encoding="utf-8")))
    missing = [
        name for name in named - {"build/"} if not (ROOT / name).exists() and not any(ROOT.glob(f"grader/**/{name}"))
    ]
    assert named
    assert [name for name in missing if not name.startswith("/")] == []


def test_every_folder_is_in_the_table():
    folders = [path.parent.name for path in ROOT.glob("grader/*/__init__.py")]
    assert [name for name in folders if f"| `{name}/`" not in PAGE] == []
