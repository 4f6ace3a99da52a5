from dataclasses import replace

import pytest

from grader.intake.submission import SourceFile
from grader.result import CheckResult, Step
from grader.similarity.comparison import compare
from grader.similarity.misspellings import english_words, intended_word
from grader.similarity.shared_quirks import Quirk
from tests.similarity.classes import handed_out, honest, pair_of

GAME = handed_out("random-guess-game")


def traces(extra, holders, wrong_output=None, given=GAME):
    """Between the first two of the class, where the first `holders` have an extra file."""
    works = list(honest("random-guess-game", "python"))
    steps = (Step("output", "Hello"), Step("output", wrong_output, marked=True))
    checks = (CheckResult("hints", "The hints", "failed", 0, 5, transcript=steps),) if wrong_output else ()
    for at in range(holders):
        works[at] = replace(works[at], files=(*works[at].files, SourceFile("extra.py", extra)), checks=checks)
    both = works[0].id, works[1].id
    return pair_of(compare(works, given, asked_for=[both]), *both).traces


@pytest.mark.parametrize(
    ("extra", "output", "trace"),
    [
        ("# no idea why this works!", None, Quirk("comment", "no idea why this works!", 0)),
        ("def recieve_it(): go()", None, Quirk("spelling", "recieve", 0, "receive")),
        ("print('Bye for now, pal')", None, Quirk("text", "Bye for now, pal", 0)),
        ("", "Too Lo!", Quirk("output", "Too Lo!", 0, "The hints")),
    ],
)
def test_a_trace_counts_only_while_it_is_rare(extra, output, trace):
    assert trace in traces(extra, 2, output)
    assert replace(trace, others=1) in traces(extra, 3, output)
    assert trace.text not in [found.text for found in traces(extra, 6, output)]


def test_a_check_that_marks_no_line_is_traced_by_its_message():
    failed = (CheckResult("card", "Cards", "failed", 0, 5, message='It is "1 of Hearts".'),)
    works = [replace(one, checks=failed * (at < 2)) for at, one in enumerate(honest("random-guess-game", "python"))]
    both = works[0].id, works[1].id
    assert (
        Quirk("failure", 'It is "1 of Hearts".', 0, "Cards")
        in pair_of(compare(works, GAME, asked_for=[both]), *both).traces
    )


def test_the_handout_and_an_editor_leave_no_trace():
    given = replace(GAME, handout="First, draw the secret\nnumber. Then ask.")
    assert traces("# Draw the secret number\n# TODO Auto-generated method stub", 2, given=given) == traces("", 2)


@pytest.mark.parametrize(("slip", "word"), [("seperate", "separate"), ("occured", "occurred"), ("lenght", "length")])
def test_a_slip_is_traced_to_its_word(slip, word):
    assert intended_word(slip, english_words()) == word


@pytest.mark.parametrize("word", ["players", "horse", "prayer", "played", "elementos", "multiples"])
def test_another_word_is_no_slip(word):
    assert intended_word(word, {"player", "house", "elements", "multiplies"}) is None
