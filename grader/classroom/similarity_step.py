"""Compares the work in a results folder, as the last step of grading or on request."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import chain

import msgspec

from grader.assignment.model import Assignment
from grader.classroom.folder import STATE, ResultsFolder
from grader.classroom.records import GradebookRow
from grader.errors import UsageError, cause_of
from grader.intake.people.person import Person
from grader.reports.similar_pairs import FOLDER, PAGE, STORED, Alike, read_alike
from grader.similarity.compared_work import HandedOut, Work
from grader.similarity.groups import one_work_a_group
from grader.storage import FORMAT, digest, read_stored

_HANDED_OUT = f"{STATE}/handed-out.json"
_EARLIER = f"{STATE}/earlier-work.json"


class _Remembered(msgspec.Struct, frozen=True, kw_only=True):
    """So that the folder can be compared again without its assignment."""

    format: int = FORMAT
    handed_out: HandedOut


class _Earlier(msgspec.Struct, frozen=True, kw_only=True):
    """The work that `grader similar --earlier` added, so that a later `grade` compares the class with it too."""

    format: int = FORMAT
    works: Sequence[Work]


def compare_graded(
    folder: ResultsFolder, assignment: Assignment, lines: Sequence[GradebookRow]
) -> tuple[Alike | None, list[str]]:
    """With notes for the instructor. It never raises, since no grade may depend on it."""
    out = folder.root / FOLDER
    try:
        groups = class_state.groups if (class_state := folder.class_state()) else ()
        version = class_version(lines, groups)
        if (alike := read_alike(out)) and alike.made_from == version and (out / PAGE).exists():
            return alike, []
        from grader.similarity.comparison import compare
        from grader.similarity.folder import refuse_unless_ours, write_comparison
        from grader.similarity.sources import handed_out_with

        refuse_unless_ours(out)
        handed_out = handed_out_with(assignment)
        folder.write(folder.root / _HANDED_OUT, msgspec.json.encode(_Remembered(handed_out=handed_out)))
        earlier = stored.works if (stored := read_stored(folder.root / _EARLIER, _Earlier)) else ()
        comparison = compare(chain(earlier, graded_works(folder, lines, groups)), handed_out)
        return write_comparison(comparison, out, made_from=version), []
    except Exception as error:
        # Nothing must link to an older comparison.
        with contextlib.suppress(OSError):
            if (out / STORED).exists():
                (out / STORED).write_bytes(b"")
        cause = str(error) if isinstance(error, UsageError) else cause_of(error)
        return None, [f"The submissions were not compared with each other, which affects no grade. ({cause})"]


def class_version(lines: Sequence[GradebookRow], groups: Sequence[Person]) -> str:
    return digest([(line.student, line.name, line.group, line.status, line.key) for line in lines], groups)


def remember_earlier_work(folder: ResultsFolder, works: Sequence[Work]) -> None:
    folder.write(folder.root / _EARLIER, msgspec.json.encode(_Earlier(works=works)))


def remembered_handout(folder: ResultsFolder) -> HandedOut | None:
    with contextlib.suppress(msgspec.DecodeError):
        stored = read_stored(folder.root / _HANDED_OUT, _Remembered)
        return stored.handed_out if stored else None
    return None


def graded_works(folder: ResultsFolder, lines: Sequence[GradebookRow], groups: Sequence[Person]) -> Iterator[Work]:
    """The files that the checks built, as they were handed in and before any mending."""

    def read(line: GradebookRow) -> Work:
        if not (record := folder.record(line.file)):
            return Work(line.student, ())
        files, result = record.hand_in.submission.files, record.grade.result
        # A build may rename a file, and holds a notebook as its code.
        paths, texts = {one.path for one in result.sources}, {one.text for one in result.sources}
        built = tuple(file for file in files if file.path in paths or file.text in texts)
        return Work(line.student, built or files, checks=result.checks)

    return one_work_a_group(lines, groups, read)
