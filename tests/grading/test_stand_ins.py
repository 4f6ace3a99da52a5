import pytest

from grader.api.case_choices import Plan
from grader.assignment.loading import load_assignment
from grader.grading.case_code import CaseCode
from grader.grading.engine import Engine, Options
from grader.grading.replaying import replay
from tests.authoring.drafts import write
from tests.support import grade, submission, write_assignment

CHECKS = """
    @check("It counts", points=1)
    def counts(program):
        counter = program.new("Counter")
        counter.click()
        assert counter.get_count() == 1, "It should count."

    @check("No loops", points=1)
    def no_loops(program):
        assert not program.code.only("Counter").uses("loop"), "It has a loop."
    """
COUNTERS = {
    "java": "class {} {{ int n; void click() {{ while (n < 1) n++; }} int getCount() {{ return n; }} }}",
    "py": "class {}:\n n = 0\n def click(self):\n  while self.n < 1: self.n += 1\n def get_count(self): return self.n",
}


@pytest.fixture
def counter(tmp_path):
    return write_assignment(tmp_path, CHECKS, 'classes = ["Counter"]')


@pytest.mark.parametrize("suffix", COUNTERS)
def test_a_class_is_found_by_its_members_and_its_design_is_judged(counter, suffix):
    result = grade(counter, {f"Clicker.{suffix}": COUNTERS[suffix].format("Clicker")})
    assert [check.message for check in result.checks] == ["", "It has a loop."]
    assert result.flags[0] == "Checked Clicker in place of Counter." and "rename" in result.notes[0]


def test_a_class_with_more_fields_than_methods_is_found_in_the_file_of_the_right_name(counter):
    source = COUNTERS["py"].format("Clicker").replace("n = 0", "n = 0\n step = 1\n limit = 9")
    assert grade(counter, {"counter.py": source}).flags[0] == "Checked Clicker in place of Counter."


def test_a_helper_is_not_taken_for_a_class_that_is_missing(counter):
    result = grade(counter, {"counter.py": "class Node:\n def __init__(self): self.click = 0\n def link(self): pass"})
    assert [check.status for check in result.checks] == ["failed", "blocked"] and "in place" not in str(result.flags)


def test_of_two_that_fit_the_one_that_does_better_is_taken(counter):
    work = {f"{name}.py": COUNTERS["py"].format(name) for name in ("Clicker", "Tally")}
    result = grade(counter, work | {"Clicker.py": work["Clicker.py"].replace("< 1", "< 2")})
    assert (result.score, result.flags[0]) == (1, "Checked Tally in place of Counter.")


@pytest.mark.parametrize(
    "work",
    [
        "class Menu:\n def click(self): pass\n def uses(self): pass\n def only(self): pass",
        "class Menu:\n def __init__(self, title): pass",
        "def click(): pass\ndef get_count(): return 1",
        COUNTERS["py"].format("Menu").replace("< 1", "< 2"),
    ],
    ids=["words of checks.py", "no members seen", "a module", "no better"],
)
def test_what_does_not_fit_or_does_no_better_is_no_stand_in(counter, work):
    result = grade(counter, {"menu.py": work})
    assert result.score == 0 and "stand_in" not in result.flag_kinds and "in its place" not in str(result.notes)
    assert "no class named Counter" in result.checks[0].message


def test_two_renamed_classes_that_every_check_needs_together(tmp_path):
    checks = """
        @check("It holds a card", points=1)
        def holds(program):
            hand, card = program.new("Hand"), program.new("Card", 7)
            hand.add(card)
            assert (hand.size(), str(card)) == (1, "7"), "No."
        """
    work = """
        class Pile:
            def add(self, card): pass
            def size(self): return 1
        class Tile:
            def __init__(self, number): self.number = number
            def __str__(self): return str(self.number)
        """
    result = grade(write_assignment(tmp_path, checks, 'classes = ["Card", "Hand"]'), {"game.py": work})
    assert (result.score, result.flags) == (1, ("Checked Tile in place of Card.", "Checked Pile in place of Hand."))


def test_one_check_alone_and_its_replay_have_the_same_stand_in(counter):
    work = {"clicker.py": COUNTERS["py"].format("Clicker")}
    (alone,) = grade(counter, work, only=("no-loops",)).checks
    with (
        Engine(counter, Options()) as engine,
        replay(engine, submission(work), CaseCode("no-loops", 0, Plan())) as again,
    ):
        assert alone.message == again.verdict.message == "It has a loop."


def test_a_class_is_found_by_its_interface_beside_the_empty_starter(tmp_path):
    files = {
        "clicking.py": "import abc\nclass Clicking(abc.ABC):\n @abc.abstractmethod\n def click(self): ...",
        "counter.py": "from clicking import Clicking\nclass Counter(Clicking):\n def click(self): pass",
    }
    write(tmp_path / "starter/python", files)
    assignment = write_assignment(tmp_path, CHECKS, 'classes = ["Counter"]\n[supplied]\npython = ["clicking.py"]')
    mine = "from clicking import Clicking\n" + COUNTERS["py"].format("Mine(Clicking)")
    result = grade(assignment, {**files, "mine.py": mine, "another.py": COUNTERS["py"].format("Another")})
    assert (result.score, result.flags[0]) == (1, "Checked Mine in place of Counter.")


def test_a_module_is_found_by_its_functions(tmp_path):
    checks = '@check("Twice", points=1)\ndef twice(program): assert program.static("Solution").twice(2) == 4, "No."'
    assignment = write_assignment(tmp_path, checks, 'classes = ["Solution"]')
    result = grade(assignment, {"sol.py": "def twice(n): return 2 * n", "try_it.py": "def test_twice(): pass"})
    assert (result.score, result.flags) == (1, ("Checked sol.py in place of solution.py.",))


def test_a_name_that_the_model_answer_lacks_is_the_authors_error(tmp_path):
    write_assignment(tmp_path, CHECKS.replace('only("Counter")', 'only("Counter.clik")'), 'classes = ["Counter"]')
    work = {"counter.py": COUNTERS["py"].format("Counter")}
    write(tmp_path / "reference/python/solution", work)
    result = grade(load_assignment(str(tmp_path)), work)
    assert result.status == "error" and "model answer has nothing of that name" in result.message
