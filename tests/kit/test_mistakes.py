"""A mistake in any of an author's files is reported with its file and line."""

import pytest

from grader.assignment.loading import load_assignment
from grader.errors import UsageError
from grader.kit.references import references_of
from grader.kit.survivors import read_survivors
from tests.kit.drafts import draft, write

TOML, CHECKS = "assignment.toml", "checks.py"
FAULTY, SURVIVORS = "reference/python/faulty.toml", "reference/python/survivors.toml"
ROW = '[[manual]]\nid = "a"\ntitle = "A"\npoints = 1\n'
GOOD = '[one]\nfails = ["same"]\n'
ENTRY = '[[survivor]]\nfile = "a"\nwas = "b"\nnow = "c"\nreason = "d"\n'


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
        (FAULTY, GOOD + "[two #!", "not valid TOML"),
        (FAULTY, GOOD + '[two]\nfails = ["sane"] #!', "Did you mean `same`?"),
        (FAULTY, GOOD + 'edit = [["a", "b"]] #!', "Did you mean `edits`?"),
        (FAULTY, GOOD + 'edits = ["a", "b"] #!', "Expected a list"),
        (FAULTY, GOOD + 'edits = [["s", "b"]] #!', "not 2 times"),
        (FAULTY, GOOD + 'remove = ["gone.py"] #!', "no file gone.py"),
        (FAULTY, GOOD + '["two words"] #!\nedits = []', "`fails` is missing"),
        (SURVIVORS, ENTRY + ENTRY + 'why = "e" #!', "unknown key `why`"),
    ],
)
def test_the_line_marked_is_the_one_named(tmp_path, path, added, said):
    draft(tmp_path, "pass", "pass")
    text = ((tmp_path / path).read_text() if (tmp_path / path).exists() else "") + added + "\n"
    write(tmp_path, {path: text})
    with pytest.raises(UsageError) as mistake:
        references_of(load_assignment(str(tmp_path)), "python")
        read_survivors(tmp_path / SURVIVORS)
    line = text.partition("#!")[0].count("\n") + 1
    assert str(mistake.value).startswith(f"{tmp_path / path}, line {line}: ")
    assert said in str(mistake.value)
