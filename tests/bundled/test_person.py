"""Person, on the kinds of submission that its references do not show."""

from functools import partial

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.references import not_passed
from tests.support import check_named, edited_solution, submission

LANGUAGES = ["java", "python"]


solution = partial(edited_solution, "person")


@pytest.fixture
def grade(bundled_engine):
    return lambda files: bundled_engine("person").grade(submission(files))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starter_builds_and_earns_nothing_by_absence(grade, language):
    result = grade({file.path: file.text for file in load_assignment("person").starters[language]})
    assert (result.status, result.score) == ("graded", 0)
    assert check_named(result, "name-read-only").status == "blocked"
    assert check_named(result, "independent-objects").status == "blocked"


def test_a_demo_that_does_not_compile_costs_demo_alone(grade):
    result = grade(solution("java", ("david.sayName();", "david.sayName()")))
    assert not_passed(result) == {"demo"}
    assert "PersonDemo.java" in check_named(result, "demo").message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while (age >= 0) { }\n return 0;", "loop for ever"),
        ("return getNetSalary();", "StackOverflowError"),
        ("System.exit(3);\n return 0;", "ended the whole program"),
    ],
)
def test_a_method_that_does_not_return_costs_its_own_check(grade, body, words):
    result = grade(solution("java", ("return salary - TAX;", body)))
    assert not_passed(result) == {"net-salary"}
    assert words in check_named(result, "net-salary").message


@pytest.mark.parametrize("answer", ["None", "[self.name]", "self", "float('nan')"])
def test_answers_of_the_wrong_type_fail_and_are_no_fault_of_the_grader(grade, answer):
    edits = [(f"return self.{old}\n", f"return {answer}\n") for old in ("name", "salary - Person.TAX")]
    result = grade(solution("python", *edits))
    assert (result.status, not_passed(result)) == ("graded", {"accessors", "net-salary"})


def test_a_class_under_another_name_is_checked_and_flagged(grade):
    result = grade({path: text.replace("Person", "Human") for path, text in solution("python").items()})
    assert (result.score, result.flags) == (100, ("Checked Human in place of Person.",))


@pytest.mark.parametrize(
    ("language", "edit"), [("python", ("__init__", "_init_")), ("java", ("c Person(", "c void Person("))]
)
def test_a_constructor_that_never_runs_is_said_once_and_blocks_the_rest(grade, language, edit):
    lost = [check for check in grade(solution(language, edit)).checks if check.status != "passed"]
    assert [check.id for check in lost if check.status != "blocked" and check.id != "demo"] == [lost[0].id]
