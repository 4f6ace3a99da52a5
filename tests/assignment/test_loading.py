"""A mistake in assignment.toml or checks.py is reported with its file and line."""

import pytest

from grader.assignment.loading import load_assignment
from tests.authoring.drafts import marked_mistake

TOML, CHECKS = "assignment.toml", "checks.py"
ROW = '[[manual]]\nid = "a"\ntitle = "A"\npoints = 1\n'


@pytest.mark.parametrize(
    ("path", "added", "said"),
    [
        (TOML, 'strictnes = "case" #!', "Did you mean `strictness`?"),
        (TOML, 'strictness = "loose" #!', "not a strictness"),
        (TOML, "slug = “week” #!", "straight quotes"),
        (TOML, 'classes = [ #!\n  "A",\n', "not valid TOML"),
        (TOML, 'classes = ["Account.java"] #!', "Leave `.java` out"),
        (TOML, "format = 2 #!", "later Gradewright"),
        (TOML, "python_release = 3.10 #!", "in quotes"),
        (TOML, "[limits]\nmemory_mb = 0 #!", "above 0"),
        (TOML, '[limits]\nstrictness = "case" #!', "above the first [table]"),
        (TOML, '[supplied]\npython = ["gone.py"] #!', "no source file"),
        (TOML, "[supplied]\ncobol = [] #!", "unknown language"),
        (TOML, ROW + ROW.replace('"a"', '"a" #!'), "used twice"),
        (TOML, ROW + ROW.replace("1", '"1" #!'), "Expected a number, got text"),
        (TOML, ROW + '[[manual]] #!\nid = "b"\npoints = 1', "`title` is missing"),
        (TOML, ROW + 'outcome = "a" #!', "not listed"),
        (CHECKS, "def broken(: #!", "syntax"),
        (CHECKS, "import nothing_of_the_kind #!", "No module named"),
        (CHECKS, '@check("B", points=1) #!\ndef same(program): pass', "already a check"),
        (CHECKS, '@check("B", points="1") #!\ndef other(program): pass', "must be a number"),
        (CHECKS, '@check("B", points=1) #!\ndef other(): pass', "takes one argument"),
        (CHECKS, '@check("B", points=1, needs=["same"]) #!\ndef other(program): pass', "without quotes"),
        (CHECKS, '@check("B", points=1, needs=same) #!\ndef other(program): pass', "needs=["),
    ],
)
def test_the_line_marked_is_the_one_named(tmp_path, path, added, said):
    with marked_mistake(tmp_path, path, added, said):
        load_assignment(str(tmp_path))
