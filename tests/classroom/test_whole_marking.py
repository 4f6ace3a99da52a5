"""Whatever happens to a class, an export has a simple model's totals or is refused with a question."""

import csv
import itertools
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from grader.classroom.markbook import Markbook
from grader.marking.history import CLASS, Conflict, Deduction, Edit
from tests.classroom.course import RIGHT, SQUARES, Course
from tests.intake.samples import write

DUE_DAY, PENALTY, POINTS_OFF = 5, 20, 3
MARK, VAGUE, EXTENSION, ADJUSTMENT = "mark: design", "deduction: vague", "extension", "adjustment"
HEADINGS = {MARK: "mark: design (out of 10)"}
SCORES = {RIGHT: 90, SQUARES: 60, None: 0}
"""None is an attempt that holds only a report."""
WORKS = st.sampled_from(list(SCORES))
STUDENTS = st.sampled_from(["ada", "cy"])
MARKERS = st.sampled_from(["Ann", "Bob"])
CELLS = st.sampled_from([(MARK, 4), (MARK, 5), (EXTENSION, 1), (MARK, 6), (EXTENSION, 3), (ADJUSTMENT, 2)])
DESK_EDITS = CELLS | st.sampled_from([(VAGUE, True), (VAGUE, None), (EXTENSION, None)])


@dataclass(eq=False)
class Attempt:
    student: str
    work: str | None
    day: int
    number: int
    known_day: int | None
    """What the download or a times file has said."""


class Model:
    def __init__(self):
        self.attempts, self.rule = set(), "latest"
        self.values = {"ada": {}, "cy": {}}

    def decide(self, student, field, value):
        values = self.values[student]
        # A typed mark is the net mark, so it is kept as it would be without the deduction.
        values[field] = value + POINTS_OFF if field == MARK and value is not None and values.get(VAGUE) else value

    def shown(self, student, field):
        values = self.values[student]
        if field == MARK and values.get(VAGUE):
            return (10 if values.get(MARK) is None else values[MARK]) - POINTS_OFF
        return values.get(field)

    def total(self, student):
        attempts = sorted((one for one in self.attempts if one.student == student), key=lambda a: (a.day, a.number))
        by_hand = sum(self.shown(student, field) or 0 for field in (MARK, ADJUSTMENT))
        totals, day = [], None
        for attempt in attempts:
            day = attempt.known_day or day
            days_late = max(0, (day or 0) - DUE_DAY - (self.values[student].get(EXTENSION) or 0))
            totals.append(max(0, SCORES[attempt.work] + by_hand - PENALTY * days_late))
        totals = [total for total, attempt in zip(totals, attempts, strict=True) if attempt.work] or totals[-1:]
        return {"latest": totals[-1], "first": totals[0], "best": max(totals)}[self.rule]


