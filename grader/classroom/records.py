"""What a results folder remembers between runs. These are stored formats: add fields with defaults."""

from datetime import datetime

import msgspec

from grader.intake.lms.attempt_choice import AttemptRule
from grader.intake.lms.attempts import ReadOptions
from grader.intake.people.person import FORMERLY, HANDLE, Person
from grader.intake.submission import Submission
from grader.marking.fields import Rubric
from grader.marking.history import Member
from grader.marking.policy import Policy
from grader.marking.times_file import Time
from grader.result import Flag, Points, Result, Status
from grader.storage import digest

FORMAT = 2


class Listing(msgspec.Struct, frozen=True):
    """An Entry of the download, without its files."""

    student: str
    name: str = ""
    submitted_at: datetime | None = None
    late: bool | None = None
    lms_ids: dict[str, str] = {}
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    group: str = ""
    """The id of the work, for each member of the group that handed it in."""
    members: tuple[Person, ...] = ()
    """Of the group, where the download names them."""


class HandIn(msgspec.Struct, frozen=True):
    """One student's work as it is graded, put together from their attempts."""

    submission: Submission
    """With only the notes and flags that come from reading its files and choosing the attempt."""
    found: Listing | None
    """As a download last listed the student. None for somebody who is only on the roster."""
    known: Listing
    """With all that the roster adds."""
    written: dict[str, str] = {}
    """A digest of each piece of written work, by its name in the student's folder under written/."""
    time: datetime | None = None
    """When it was handed in, by a times file or else by the download."""
    not_before: datetime | None = None
    """Where it has no time: that of the attempt before it."""
    later_commits: int = 0
    """Those that --as-of leaves out."""
    age: int = 0
    """Where the best attempt counts: how many newer ones there are."""
    marked_by_code: bool = False
    """Marks may name this work by the version that leaves its written work out."""

    def without_files(self) -> "HandIn":
        return msgspec.structs.replace(self, submission=Submission(self.submission.student, ()))

    @property
    def student(self) -> str:
        return self.known.student

    @property
    def versions(self) -> tuple[str, ...]:
        """What marks call this work. It changes with the source, the written work, and a new attempt in the LMS."""
        found = self.found
        attempt = found and (
            found.submitted_at,
            found.late,
            {k: v for k, v in found.lms_ids.items() if k not in (HANDLE, FORMERLY)},
        )
        texts = sorted(file.text for file in self.submission.files)
        without = "v" + digest(texts, attempt)[:8]
        version = "v" + digest(without, sorted(self.written.values()))[:8] if self.written else without
        return (version, without) if self.marked_by_code else (version,)


class GradeKey(msgspec.Struct, frozen=True):
    """What an automatic Result depends on, as far as that is known before the checks run."""

    work: str
    assignment: str
    seed: int
    language: str | None
    isolation: str
    grader: str
    tools: str = ""
    """The versions of the compiler or interpreter that the work needs."""
    data: str = ""
    """A digest of the student's data files."""


class Grade(msgspec.Struct, frozen=True):
    key: GradeKey
    result: Result
    """As the engine gave it, before any marking."""
    inputs: dict[str, str] = {}
    """The digests of what the checks were seen to import or read. The grade holds only while they are the same."""


class GradedAttempt(msgspec.Struct, frozen=True):
    hand_in: HandIn
    grade: Grade
    mended: Grade | None


class GradebookRow(msgspec.Struct, frozen=True):
    """One student's row of the gradebook, with what is needed to say later why it moved."""

    student: str
    file: str
    """The name of the student's files, without a suffix."""
    name: str
    lms_ids: dict[str, str]
    status: Status
    language: str | None
    score: Points | None
    total: Points | None
    checks: dict[str, Points]
    adjustments: dict[str, Points]
    """The sum of each kind."""
    unmarked: int
    submitted_at: str | None
    flags: tuple[Flag, ...]
    message: str
    key: GradeKey
    mend: str
    group: str = ""
    item_marks: dict[str, Points] = {}
    """The net mark of each manual item that has one."""

    @property
    def has_ungraded_mend(self) -> bool:
        return any(flag.kind == "ungraded_mend" for flag in self.flags)


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """Enough to mark, mend and regrade one student, even after they vanish from the download."""

    format: int = FORMAT
    hand_in: HandIn
    grade: Grade
    mended: Grade | None
    made_from: str
    """A digest of all that the published Result and report depend on."""
    checksums: tuple[int, int]
    """Of the published Result and report."""
    line: GradebookRow
    summary: msgspec.Raw
    """The dashboard's Summary, which can be made again if its shape changes."""
    others: tuple[GradedAttempt, ...] = ()
    """Where the best attempt counts. A decision may make one of these the best."""

    @property
    def attempts(self) -> list[GradedAttempt]:
        """Newest first."""
        counted = GradedAttempt(self.hand_in, self.grade, self.mended)
        return sorted((counted, *self.others), key=lambda attempt: attempt.hand_in.age)


class ClassState(msgspec.Struct, frozen=True, kw_only=True):
    """The class as the last finished run left it, and the settings that are remembered."""

    format: int = FORMAT
    assignment: str
    title: str = ""
    layout: str = ""
    finished: bool = False
    policy: Policy = Policy()
    times: tuple[Time, ...] = ()
    roster: tuple[Person, ...] = ()
    groups: tuple[Person, ...] = ()
    encoding: str | None = None
    rubric: Rubric = Rubric()
    version: int | None = None
    """Of the history, as far as the class's files show it."""
    lines: tuple[GradebookRow, ...] = ()
    location: str = ""
    """The assignment's folder, for grading a mend."""
    show_hidden: bool = False
    attempt: AttemptRule = "latest"
    seed: int = 0
    language: str | None = None
    subfolder: str = ""
    as_of: datetime | None = None
    notes: tuple[str, ...] = ()
    """For the dashboard, about the download and the roster."""

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.subfolder, self.as_of and self.policy.local(self.as_of), self.encoding)

    def members(self) -> dict[str, Member]:
        return {line.student: Member(line.name, line.lms_ids, line.group) for line in self.lines}
