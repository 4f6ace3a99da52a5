"""The Result: all that is known about one graded submission, and the only input of every report.

This is a stored format. Add fields with defaults; never rename or remove one. It holds no timings and no paths of the
grading machine, so the same submission and seed give the same bytes.
"""

from collections.abc import Iterable
from typing import Literal

import msgspec

FORMAT = 1
PRIVATE_TITLE = "A hidden test"
"""What students see in place of a private title."""

Points = int | float
Status = Literal["graded", "build_failed", "no_submission", "error"]
CheckStatus = Literal["passed", "partial", "failed", "blocked"]
FlagKind = Literal[
    # About the work
    "choice_of_files",
    "unread_files",
    "edited_supplied_file",
    "stand_in",
    "unsteady_run",
    "skipped_statement",
    "tampering",
    "costly_cause",
    "forgiven_parts",
    # About whose it is, and when it came
    "choice_of_attempt",
    "inexact_match",
    "unclear_author",
    "several_students",
    "later_commits",
    "unread_history",
    "several_group_submissions",
    "not_handed_in",
    "nothing_yet",
    "unknown_time",
    "unknown_lateness",
    # About its marks
    "marked_on_older_work",
    "marked_under_another_id",
    "open_question",
    "above_maximum",
    "outdated_mend",
    "ungraded_mend",
    "unused_mend",
    "other",
]


def tidy(points: float) -> Points:
    """Two decimals at most, and 85 rather than 85.0."""
    rounded = round(points, 2)
    return int(rounded) if rounded == int(rounded) else rounded


class Finding(msgspec.Struct, frozen=True):
    """Something to look at on one line of a student's file."""

    path: str
    line: int
    message: str
    source: str = ""
    advice: str = ""
    """The cause in plain words, where `message` is a compiler's or a runtime's."""
    place: str = ""
    """Said instead of the line number where that would not help, as in "cell 3, line 2"."""

    @property
    def where(self) -> str:
        return f"{self.path}, {self.place or f'line {self.line}'}"


class Flag(msgspec.Struct, frozen=True):
    """A reason for the instructor to look at a submission. Code goes by its kind, and people read its text."""

    kind: FlagKind
    text: str


class Step(msgspec.Struct, frozen=True):
    """One line of a transcript: printed by the program, typed by us, a call that we made, or our remark."""

    kind: Literal["output", "input", "call", "log", "stderr", "remark"]
    text: str
    marked: bool = False


class Loss(msgspec.Struct, frozen=True, omit_defaults=True):
    """The points that one check lost to one cause."""

    points: Points
    mistake: str
    cause: str
    """These two are as in a CheckResult. Both are empty where the points only wait for something else."""
    message: str = ""
    finding: Finding | None = None
    blocked_by: str | None = None
    exact_cause: str = ""
    """Where the cause quotes a line with # for its numbers: the same, with the numbers of this case."""
    named: bool = True
    """False where nothing named a cause, so that `cause` only repeats what the check said."""
    sure: bool = False
    """The cause is a slip in the source, and was tested by mending it."""


class TraceStep(msgspec.Struct, frozen=True, omit_defaults=True):
    """One step of a failing case: a line that ran, and what it did. Without a path, it stands for steps left out."""

    path: str = ""
    line: int = 0
    place: str = ""
    """As in a Finding."""
    calls: tuple[str, ...] = ()
    """The calls that led here, the outermost first."""
    variables: dict[str, str] = {}
    """As the line left them, or as they were when it made a call."""
    printed: str = ""
    typed: str = ""
    """The input that it read, after printing that."""
    note: str = ""
    marked: bool = False
    """Here the failure shows."""


class CheckResult(msgspec.Struct, frozen=True):
    id: str
    title: str
    status: CheckStatus
    points: Points
    max_points: Points
    message: str = ""
    """Plain text. Indented lines are aligned with each other, and are never rewrapped."""
    hint: str = ""
    transcript: tuple[Step, ...] = ()
    findings: tuple[Finding, ...] = ()
    replay: str | None = None
    """The CASE argument of `grader replay ASSIGNMENT PATH CASE`."""
    blocked_by: str | None = None
    hidden: bool = False
    outcome: str | None = None
    mistake: str | None = None
    """Equal for failures of the same kind, in any check and for any student."""
    cause: str = ""
    """That mistake, in one sentence that is true of everybody who made it."""
    private_title: bool = False
    """The title and id are a hidden test's own words, so students see neither."""
    losses: tuple[Loss, ...] = ()
    """Its lost points, by cause. Where there are none, all go to `blocked_by` or to `cause`."""
    steps: tuple[TraceStep, ...] = ()
    """The way through the student's code in the case that is shown. A hidden check has none."""


