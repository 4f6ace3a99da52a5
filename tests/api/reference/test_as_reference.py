"""What a program is held to besides its output and its result."""

import json
import shutil

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.authoring.verify_advice import older_recordings
from grader.errors import UsageError
from grader.sandbox.isolation import NO_ISOLATION
from tests.authoring.drafts import draft, recorded, verdict, write
from tests.support import ROOT, check_named, grade

USAGE = 'import sys\nprint("Name a file.", file=sys.stderr)\nsys.exit(2)'
RECEIPT = 'print("Tea: 3")\nprint("Jam: 4")\nprint("Total: 7")\nprint("Thank you!")'


def test_work_in_place_is_compared_and_a_result_is_not_asked_for(tmp_path):
    body = 'program.returns_as_reference("Main", "order", [2, 1])'
    assignment = recorded(draft(tmp_path, body, "def order(s): s.sort()"))
    assert verdict(assignment, "def order(s): s.sort(); return s").status == "passed"
    assert verdict(assignment, "def order(s): return sorted(s)").message == (
        "order([2, 1]) should leave its argument as [1, 2], but it left it as [2, 1]. "
        "Change the one that you are given, instead of returning a new one."
    )


@pytest.mark.parametrize(
    ("call", "solution"),
    [
        ('returns_as_reference("Main", "top", [2, 1]{})', "def top(s): s.sort(); return s[-1]"),
        ('acts_as_reference("Main", ("top", [2, 1]){})', "class Main:\n def top(self, s): s.sort(); return s[-1]"),
    ],
)
def test_the_author_says_whether_a_change_beside_a_result_is_required(tmp_path, call, solution):
    with pytest.raises(UsageError, match=r'line 4: .* as in top\(\[2, 1\]\).*`argument_changes="required"`'):
        recorded(draft(tmp_path, f"program.{call.format('')}", solution))
    works = [solution, solution.replace("s.sort(); return s[-1]", "return max(s)"), solution.replace("-1", "0")]
    for word, points in (("required", [1, 0, 0]), ("ignored", [1, 1, 0])):
        assignment = recorded(draft(tmp_path, "program." + call.format(f", argument_changes={word!r}"), solution))
        assert [verdict(assignment, work).points for work in works] == points
    # An earlier release recorded the same without asking.
    assert verdict(draft(tmp_path, f"program.{call.format('')}", solution), works[1]).points == 0


def test_a_wrong_exception_is_shown_with_the_calls_before_it(tmp_path):
    source = "class Main:\n def put(self): pass\n def take(self): raise IndexError"
    assignment = recorded(draft(tmp_path, 'program.acts_as_reference("Main", "put", "take")', source))
    result = verdict(assignment, source.replace("Index", "Key"))
    assert result.message == "take() should throw IndexError, but it threw KeyError."
    assert [step.text for step in result.transcript][1:] == ["main1.put()", "main1.take()"]


def test_a_returned_object_answers_the_calls_that_follow_each(tmp_path):
    source = "class Main:\n def __init__(self, n): self.n = n\n def size(self): return self.n\n"
    source += " def twice(self): return Main(2 * self.n)"
    body = 'program.acts_as_reference("Main", "twice", new=[3], after_each=["size"])'
    assignment = recorded(draft(tmp_path, body, source))
    assert verdict(assignment, source.replace("self.n", "self.other")).status == "passed"
    assert verdict(assignment, f"import dataclasses\n@dataclasses.dataclass\n{source}\n n: int").status == "passed"
    assert verdict(assignment, f"{source}\n def __iter__(self): return iter([])").status == "passed"
    result = verdict(assignment, source.replace("2 *", "2 +"))
    assert result.message == "size() should return 6, but it returned 5."
    assert [step.text for step in result.transcript if "size" in step.text][-1].startswith("main2.size()")


