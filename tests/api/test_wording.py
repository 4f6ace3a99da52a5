"""Dialogues are read by what their lines mean, however they are spelt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import Failure, Wording
from grader.errors import GraderFault

DICE = Wording(prompt="Roll again?", win="You win!", lose="You do not win.", total="Your total is 7.")
ECHO = """
print("Well?")
while (word := input()) != "stop":
    print("You win" if word == "six" else 1 // len(word))
    print("Well?")
"""


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("YOU  WIN\n", ["win"]),
        ("Your totl is 12\n", ["total"]),
        ("Sadly, you do not win\n\n", ["lose", "lose"]),
        ("You win!Roll again? ", ["win", "prompt"]),
        ("Bad luck\nOnce more, number 2:\n", ["other", "prompt"]),
        ("You win!Once more, number 1:\n", ["win", "prompt"]),
    ],
)
def test_each_line_gets_its_kind(text, kinds):
    assert [kind for kind, _ in DICE.read(text, "Once more, number 1:\n").lines] == kinds


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.sampled_from(["You win!", "Roll again?", "\n", "\r\n", " "]) | st.text(max_size=5)), st.text())
def test_no_text_is_lost_or_changed(pieces, opening):
    reading = DICE.read("".join(pieces), opening)
    assert reading.text == reading.said(*reading.kinds) == "".join(pieces)


def test_a_misspelt_kind_is_the_checks_fault():
    with pytest.raises(GraderFault, match="no kind 'wins'"):
        DICE.read("You win!").said("wins")


def test_replies_end_with_the_program_unless_it_is_restarted(program_of):
    program, inputs = program_of("python", ECHO), ["six", "", "a", "stop", "six"]
    first, crash = program.replies(inputs, DICE)
    assert (first.said("win"), first.said("prompt"), first.waiting) == ("You win\n", "Well?\n", True)
    assert crash.fault.kind == "ZeroDivisionError"
    replies = list(program.replies(inputs, DICE, restart_if=lambda reply: reply.said("win")))
    assert [(reply.typed, reply.ended) for reply in replies] == [(one, one == "stop") for one in inputs]


@pytest.mark.parametrize(
    ("printed", "share"), [("One, two. Three.", 0.75), ("one, two.\nThree.", 0.875), ("One, two.", 0.5), ("Four.", 0)]
)
def test_text_that_is_nearly_right_keeps_a_share(program_of, printed, share):
    with pytest.raises(Failure) as failure:
        program_of("python", ECHO).expect_text(printed, ["Other.", "One, two.\nThree."], part_marks=True)
    assert failure.value.share == share


def test_a_text_is_labelled_by_how_it_came(program_of):
    program = program_of("python", "class Box:\n    def __str__(self): return 'one'\n    def say(self): print('one')")
    box = program.new("Box")
    with program.capture() as heard:
        box.say()
    for text, label in ((str(box), "returned: one"), (heard.output, "printed:  one")):
        with pytest.raises(Failure, match=f"expected: two\n  {label}"):
            program.expect_text(text, "two")


def test_an_excused_call_is_not_shown_as_if_it_had_worked(program_of):
    program = program_of(
        "python", "class Box:\n    def fail(self):\n        raise KeyError\n    def all(self):\n        return self"
    )
    box = program.new("Box")
    program.excuse(box.absent)
    program.excuse(box.fail)
    assert [step.text for step in program._live.steps()[0]][1:] == ["box1.fail() threw KeyError"]
    with pytest.raises(Failure, match="all should return a collection, but it returned an object of the class Box"):
        program.items(box.all(), "all")
