"""Worker processes, each with a warm engine, on which references and mutants are tried."""

import contextlib
import multiprocessing
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from grader.assignment.loading import load_assignment
from grader.errors import GraderFault, UsageError, unforeseen
from grader.grading.engine import Engine, Options

Job = TypeVar("Job")
Answer = TypeVar("Answer")
TIDY_SECONDS = 5


@dataclass
class Seat:
    """What one worker keeps between jobs."""

    engine: Engine
    catchers: list[str] = field(default_factory=list)
    """The checks that caught its latest mutants, latest first. A mutant's neighbours mostly fall to the same one."""


class Bench:
    def __init__(self, folder: str, options: Options, count: int, progress: Callable[[str, int, int], None]) -> None:
        self._setup = (folder, options)
        self._count = count
        self._progress = progress
        self._workers: dict[Connection, BaseProcess] = {}

    def map(self, label: str, work: Callable[[Seat, Job], Answer], jobs: Sequence[Job]) -> list[Answer]:
        """The answers come in the order of the jobs. `work` must be a module's own function."""
        while len(self._workers) < min(self._count, len(jobs)):
            self._start()
        answers: dict[int, Answer] = {}
        busy: dict[Any, int] = {}
        waiting: Iterator[tuple[int, Job]] = enumerate(jobs)
        while len(answers) < len(jobs):
            idle = [connection for connection in self._workers if connection not in busy]
            for connection, (index, job) in zip(idle, waiting, strict=False):
                busy[connection] = index
                connection.send((work, job))
            for ready in wait(list(busy)):
                answers[busy.pop(ready)] = _answer(ready)
                self._progress(label, len(answers), len(jobs))
        return [answers[index] for index in range(len(jobs))]

    def _start(self) -> None:
        forks = sys.platform == "linux"
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, [ours, *self._workers] * forks, *self._setup))
        process.start()
        theirs.close()
        self._workers[ours] = process

    def close(self) -> None:
        for connection, process in self._workers.items():
            connection.close()
            process.terminate()
        for process in self._workers.values():
            process.join(TIDY_SECONDS)
            process.kill()
        self._workers.clear()


def _answer(connection: Any) -> Any:
    try:
        answer = connection.recv()
    except (EOFError, OSError):
        raise GraderFault("a worker ended without a word, as when memory runs out. Try fewer --jobs.") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _serve(connection: Connection, inherited: Sequence[Connection], folder: str, options: Options) -> None:
    """It ends when the grader does, even a killed one, because the other end of its pipe then closes."""
    for other in inherited:
        other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _interrupt)
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt), contextlib.ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)
        seat = None
        try:
            while True:
                work, job = connection.recv()
                try:
                    seat = seat or Seat(stack.enter_context(Engine(load_assignment(folder), options)))
                    answer = work(seat, job)
                except Exception as error:
                    answer = _portable(error)
                connection.send(answer)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _interrupt(*_: object) -> None:
    raise KeyboardInterrupt


def _portable(error: Exception) -> Exception:
    if isinstance(error, UsageError | GraderFault):
        return error
    fault = unforeseen(error)
    fault.add_note("".join(traceback.format_exception(error)))
    return fault
