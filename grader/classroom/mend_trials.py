"""Grades a mended copy outside a run of the class, as that run would."""

import threading
from pathlib import Path

from msgspec.structs import replace

from grader.assignment.loading import load_assignment
from grader.assignment.observed_inputs import ObservedInputs
from grader.classroom.folder import ResultsFolder
from grader.classroom.jobs import JobRunner
from grader.classroom.records import ClassState, Record
from grader.errors import UsageError
from grader.grading.engine import Options
from grader.marking.mends import Mend, work_digest
from grader.result import Result
from grader.sandbox.isolation import choose_isolation
from grader.version import VERSION

_REGRADE = "Run the same `grader grade` command again first."


class MendTrials:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runner: JobRunner | None = None
        self._runs_as: object = None

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        self._runner = self._runs_as = None

    def grade(self, folder: ResultsFolder, class_state: ClassState, record: Record, mend: Mend) -> Result:
        """The grade is remembered, so that accepting the mend runs nothing again."""
        work = mend.applied_to(record.hand_in.submission)
        key = replace(record.grade.key, work=work_digest(work))
        known = folder.mend_grade(key)
        if known and ObservedInputs().are_unchanged(Path(class_state.location), known.inputs):
            return known.result
        if key.grader != VERSION or not class_state.location:
            raise UsageError(f"This class was graded by another version of Gradewright. {_REGRADE}")
        with self._lock:
            assignment = load_assignment(class_state.location)
            is_same = assignment.inputs.are_unchanged(assignment.folder, record.grade.inputs)
            if assignment.fingerprint != key.assignment or not is_same:
                raise UsageError(f"The assignment has changed since this work was graded. {_REGRADE}")
            runs_as = (key.assignment, key.seed, key.language, key.isolation, record.grade.inputs)
            if self._runner is None or runs_as != self._runs_as:
                self.close()
                isolation = choose_isolation(required=key.isolation != "none")
                self._runner = JobRunner(assignment, Options(seed=key.seed, language=key.language, isolation=isolation))
                self._runs_as = runs_as
            grade = self._runner.grade(key, work)
        folder.save_mend_grade(grade)
        return grade.result
