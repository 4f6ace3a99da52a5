"""A student's name is hidden from an anonymous marker."""

from grader.desk.anonymity import without_name
from grader.result import TraceStep


def test_a_name_is_blanked_in_the_variables_of_a_step():
    step = TraceStep("main.py", 1, variables={"author": '"Mina Oak"', "Oak_total": "3"})
    assert "Oak" not in repr(without_name(step, "s1", "Mina Oak"))


def test_a_name_of_two_letters_is_blanked_and_code_that_resembles_it_is_not():
    shown = without_name("Io was ill. Ask Ms Wu about IO and io.open, de facto.", "s1", "Io de Wu")
    assert shown == "▒▒▒▒ was ill. Ask Ms ▒▒▒▒ about IO and io.open, de facto."
