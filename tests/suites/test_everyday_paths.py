"""Tests that use /tmp or /dev/stdin go in unedited, and each submission finds /tmp empty."""

import json

import pytest

from grader.sandbox.isolation import Isolation
from tests.suites.courses import SANDBOXES, adopted, edited, grading

COUNT = {"count.py": "def lines(path):\n    return len(open(path).readlines()) + 0\n"}
PYTEST = """
    import count
    def test_lines():
        with open("/tmp/gradewright-lines.txt", "a") as file:
            file.write("a\\nb\\n")
        assert count.lines("/tmp/gradewright-lines.txt") == 2
"""
JAVA = """public class Count {
    public static int lines(String path) throws Exception {
        return java.nio.file.Files.readAllLines(java.nio.file.Path.of(path)).size() + 0;
    }
}"""
JUNIT = """import org.junit.jupiter.api.*;
class CountTest {
    @Test void lines() throws Exception {
        try (var file = new java.io.FileWriter("/tmp/gradewright-lines.txt", true)) { file.write("a\\nb\\n"); }
        Assertions.assertEquals(2, Count.lines("/tmp/gradewright-lines.txt"));
    }
}"""
PROGRAM = {"count.py": "print(len(open('/dev/stdin').readlines()) + 0, file=open('/dev/stdout', 'w'))\n"}
COMMAND = "seq 2 | python3 count.py >> /tmp/gradewright-out && bash -c 'diff /tmp/gradewright-out <(echo 2)'"
CLASSROOM = {".github/classroom/autograding.json": json.dumps({"tests": [{"name": "lines", "run": COMMAND}]})}


@pytest.mark.parametrize(
    ("tests", "model"),
    [
        pytest.param({"test_count.py": PYTEST}, COUNT, id="pytest"),
        pytest.param(CLASSROOM | {"count.py": ""}, PROGRAM, id="classroom", marks=pytest.mark.full),
        pytest.param({"CountTest.java": JUNIT}, {"Count.java": JAVA}, id="junit", marks=pytest.mark.full),
    ],
)
def test_correct_work_passes_every_time_and_faulty_work_fails(tests, model, tmp_path):
    lab = adopted(tmp_path, tests, model)
    for name in SANDBOXES:
        with grading(lab, Isolation(name)) as grader:
            results = [grader(work) for work in (model, edited(model, ("+ 0", "+ 1")), edited(model, ("+ 0", "* 1")))]
        assert [result.score for result in results] == [1, 0, 1]
        assert not results[0].flag_kinds
