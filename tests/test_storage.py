import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.records import ClassState
from grader.errors import UsageError
from grader.intake.submission import SourceFile, Submission
from grader.marking.mends import keep_copy, new_mend, read_mend
from grader.marking.policy import Amount
from grader.storage import folded, read_stored, safe_name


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
        read_stored(path, ClassState)
    path.write_text('{"format": 1, "assign')
    with pytest.raises(msgspec.DecodeError):
        read_stored(path, ClassState)


def test_a_copy_to_mend_keeps_namesakes_apart_and_never_overwrites_an_edit(tmp_path):
    folder = tmp_path / "mended" / "ada"
    work = Submission("ada", (SourceFile("../a/Main.java", "one"), SourceFile("b/main.java", "two")))
    copies = keep_copy(folder, new_mend(work, {}, Amount(5), ""), tmp_path)
    assert copies == [folder / "Main.java", folder / "2-main.java"]
    copies[1].write_text("edited")
    keep_copy(folder, new_mend(work, {}, Amount(6), ""), tmp_path)
    assert read_mend(folder).applied_to(work).files == (work.files[0], SourceFile("b/main.java", "edited"))
    keep_copy(folder, new_mend(Submission("ada", work.files[:1]), {}, Amount(6), ""), tmp_path)
    assert (folder.parent / ".earlier" / "ada-1" / "2-main.java").read_text() == "edited"
