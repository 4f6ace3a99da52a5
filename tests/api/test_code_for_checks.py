"""Stubs and the starter's own code earn nothing for what they lack."""

import pytest

from grader.grading.engine import Engine, Options
from tests.authoring.drafts import write
from tests.support import grade, submission, write_assignment

CHECKS = """
    @check("No loop", points=1)
    def no_loop(program):
        program.expect_none(program.code.only("total").uses("loop"), "Use no loop.")

    @check("Private", points=1)
    def private(program):
        program.expect_none(program.code.exposed_fields(), "Hide them.")
    """
JAVA = "class Main {{ {} int total(int n) {{ {} }} int given(int n) {{ return n + 1; }} }}".format
PYTHON = "class Main:\n {}\n def total(self, n):\n  {}\n def given(self, n): return n + 1\n".format
WORKS = {
    "Main.java": [
        (JAVA("", "int sum = 0; return sum;"), [0, 0]),
        (JAVA("// Ada\n", "int sum=0;\n /* later */ return sum;"), [0, 0]),
        (JAVA("", "throw new IllegalStateException();"), [0, 0]),
        (JAVA("private int count;", "return 0;"), [0, 1]),
        (JAVA("", "int sum = n; return sum;"), [1, 1]),
    ],
    "main.py": [
        (PYTHON("", "sum = 0; return sum"), [0, 0]),
        (PYTHON("# Ada", "'Adds.'\n  sum=0; return sum  # later"), [0, 0]),
        (PYTHON("", "pass"), [0, 0]),
        (PYTHON("_count = 0", "return 0"), [0, 1]),
        (PYTHON("", "sum = n; return sum"), [1, 1]),
    ],
}


@pytest.mark.parametrize(("language", "path"), [("java", "Main.java"), ("python", "main.py")])
def test_only_the_students_own_code_earns_for_what_it_lacks(tmp_path, language, path):
    write(tmp_path, {f"starter/{language}/{path}": WORKS[path][0][0]})
    with Engine(write_assignment(tmp_path, CHECKS, 'classes = ["Main"]'), Options()) as engine:
        results = [engine.grade(submission({path: text})) for text, _ in WORKS[path]]
    assert [[check.points for check in result.checks] for result in results] == [points for _, points in WORKS[path]]
    assert results[0].checks[0].message.startswith("This is judged once you have written total.")


def test_fields_are_the_work_of_a_class_without_methods(tmp_path):
    assignment = write_assignment(tmp_path, CHECKS.replace('"total"', '"Main"'), 'classes = ["Main"]')
    scores = [grade(assignment, {"main.py": f"class Main:\n {body}"}).score for body in ("pass", "_count: int = 0")]
    assert scores == [0, 2]


def test_a_fixed_value_is_enough_where_the_model_answer_has_no_more(tmp_path):
    write(tmp_path, {"reference/python/solution/main.py": "def total(): return 5050"})
    assignment = write_assignment(tmp_path, CHECKS, 'classes = ["Main"]')
    assert grade(assignment, {"main.py": "def total(): return 5050"}).score == 2
