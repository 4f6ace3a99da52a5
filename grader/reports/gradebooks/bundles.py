"""The zips of an export: feedback, Sakai's grades, and sources to compare. The same results give the same bytes."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.languages.registry import LANGUAGES
from grader.reports.gradebooks.marks import Export, Graded, about

# Canvas gives a feedback file the name of the student's own file, such as Main.java.
_RENAME_ME = b"<!-- This is your feedback. Rename this file to feedback.html, then open it in a browser. -->\n"
_ADVICE = {
    "canvas": "Upload it with Re-Upload Submissions. Canvas names each report after the student's own file, "
    "so its first line says to rename it.",
    "moodle": 'Upload it with "Upload multiple feedback files in a zip".',
    "brightspace": "Upload it with Add Feedback Files. That this matches by folder name is unconfirmed.",
    "blackboard": "Blackboard is not known to take a zip of feedback. The reports are named by username.",
}


def feedback_zip(layout: str, students: Sequence[tuple[Graded, Path]]) -> Export:
    """Each student comes with their report, whose file name is safe and unique."""
    files, failed, nameless = [], [], []
    students, personal = (
        _one_for_each_group(students) if layout in ("canvas", "moodle", "brightspace") else (students, [])
    )
    for student, report in students:
        prefix = student.lms_ids.get("feedback_prefix")
        if student.result.status == "error" and student.mark is None:
            failed.append(student)
        elif layout not in ("canvas", "moodle", "brightspace"):
            files.append((report.name, report))
        elif prefix:
            files.append((f"{prefix}/feedback.html" if layout == "moodle" else f"{prefix}feedback.html", report))
        else:
            nameless.append(student)
    notes = [_ADVICE[layout]] if layout in _ADVICE else []
    notes += about(failed, "Left out, as grading failed")
    notes += about(nameless, "Left out, as the LMS holds no file of theirs to attach feedback to")
    notes += about(personal, "Hand these back yourself, as a group gets one report and theirs has a mark of their own")
    first_line = _RENAME_ME if layout == "canvas" else b""
    return Export(_zip((name, first_line + report.read_bytes()) for name, report in files), len(files), tuple(notes))


def _one_for_each_group(students: Sequence[tuple[Graded, Path]]) -> tuple[list[tuple[Graded, Path]], list[Graded]]:
    """An LMS attaches feedback to the work, where every member can read it."""
    kept: dict[tuple[str, str], tuple[Graded, Path]] = {}
    personal = []
    for student, report in students:
        group, marking = student.result.group, student.result.marking
        steps = marking.adjustments if marking and group else ()
        if any(step.kind == "adjustment" or (step.kind == "override" and not step.item) for step in steps):
            personal.append(student)
        else:
            kept.setdefault((group, "" if group else student.result.student), (student, report))
    return list(kept.values()), personal


def with_sakai_zip(grades: Export, title: str) -> Export:
    """Sakai's Upload All looks for grades.csv in the assignment's folder."""
    advice = 'In Sakai, choose Upload All, give it the zip, and tick only "Grade file".'
    archive = _zip([(f"{_safe_file_name(title).strip('.') or 'assignment'}/grades.csv", grades.content)])
    return replace(grades, archive=archive, notes=(*grades.notes, advice))


def sources_zip(students: Sequence[tuple[Graded, Path]]) -> Export:
    """A folder for each student, named like their report. A group's work comes once, lest it match itself."""
    students = list({s.result.group or report: (s, report) for s, report in students[::-1]}.values())[::-1]
    empty = [student for student, _ in students if not student.result.sources]
    files = (file for student, report in students for file in _sources(student, report.stem))
    return Export(_zip(files), len(students) - len(empty), tuple(about(empty, "Left out, as having no source code")))


def _sources(student: Graded, folder: str) -> Iterator[tuple[str, bytes]]:
    taken: set[str] = set()
    for source in student.result.sources:
        parts = [_safe_file_name(part) for part in re.split(r"[/\\]", source.path) if part.strip(". ")]
        stem, suffix = posixpath.splitext("/".join(parts) or "source")
        if suffix == ".ipynb" and student.result.language in LANGUAGES:
            # A Result holds a notebook's code alone, which a similarity checker takes only under a source suffix.
            suffix = LANGUAGES[student.result.language].suffixes[0]
        while (stem + suffix).casefold() in taken:
            stem += "_"
        taken.add((stem + suffix).casefold())
        yield f"{folder}/{stem}{suffix}", source.text.encode(errors="replace")


def _safe_file_name(part: str) -> str:
    """MOSS cannot take spaces in a name, and a shell should not have to take the rest."""
    return re.sub(r"[^\w.-]", "_", part)[-80:]


def _zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
