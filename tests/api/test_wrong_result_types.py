"""A check that trips over the student's result fails. One with a bug of its own is an error."""

from textwrap import indent

import pytest

from tests.authoring.drafts import write
from tests.support import grade, write_assignment

WORK = """
    def echo(value): return value
    class Ear:
        def hear(self, card): ...
    def tell(ear): ear.hear(None)
    class Box:
        def __iter__(self): return iter([1])
    if __name__ == "__main__": print("many")
    """
HELPERS = """
import re, statistics
NAMES = {1: "one"}
def ask(program, value): return program.static("Main").echo(value)
def first(items, fallback=None): return items[0]
def second_is_broken(result, table): return table["typo"]
def in_a_part(program, items):
    with program.part(1): items[0]
"""
WRONG_WORK = {
    "echo(None)[0]": "Main.echo(None) gave None, but we needed a value from it.",
    "assert echo(5)[0] == 1": "Main.echo(5) gave 5, but we needed a list or another collection.",
    "one = echo('a')\necho(2)\none + 1": 'gave "a", but we needed another kind of value to work out `one + 1`',
    "for _ in echo(3): pass": "gave 3, but we needed a list",
    "[one for one in echo(3)]": "gave 3, but we needed a list",
    "[one.upper() for one in echo([1])]": "gave [1], but we needed something that has `upper`",
    "low, high = echo([1, 2, 3])": "we needed 2 values together",
    "echo({'a': 1})['b']": "we needed the key 'b' in it",
    "NAMES[echo(2)]": "gave 2, but we needed another value",
    "words = echo('a').split()\nwords[1]": 'gave "a"',
    "seen = []\nseen.append(echo('a'))\nsum(seen)": 'gave "a"',
    "assert 1 == 2, f'{echo(None):.2f}'": "gave None",
    "assert echo('a') > 1": 'gave "a"',
    "assert len(echo(4)) == 1": "gave 4",
    "1 / echo(0)": "gave 0",
    "statistics.mean(echo([]))": "gave []",
    "first(ask(program, 7))": "gave 7",
    "in_a_part(program, echo(7))": "gave 7",
    "sorted(echo([1, 2]), key=lambda pair: pair[1])": "gave [1, 2]",
    "(program.static('Main')\n  .echo(1)\n  .upper())": "gave 1",
    "len(echo(program.static('Main').Box()))": "gave box1",
    "for one in program.static('Main').Box(): one[0]": "the items of box1 gave [1]",
    "program.expect_text(echo(5), 'five')": "gave 5",
    "program.expect_items(echo(5), [5], 'No.')": "gave 5",
    "for _ in program.each(echo(5)): pass": "gave 5",
    "echo(program.static('Main').Box())[1:]": "We expected a list or a text, but got box1",
    "echo(given := [])\nprogram.after(given)[0]": "not in the form",
    "program.instances('Box')[0]": "not in the form",
    "program.static('Main').tell(program.implement('Ear', lambda card: card.suit()))": "called our hear(None), but",
    "program.once(ask, 7)[0]": "not in the form",
    "int(program.output())": "not in the form",
    "console = program.run()\nre.search('[0-9]', console.read())[0]": "not in the form",
    "with program.capture() as heard: echo(1)\nheard.logs[0]": "not in the form",
}
BUGS = [
    "echo(None)\nNone.upper()",
    "assert echo(1) == NAMES[2], 'No.'",
    "assert echo(1) == NAMES[2]",
    "for one in program.each([1]): echo(one), one[0]",
    "echo(1) + undefined",
    "second_is_broken(echo(1), NAMES)",
    "first(echo([1]), 2, 3)",
    "program.shw(echo(1))",
    "program.run().snd('a')",
    "program.expect_answer(echo(1), 'echo', give=1, because='So')",
    "raise ValueError(echo(1))",
    "len(program.static('Main'))",
]


def assignment_of(folder, bodies):
    checks = [
        f'@check("C{at}", points=1)\ndef c{at}(program):\n' + indent(f"echo = program.static('Main').echo\n{body}", " ")
        for at, body in enumerate(bodies)
    ]
    return write_assignment(folder, "\n".join([HELPERS, *checks]))


def test_wrong_work_fails_with_a_word_on_the_result(tmp_path):
    result = grade(assignment_of(tmp_path, WRONG_WORK), {"main.py": WORK})
    said = dict(zip(WRONG_WORK, (check.message for check in result.checks), strict=True))
    assert {body: message for body, message in said.items() if WRONG_WORK[body] not in message} == {}
    assert (result.status, result.score) == ("graded", 0)


def test_a_bug_in_a_check_stays_an_error(tmp_path):
    result = grade(assignment_of(tmp_path, BUGS), {"main.py": WORK})
    assert [body for body, check in zip(BUGS, result.checks, strict=True) if "no fault" not in check.message] == []
    assert (result.status, result.score) == ("error", None)


@pytest.mark.parametrize(("body", "status"), [("echo('a').uper()", "error"), ("echo('a').upper()", "graded")])
def test_the_model_answer_shows_whose_fault_it_is(tmp_path, body, status):
    write(tmp_path, {"reference/python/solution/main.py": WORK})
    result = grade(assignment_of(tmp_path, [body]), {"main.py": "def echo(value): return 1"})
    assert result.status == status and ("checks.py, line" in result.message) == (status == "error")


def test_in_java(tmp_path):
    work = {"Main.java": "class Main { static int echo(int n) { return n; } }"}
    [check] = grade(assignment_of(tmp_path, ["echo(5)[0]"]), work).checks
    assert check.message == "Main.echo(5) gave 5, but we needed a list or another collection."


def test_each_place_that_takes_a_reply_is_known(tmp_path):
    body = (
        "from grader import Wording\n"
        "def talk(): yield from program.replies([1, 2], Wording())\n"
        "replies = talk()\nnext(replies)\nint(next(replies).text)"
    )
    result = grade(
        assignment_of(tmp_path, [body]),
        {"main.py": "def echo(): ...\nif __name__ == '__main__':\n while input(): print(0j)"},
    )
    assert (result.status, result.score) == ("graded", 0)
    assert "not in the form" in result.checks[0].message