class WholeMarking(RuleBasedStateMachine):
    """Ada hands in on Blackboard, which gives times. Cy sends folders, whose times only a times file gives."""

    def __init__(self):
        super().__init__()
        self.course, self.model = Course(Path(tempfile.mkdtemp())), Model()
        self.numbers, self.rows = itertools.count(1), {}
        self.seen, self.changed_at, self.undoable = {"Ann": 1, "Bob": 1}, {}, {}

    def teardown(self):
        shutil.rmtree(self.course.root)

    @initialize(works=st.lists(WORKS, min_size=4, max_size=4), attempt=st.sampled_from(["latest", "best"]))
    def begin(self, works, attempt):
        self.blackboard = [Attempt("ada", work, day, 0, day) for day, work in enumerate(works, 4)]
        self.folders, self.model.rule = [], attempt
        policy = ("--due", f"2026-10-0{DUE_DAY} 23:59", "--time-zone", "UTC", "--late-penalty", PENALTY)
        self.download([self.blackboard[1], self.blackboard[3]], "--attempt", attempt, *policy)
        self.new_folder(SQUARES, 0, timed=True)
        self.book = Markbook(self.course.out)
        self.book.change([Edit(CLASS, VAGUE, Deduction("Vague names", POINTS_OFF, "design"))], by="Ann")
        self.open_the_sheet()

    def grade(self, *more):
        given = ("--times", self.course.root / "times.csv") if self.rows else ()
        self.course.grade("--jobs", 1, "--no-sandbox", *given, *more)

    def download(self, attempts, *more, timed=False):
        files = {}
        for one in attempts:
            start = f"Lab_ada_attempt_2026-10-0{one.day}-09-00-00_" if one.student == "ada" else "cy/"
            files[start + ("main.py" if one.work else "report.pdf")] = f"{one.work}# {one.day} {one.number}\n"
        self.course.source = write(self.course.root / f"download {next(self.numbers)}", files)
        self.model.attempts.update(attempts)
        self.in_download = sorted(attempts, key=lambda one: (bool(one.work), one.day))
        if timed:
            self.write_time(attempts[0], attempts[0].day, attempts[0].number)
        self.grade(*more)

    def write_time(self, attempt, day, minute):
        attempt.known_day, self.rows[attempt.student] = day, f"2026-10-0{day} {10 + minute // 60}:{minute % 60:02}"
        rows = "".join(f"{student},{time}\n" for student, time in self.rows.items())
        write(self.course.root, {"times.csv": f"student,submitted at\n{rows}"})

    @rule(places=st.sets(st.integers(0, 3), min_size=1))
    def download_from_blackboard(self, places):
        self.download([self.blackboard[place] for place in sorted(places)])

    @rule(work=WORKS, days_later=st.integers(0, 2), timed=st.booleans())
    def new_folder(self, work, days_later, timed):
        day = min(9, (self.folders[-1].day if self.folders else DUE_DAY) + days_later)
        self.folders.append(Attempt("cy", work, day, next(self.numbers), None))
        self.download(self.folders[-1:], timed=timed)

    @rule(place=st.integers(0, 5), timed=st.booleans())
    def earlier_folder_again(self, place, timed):
        self.download([self.folders[place % len(self.folders)]], timed=timed)

    @precondition(lambda self: self.in_download[-1].student == "ada")
    @rule(day=st.integers(4, 8))
    def overrule_blackboards_time(self, day):
        self.write_time(self.in_download[-1], day, next(self.numbers))
        self.grade()

    @rule(attempt=st.sampled_from([None, "latest", "first", "best"]))
    def rerun(self, attempt):
        self.model.rule = attempt or self.model.rule
        self.grade(*(["--attempt", attempt] if attempt else []))

    def applied(self, student, field, value):
        topic = student, MARK if field == VAGUE else field
        if self.model.shown(student, field) != value:
            self.changed_at[topic] = self.book.version
        self.undoable.pop(topic, None)
        self.model.decide(student, field, value)
        return topic

    @rule(marker=MARKERS, student=STUDENTS, edit=DESK_EDITS, reloads=st.booleans())
    def edit_on_the_desk(self, marker, student, edit, reloads):
        field, value = edit
        seen = self.book.version if reloads else self.seen[marker]
        missed = self.changed_at.get((student, MARK if field == VAGUE else field), 0) > seen
        before, differs = self.model.values[student].get(field), self.model.shown(student, field) != value
        try:
            change = self.book.change([Edit(student, field, value)], by=marker, seen=seen)
        except Conflict:
            assert not reloads
            assert self.is_asked(student, field, value)
        else:
            assert not (missed and differs)
            topic = self.applied(student, field, value)
            if change:
                self.undoable[topic] = change.number, marker, field, before
        self.seen[marker] = self.book.version

    @rule(student=STUDENTS, first=DESK_EDITS, second=DESK_EDITS, use=st.none() | st.booleans())
    def two_markers_have_one_student_open(self, student, first, second, use):
        self.seen["Bob"] = self.book.version
        self.edit_on_the_desk("Ann", student, first, reloads=True)
        self.edit_on_the_desk("Bob", student, second, reloads=False)
        self.perhaps_answer(use)

    @rule(student=STUDENTS, on_desk=DESK_EDITS, in_sheet=CELLS, use=st.none() | st.booleans())
    def the_sheet_stays_open_while_the_desk_is_used(self, student, on_desk, in_sheet, use):
        self.open_the_sheet()
        self.edit_on_the_desk("Ann", student, on_desk, reloads=True)
        self.edit_the_sheet(student, in_sheet, reopens=False)
        self.perhaps_answer(use)

    def perhaps_answer(self, use):
        if use is not None and self.book.questions():
            self.the_export_is_right_or_refused()
            self.answer(use)

    @precondition(lambda self: self.undoable)
    @rule(place=st.integers(0, 5))
    def undo(self, place):
        topic = list(self.undoable)[place % len(self.undoable)]
        number, marker, field, before = self.undoable.pop(topic)
        self.book.undo(number, by=marker)
        self.changed_at[topic] = self.book.version if self.model.values[topic[0]].get(field) != before else 0
        self.model.values[topic[0]][field] = before
        self.seen[marker] = self.book.version

    @rule()
    def open_the_sheet(self):
        self.book.settle()
        self.copy = (self.course.out / "marks.csv").read_bytes()
        self.copied = {
            (s, field): self.model.shown(s, field) for s in ("ada", "cy") for field in (MARK, EXTENSION, ADJUSTMENT)
        }

    @rule(student=STUDENTS, edit=CELLS, reopens=st.booleans())
    def edit_the_sheet(self, student, edit, reopens):
        field, value = edit
        if reopens:
            self.open_the_sheet()
        in_copy, now = self.copied[student, field], self.model.shown(student, field)
        if value in (in_copy, now):
            return
        (self.course.out / "marks.csv").write_bytes(self.copy)
        self.course.enter(student, {HEADINGS.get(field, field): str(value)})
        self.copy, self.copied[student, field] = (self.course.out / "marks.csv").read_bytes(), value
        assert self.course.command("export", self.course.out, "--to", "table").code == 2
        earlier = {question.number for question in self.book.questions()}
        self.grade()
        if not self.is_asked(student, field, value, earlier):
            assert in_copy == now
            self.applied(student, field, value)

    def is_asked(self, student, field, value, earlier=()):
        return any(q.question.values == {field: value} for q in self.book.questions(student) if q.number not in earlier)

    @precondition(lambda self: self.book.questions())
    @rule(use=st.booleans())
    def answer(self, use):
        asked = self.book.questions()[0]
        self.book.answer(asked.number, use=use, by="Cat")
        for field, value in asked.question.values.items() if use else ():
            self.applied(asked.student, field, value)

    @invariant()
    def the_export_is_right_or_refused(self):
        ran = self.course.command("export", self.course.out, "--to", "table")
        if questions := self.book.questions():
            assert (ran.code, f"Question {questions[0].number}" in ran.err) == (2, True), ran.err
            totals = {row.student: row.total for row in self.book.rows()}
        else:
            assert ran.code == 0, ran.err
            with (self.course.out / "export/table.csv").open(encoding="utf-8-sig") as table:
                totals = {row[0]: float(row[2]) for row in list(csv.reader(table))[1:]}
        assert totals == {student: self.model.total(student) for student in self.model.values}


@pytest.mark.parametrize("examples", [10, pytest.param(50, marks=[pytest.mark.full, pytest.mark.long])])
def test_every_export_has_the_models_totals_or_is_refused_with_the_open_question(examples):
    seeded = settings(
        derandomize=True,
        deadline=None,
        max_examples=examples,
        stateful_step_count=30,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(WholeMarking, settings=seeded)
