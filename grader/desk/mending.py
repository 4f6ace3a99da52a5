"""Grades mended copies, one at a time, on one thread that lasts as long as the desk: a sandbox ends with its thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from grader.classroom.markbook import Markbook, StudentView
from grader.desk.proposals import Proposal, missing_token, propose
from grader.marking import fields

Answer = TypeVar("Answer")


class Mender:
    def __init__(self, book: Markbook) -> None:
        self._book = book
        self._thread = ThreadPoolExecutor(1, "mends")
        self._lock = threading.Lock()
        self._proposals: dict[tuple[str, str], Future[Proposal | None]] = {}

    def run(self, job: Callable[[], Answer]) -> Answer:
        """A marker is waiting for this, so it goes before the proposals, which their pages ask for again."""
        with self._lock:
            self._drop_unstarted()
            answer = self._thread.submit(job)
        return answer.result()

    def proposal(self, student: str, view: StudentView) -> Future[Proposal | None] | None:
        """None where the compiler names no missing token, or the work is mended already."""
        if fields.MEND in view.values or not any(map(missing_token, view.result.build_errors)):
            return None
        with self._lock:
            if (student, view.work) not in self._proposals:
                self._drop_unstarted()
                texts = {file.path: file.text for file in view.files}
                grade = partial(self._book.try_mend, student)
                self._proposals[student, view.work] = self._thread.submit(propose, view.result, texts, grade)
            return self._proposals[student, view.work]

    def close(self) -> None:
        self.run(self._book.close)
        self._thread.shutdown()

    def _drop_unstarted(self) -> None:
        self._proposals = {key: future for key, future in self._proposals.items() if not future.cancel()}
