"""Grades mended copies, one at a time, on one thread that lasts as long as the desk: a sandbox ends with its thread."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from grader.classroom.markbook import Markbook, StudentView
from grader.classroom.records import GradeKey
from grader.desk.editable_files import as_files, editable_texts
from grader.desk.proposals import Proposal, missing_token, propose
from grader.marking import fields
from grader.result import Result

Answer = TypeVar("Answer")


class Mender:
    def __init__(self, book: Markbook) -> None:
        self._book = book
        self._thread = ThreadPoolExecutor(1, "mends")
        self._lock = threading.Lock()
        self._proposals: dict[tuple[str, GradeKey], Future[Proposal | None]] = {}

    def tried(self, student: str, view: StudentView, texts: Mapping[str, str]) -> Result:
        return self.run(partial(self._grade, student, view, texts))

    def run(self, job: Callable[[], Answer]) -> Answer:
        """A marker is waiting for this, so it goes before the proposals, which their pages ask for again."""
        with self._lock:
            self._drop_unstarted()
            answer = self._thread.submit(job)
        return answer.result()

    def proposal(self, student: str, view: StudentView) -> Future[Proposal | None] | None:
        """None where the compiler names no missing token, or the work is mended already."""
        if fields.MEND in view.values or not any(missing_token(one, view.result) for one in view.result.build_errors):
            return None
        graded_as = next(row.key for row in self._book.rows() if row.student == student)
        with self._lock:
            if (student, graded_as) not in self._proposals:
                self._drop_unstarted()
                self._proposals[student, graded_as] = self._thread.submit(
                    propose, view.result, editable_texts(view.files), partial(self._grade, student, view)
                )
            return self._proposals[student, graded_as]

    def close(self) -> None:
        self.run(self._book.close)
        self._thread.shutdown()

    def _grade(self, student: str, view: StudentView, texts: Mapping[str, str]) -> Result:
        return self._book.try_mend(student, as_files(view.files, texts))

    def _drop_unstarted(self) -> None:
        self._proposals = {key: future for key, future in self._proposals.items() if not future.cancel()}
