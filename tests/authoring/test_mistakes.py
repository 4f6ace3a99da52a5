"""A mistake in faulty.toml or survivors.toml is reported with its file and line."""

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of
from grader.authoring.survivors import read_survivors
from tests.authoring.drafts import marked_mistake

FAULTY, SURVIVORS = "reference/python/faulty.toml", "reference/python/survivors.toml"
GOOD = '[one]\nfails = ["same"]\n'
ENTRY = '[[survivor]]\nfile = "a"\nwas = "b"\nnow = "c"\nreason = "d"\n'


@pytest.mark.parametrize(
    ("path", "added", "said"),
    [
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
    with marked_mistake(tmp_path, path, added, said):
        references_of(load_assignment(str(tmp_path)), "python")
        read_survivors(tmp_path / SURVIVORS)