class Item(msgspec.Struct, frozen=True):
    """A rubric row that this run did not judge: a manual item, or a hidden check that a kit withholds."""

    id: str
    title: str
    max_points: Points
    outcome: str | None = None


class Source(msgspec.Struct, frozen=True):
    path: str
    text: str


class ClassBox(msgspec.Struct, frozen=True):
    """One class of the student's, as the class diagram shows it."""

    name: str
    kind: str
    fields: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()


class Figure(msgspec.Struct, frozen=True):
    """A picture that the student's code drew."""

    title: str
    png: str
    """In base64."""


class Adjustment(msgspec.Struct, frozen=True):
    """One step from the automatic score to the total."""

    kind: Literal["manual", "override", "mercy", "late", "deduction", "extra", "adjustment"]
    title: str
    points: Points | None
    """Added to the score. None for a manual item that is not marked yet."""
    max_points: Points | None = None
    item: str | None = None
    """The id of the manual item or of the overridden check."""
    comment: str = ""


class LineNote(msgspec.Struct, frozen=True):
    """A marker's comment on some lines of a student's file."""

    path: str
    line: int
    last_line: int
    text: str
    id: str = ""
    outdated: bool = False
    """It was made on earlier work, and those lines are no longer there."""


class Written(msgspec.Struct, frozen=True):
    """A report or a picture that was handed in, and is kept in the results folder."""

    name: str
    href: str
    """Relative to the results folder, and percent-encoded."""


class Marking(msgspec.Struct, frozen=True):
    """What the instructor and the marking policy add to the automatic score."""

    total: Points | None
    max_total: Points
    adjustments: tuple[Adjustment, ...] = ()
    comment: str = ""
    submitted_at: str | None = None
    mercy_diff: str = ""
    line_comments: tuple[LineNote, ...] = ()


class Result(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    assignment: str
    student: str
    language: str | None
    seed: int
    status: Status
    score: Points | None
    max_score: Points
    checks: tuple[CheckResult, ...] = ()
    notes: tuple[str, ...] = ()
    """What we had to interpret, for the student and the instructor."""
    flags: tuple[str, ...] = ()
    """Why the instructor should take a look."""
    title: str = ""
    name: str = ""
    """The student's name, where a download or a roster gives it."""
    message: str = ""
    """Why the status is not `graded`."""
    build_errors: tuple[Finding, ...] = ()
    isolation: str = "none"
    grader_version: str = ""
    outcomes: dict[str, str] = {}
    """Learning outcomes: id to description."""
    manual: tuple[Item, ...] = ()
    withheld: tuple[Item, ...] = ()
    sources: tuple[Source, ...] = ()
    classes: tuple[ClassBox, ...] = ()
    marking: Marking | None = None
    untouched: bool = False
    """The work is the starter, as it was handed out."""
    figures: tuple[Figure, ...] = ()
    group: str = ""
    """The id of the work, where a group handed it in. Equal for its members."""
    written: tuple[Written, ...] = ()
    extra_credit: tuple[str, ...] = ()
    """The ids of the checks and manual items that full marks do not need."""
    flag_kinds: tuple[FlagKind, ...] = ()
    """The kind of each of the `flags`, in their order. `with_flags` keeps the two in step."""

    @property
    def unmarked(self) -> tuple[Adjustment, ...]:
        """The manual items that still need a mark. Extra credit may stay empty."""
        steps = self.marking.adjustments if self.marking else ()
        return tuple(step for step in steps if step.points is None and step.item not in self.extra_credit)

    @property
    def all_flags(self) -> tuple[Flag, ...]:
        if not self.flag_kinds:
            return tuple(Flag("other", text) for text in self.flags)
        return tuple(map(Flag, self.flag_kinds, self.flags))

    def with_flags(self, flags: Iterable[Flag]) -> "Result":
        """A copy that has these flags in place of its own, each once."""
        unique = dict.fromkeys(flags)
        texts, kinds = tuple(flag.text for flag in unique), tuple(flag.kind for flag in unique)
        return msgspec.structs.replace(self, flags=texts, flag_kinds=kinds)

    def flagged(self, *flags: Flag) -> "Result":
        """A copy that has these flags after its own."""
        return self.with_flags((*self.all_flags, *flags)) if flags else self

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"

    @staticmethod
    def from_json(data: bytes) -> "Result":
        return msgspec.json.decode(data, type=Result)
