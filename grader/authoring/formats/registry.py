"""Recognises a course's format, and has that format's module make the assignment."""

import tempfile
from pathlib import Path

from grader.authoring.formats import check50, github_classroom, nbgrader, ok, otter, process_tests, terminal_pairs
from grader.authoring.formats.course_format import CourseFormat, Given
from grader.authoring.new import copy_contents, refuse_unless_empty
from grader.authoring.suite_import import Adopted, tried

FORMATS: tuple[CourseFormat, ...] = (check50, github_classroom, ok, otter, nbgrader)


def adopt_format(folder: Path, given: Given) -> Adopted | None:
    """None where the tests are in no such format. Any trouble leaves nothing half made."""
    write = next((one.write for one in FORMATS if one.recognises(given.tests)), None)
    if not write and process_tests.start_another_language(given):
        write = process_tests.write
    if not write and terminal_pairs.is_needed(given):
        write = terminal_pairs.write
    if not write:
        return None
    refuse_unless_empty(folder)
    with tempfile.TemporaryDirectory(prefix="gradewright-new-") as scratch:
        draft = Path(scratch, folder.resolve().name or "assignment")
        draft.mkdir()
        adopted = tried(draft, write(draft, given), given.isolation)
        copy_contents(draft, folder, set())
    return adopted
