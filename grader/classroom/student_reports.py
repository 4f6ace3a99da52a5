"""From a student's stored grade and what people decided to their Result, report and row. No code is run for this."""

import zlib
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from grader.classroom.records import Grade, GradebookRow, GradedAttempt, GradeKey, HandIn, Record
from grader.marking import fields
from grader.marking.applying import NOTHING_YET, flags_of, marks_of, timing_of
from grader.marking.decisions import Decided
from grader.marking.fields import Rubric
from grader.marking.line_comments import line_notes
from grader.marking.marks import Mercy, mark
from grader.marking.mends import Mend, mend_digest, work_digest
from grader.marking.policy import Policy
from grader.reports.feedback import is_item_deduction, item_points
from grader.reports.student_page import student_page
from grader.reports.summary import Summary, summarise
from grader.result import Flag, Points, Result, Written, tidy
from grader.storage import digest

MEND_AWAITS = Flag(
    "ungraded_mend", "The mended copy has not been graded yet. Run the same `grader grade` command again."
)
LATER_COMMITS = Flag(
    "later_commits",
    "Has an extension, but --as-of leaves out the later commits. To grade them, give the files without their .git.",
)


@dataclass(frozen=True)
class ReportInputs:
    """All that a student's published files depend on, apart from the automatic grade."""

    file: str
    hand_in: HandIn
    decided: Decided
    policy: Policy
    rubric: Rubric
    submitted_at: datetime | None
    show_hidden: bool

    @property
    def mend(self) -> Mend | None:
        mend = self.decided.values.get(fields.MEND)
        return mend if isinstance(mend, Mend) else None

    def mended_key(self, key: GradeKey) -> GradeKey | None:
        """Of the grade that the mend needs, if it is of this work and changes it."""
        mend, work = self.mend, self.hand_in.submission
        if mend and mend.terms.work == key.work and mend.changes(work):
            return replace(key, work=work_digest(mend.applied_to(work)))
        return None

    def made_from(self, key: GradeKey) -> str:
        return digest(self, key)


@dataclass(frozen=True)
class MarkedResult:
    result: Result
    line: GradebookRow
    summary: Summary


@dataclass(frozen=True)
class RenderedFiles:
    """Ready to be written, so that the one process which writes has little to do."""

    line: GradebookRow
    summary: Summary
    result: bytes
    report: bytes
    record: bytes


def apply_marks(inputs: ReportInputs, grade: Grade, mended: Grade | None) -> MarkedResult:
    work, mend, decided = inputs.hand_in.submission, inputs.mend, inputs.decided
    versions = inputs.hand_in.versions
    flags, mercy = list(flags_of(decided, inputs.rubric, versions)), None
    if mend and mended:
        diff = mend.diff(work, grade.result, mended.result)
        mercy = Mercy(_with_identity(mended.result, inputs), mend.terms.deduction, mend.terms.reason, diff)
    elif mend and mend.terms.work != grade.key.work:
        flags.append(Flag("outdated_mend", "The work has changed since it was mended, so the mended copy is not used."))
    elif mend:
        unedited = Flag("unused_mend", "The copy to mend has not been edited yet, so nothing is deducted.")
        flags.append(MEND_AWAITS if mend.changes(work) else unedited)
    if fields.EXTENSION in decided.values and not work.files and fields.TOTAL not in decided.values:
        flags.append(NOTHING_YET)
    if fields.EXTENSION in decided.values and inputs.hand_in.later_commits:
        flags.append(LATER_COMMITS)
    automatic = mended.result if mended and mended.result.status == "error" else grade.result
    shown = mended.result if mended and (mended.result.score or 0) > (automatic.score or 0) else automatic
    handed_in = {file.path: file.text for file in work.files} | {one.path: one.text for one in grade.result.sources}
    notes = line_notes(decided, handed_in, handed_in | {file.path: file.text for file in shown.sources}, versions)
    marks = replace(marks_of(decided, inputs.rubric), line_comments=notes)
    timing = timing_of(decided, inputs.submitted_at, inputs.hand_in.known.late)
    timing = replace(timing, not_before=inputs.hand_in.not_before)
    result = mark(_with_identity(automatic, inputs), marks, inputs.policy, timing, mercy, inputs.rubric.extra_points)
    result = result.flagged(*flags)
    summary = summarise(result, f"reports/{quote(inputs.file)}.html")
    return MarkedResult(result, _gradebook_row(result, inputs, grade.key), summary)


def render_files(
    inputs: ReportInputs, grade: Grade, mended: Grade | None, others: tuple[GradedAttempt, ...] = ()
) -> RenderedFiles:
    made = apply_marks(inputs, grade, mended)
    stored, report = made.result.to_json(), student_page(made.result, show_hidden=inputs.show_hidden).encode()
    record = Record(
        hand_in=inputs.hand_in,
        grade=grade,
        mended=mended,
        made_from=inputs.made_from(grade.key),
        checksums=(zlib.crc32(stored), zlib.crc32(report)),
        line=made.line,
        summary=msgspec.Raw(msgspec.json.encode(made.summary)),
        others=others,
    )
    return RenderedFiles(made.line, made.summary, stored, report, msgspec.json.encode(record))


def summary_if_current(record: Record, made_from: str) -> Summary | None:
    """None where the student's files must be made again."""
    if record.made_from != made_from or record.line.has_ungraded_mend:
        return None
    try:
        return msgspec.json.decode(record.summary, type=Summary)
    except msgspec.DecodeError:
        return None


def _with_identity(result: Result, inputs: ReportInputs) -> Result:
    known, work = inputs.hand_in.known, inputs.hand_in.submission
    return replace(
        result,
        student=known.student,
        name=known.name,
        group=known.group,
        notes=(*known.notes, *work.notes, *result.notes),
        written=tuple(Written(name, quote(f"written/{inputs.file}/{name}")) for name in inputs.hand_in.written),
    ).with_flags((*known.flags, *work.flags, *result.all_flags))


def _gradebook_row(result: Result, inputs: ReportInputs, key: GradeKey) -> GradebookRow:
    steps = result.marking.adjustments if result.marking else ()
    sums: dict[str, Points] = {}
    for step in steps:
        if step.points is not None:
            kind = "manual" if is_item_deduction(step) else step.kind
            sums[kind] = tidy(sums.get(kind, 0) + step.points)
    return GradebookRow(
        student=result.student,
        file=inputs.file,
        name=result.name,
        lms_ids=inputs.hand_in.known.lms_ids,
        status=result.status,
        language=result.language,
        score=result.score,
        total=result.marking.total if result.marking else result.score,
        checks={check.id: check.points for check in result.checks},
        adjustments=sums,
        unmarked=len(result.unmarked),
        submitted_at=result.marking.submitted_at if result.marking else None,
        flags=result.all_flags,
        message=result.message if result.status == "error" else "",
        key=key,
        mend=mend_digest(inputs.mend),
        group=result.group,
        item_marks=item_points(result),
    )
