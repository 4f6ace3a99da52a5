"""Recognises a course's format, and has that format's module make the assignment."""

import tempfile
from pathlib import Path

from grader.authoring.formats.course_format import CourseFormat, Given
from grader.authoring.new import copy_contents, refuse_unless_empty
from grader.authoring.suite_import import Adopted, tried

FORMATS: tuple[CourseFormat, ...] = ()


def adopt_format(folder: Path, given: Given) -> Adopted | None:
    """None where the tests are in no such format. Any trouble leaves nothing half made."""
    if not (known := next((one for one in FORMATS if one.recognises(given.tests)), None)):
        return None
    refuse_unless_empty(folder)
    with tempfile.TemporaryDirectory(prefix="gradewright-new-") as scratch:
        draft = Path(scratch, folder.resolve().name or "assignment")
        draft.mkdir()
        adopted = tried(draft, known.write(draft, given), given.isolation)
        copy_contents(draft, folder, set())
    return adopted