def test_a_recording_that_asks_nothing_of_a_returned_object_still_holds(tmp_path):
    assignment = load_assignment(str(shutil.copytree(ROOT / "tests/released/0.2.0/values", tmp_path / "values")))
    assert "stack stricter" in older_recordings(outdated_recordings(assignment, ["python"], NO_ISOLATION)).title


def test_printing_is_not_returning(tmp_path):
    assignment = recorded(draft(tmp_path, 'program.returns_as_reference("Main", "f", n=1)', "def f(n): return n"))
    result = verdict(assignment, "def f(n): print(n)")
    assert result.message.startswith("f(n=1) should return 1") and "printing a value does not return" in result.message


def test_standard_input_may_stay_unread(tmp_path):
    body = 'program.prints_as_reference(files={"in": "1\\n2\\n3\\n"}, stdin="in")'
    assignment = recorded(draft(tmp_path, body, "print(input())"))
    assert verdict(assignment, "import sys\nprint(sys.stdin.read()[0])").status == "passed"
    assert verdict(assignment, "input()\nprint(input())").status == "failed"


def test_error_output_and_exit_status(tmp_path):
    assignment = recorded(draft(tmp_path, "program.prints_as_reference(errors=True, exit_code=True)", USAGE))
    assert "exit status 2, not 1" in verdict(assignment, 'import sys\nsys.exit("Name a file.")').message
    assert "should be printed on standard error" in verdict(assignment, USAGE.replace(", file=sys.stderr", "")).message
    assert "standard error is not as it should be" in verdict(assignment, USAGE.replace("a file", "one")).message


def test_a_dialogue_that_is_nearly_right_earns_part_marks(tmp_path):
    assignment = recorded(draft(tmp_path, "program.prints_as_reference(part_marks=True)", RECEIPT))
    edits = [("you!", "you"), ("7", "8"), ("print", "str"), ('print("Thank', '1 / 0; print("Thank')]
    assert [verdict(assignment, RECEIPT.replace(*edit)).points for edit in edits] == [0.9, 0.38, 0, 0]


def test_a_notebooks_variables(tmp_path):
    assignment = draft(tmp_path, 'assert program.static("Main")["mean"] == 2, "No."', "mean = 2")
    cells = [{"cell_type": "code", "source": line} for line in ("marks = [1, 3]", "mean = sum(marks) / len(marks)")]
    assert grade(assignment, {"main.ipynb": json.dumps({"cells": cells, "nbformat": 4})}).score == 1


def test_a_supplied_module_can_be_called(tmp_path):
    write(tmp_path, {"starter/python/driver.py": "import main\ndef both(): return main.f(), main.f()"})
    body = 'assert program.static("Driver").both() == (1, 1), "No."'
    assignment = draft(tmp_path, body, "def f(): return 1", '[supplied]\npython = ["driver.py"]')
    assert verdict(assignment, "def f(): return 1").status == "passed"


@pytest.mark.parametrize("asked", ['program.static("Main").halve(2)', 'program.new("Mian")'])
def test_asking_for_what_the_model_answer_lacks_is_nobodys_zero(tmp_path, asked):
    result = grade(draft(tmp_path, asked, "def half(n): return n / 2"), {"main.py": "def half(n): return n / 2"})
    assert (result.status, result.score) == ("error", None) and "model answer lacks too" in result.message


def test_recordings_of_format_1_mark_as_they_did_until_they_are_made_again(tmp_path):
    assignment = load_assignment(str(shutil.copytree(ROOT / "tests/released/0.1.1/stats", tmp_path / "stats")))
    work = {"stats.py": "def ends(values): return [min(values), max(values)]"}
    assert check_named(grade(assignment, work), "ends").status == "passed"
    outdated = outdated_recordings(assignment, ["python"], NO_ISOLATION)
    assert "ends, mean-of-one stricter" in older_recordings(outdated).title
    save_recordings(outdated)
    again = load_assignment(str(assignment.folder))
    assert "a list where a tuple should be" in check_named(grade(again, work), "ends").message
