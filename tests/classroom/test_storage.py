import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.mends import keep_copy, read_mend
from grader.classroom.records import Ledger
from grader.classroom.storage import folded, read_stored, safe_name
from grader.errors import UsageError
from grader.grading.marking.policy import Amount
from grader.intake.submission import SourceFile, Submission


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.text("aAé./\\: \0<李", max_size=3) | st.text(max_size=200), unique=True, max_size=6))
def test_any_ids_get_distinct_names_that_every_system_takes(ids):
    taken = set()
    for student in ids:
        name = safe_name(student, taken)
        assert folded(name) not in taken
        assert re.fullmatch(r'[^\x00-\x1f<>:"/\\|?*]+', name)
        assert name.strip(". ") == name
        assert len(name.encode()) < 200
        taken.add(folded(name))


def test_ordinary_ids_are_their_own_names():
    ids = ["s001", "Zoë O'Marsh", "ada.quill@example.edu", "李雷"]
    assert [safe_name(student) for student in ids] == ids
    assert safe_name("nul.x").startswith("_nul")


def test_a_newer_format_is_refused_and_damage_is_told_apart(tmp_path):
    path = tmp_path / "class.json"
    path.write_text('{"format": 99}')
    with pytest.raises(UsageError, match="newer"):
        read_stored(path, Ledger)
    path.write_text('{"format": 1, "assign')
    with pytest.raises(msgspec.DecodeError):
        read_stored(path, Ledger)


def test_a_copy_to_mend_keeps_namesakes_apart_and_a_notebooks_places(tmp_path):
    notebook = SourceFile("game.ipynb", "a\nb\nc\n", ("cell 1", "cell 2", "cell 3"))
    work = Submission("ada", (SourceFile("../a/Main.java", "one"), SourceFile("b/main.java", "two"), notebook))
    copies = keep_copy(tmp_path / "mended" / "ada", work, Amount(5), None, tmp_path)
    assert [copy.name for copy in copies] == ["Main.java", "2-main.java", "game.ipynb.txt"]
    copies[2].write_text("a\nnew\nb\nc\n")
    mended = read_mend(tmp_path / "mended" / "ada").applied_to(work)
    assert mended.files[:2] == work.files[:2]
    assert mended.files[2].places[:4] == ("cell 1", "cell 2", "cell 2", "cell 3")
