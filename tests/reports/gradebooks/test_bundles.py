import io
import zipfile

import pytest

from grader.intake.lms.download import read_class
from grader.reports.gradebooks.bundles import feedback_zip, sources_zip
from grader.result import Source
from tests.intake.samples import write
from tests.reports.gradebooks.samples import graded


def unzipped(export):
    archive = zipfile.ZipFile(io.BytesIO(export.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("handed_in", "handed_back"),
    [
        ("quillada_LATE_41_7001_Main.java", "quillada_41_7001_feedback.html"),
        ("Ada Quill_7_assignsubmission_file/Main.java", "Ada Quill_7_assignsubmission_file_/feedback.html"),
        ("7-3 - Ada Quill - Oct 5, 2026 222 PM/Main.java", "7-3 - Ada Quill - Oct 5, 2026 222 PM/feedback.html"),
        ("Lab_aq_attempt_2026-10-05-14-22-10_Main.java", "aq.html"),
    ],
)
def test_feedback_is_named_as_the_download_was(tmp_path, handed_in, handed_back):
    write(tmp_path, {f"lab/{handed_in}": "x", "aq.html": "<p>Well done</p>"})
    download = read_class(tmp_path / "lab")
    students = [graded("aq", 5, **download.entries[0].lms_ids), graded("failed", None, feedback_prefix="x")]
    export = feedback_zip(download.layout, [(student, tmp_path / "aq.html") for student in students])
    files = unzipped(export)
    assert list(files) == [handed_back]
    assert files[handed_back].endswith("<p>Well done</p>")
    assert ("Rename this file" in files[handed_back]) == (download.layout == "canvas")
    assert export.notes[-1] == "Left out, as grading failed: failed."


def test_canvas_feedback_needs_an_attachment(tmp_path):
    export = feedback_zip("canvas", [(graded("typed", 0, canvas_user_id="41"), tmp_path / "typed.html")])
    assert (unzipped(export), "typed" in export.notes[-1]) == ({}, True)


def test_sources_get_safe_and_distinct_paths(tmp_path):
    paths = ["../../x.py", "/X.py", "C:\\my game.py", "src/游戏.py"]
    student = graded("ada", 5, sources=tuple(Source(path, path) for path in paths))
    files = unzipped(sources_zip([(student, tmp_path / "ada.html")]))
    assert files == dict(zip(["ada/x.py", "ada/X_.py", "ada/C_/my_game.py", "ada/src/游戏.py"], paths, strict=True))


def test_a_notebooks_code_gets_its_languages_suffix(tmp_path):
    student = graded("ada", 5, sources=(Source("lab.ipynb", "class Main {}"),))
    assert list(unzipped(sources_zip([(student, tmp_path / "ada.html")]))) == ["ada/lab.java"]
