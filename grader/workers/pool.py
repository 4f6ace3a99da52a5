"""Worker processes on this machine. Each keeps its tools warm, writes no results, and never outlives the grader.

The standard pools cannot say which job ended a worker, nor end a worker's hosts when the grader is killed.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from grader.errors import GraderFault, portable
from grader.workers.contract import Answer, Closable, Given, LostJob

TRIES = 2
TIDY_SECONDS = 1.0


@dataclass
class _Worker:
    process: BaseProcess
    connection: Connection
    core: int | None
    task: tuple[Callable[[Any, Any], Any], Any] | None = None
    """The function that it is running, with its job."""
    tries: int = 0


def usable_cores() -> int:
    """Those that the affinity mask and a container's CPU quota leave to this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(1, min(cores, -(-quota // period)))
    return cores


class Pool:
    def __init__(self, open_tools: Callable[[], Closable], count: int) -> None:
        """`open_tools` makes what one worker keeps between its jobs."""
        self._open_tools = open_tools
        self._count = count
        self._workers: list[_Worker] = []

    def answers(
        self, work: Callable[[Any, Given], Answer], jobs: Iterable[Given]
    ) -> Generator[tuple[Given, Answer | LostJob], None, None]:
        """Workers start only when there is work, and only one job waits in memory."""
        for job in jobs:
            finished = None
            while not (worker := self._free_worker()):
                finished = self._collect()
            self._assign(worker, (work, job), 1)
            # Only now, so that no worker stands idle while files are written.
            if finished:
                yield finished
        while any(worker.task for worker in self._workers):
            if finished := self._collect():
                yield finished

    def in_order(self, work: Callable[[Any, Given], Answer], jobs: Iterable[Given]) -> Iterator[tuple[Given, Answer]]:
        """Like `answers`, but in the order of the jobs, and one that is lost raises its error."""
        early: dict[int, tuple[Given, Answer]] = {}
        due = 0
        for (index, job), answer in self.answers(partial(_run_numbered_job, work), enumerate(jobs)):
            if isinstance(answer, LostJob):
                raise answer.error
            early[index] = job, answer
            while due in early:
                yield early.pop(due)
                due += 1

    def close(self) -> None:
        _stop(self._workers)
        self._workers.clear()

    def _free_worker(self) -> _Worker | None:
        idle = next((worker for worker in self._workers if worker.task is None), None)
        return idle or (self._start() if len(self._workers) < self._count else None)

    def _start(self) -> _Worker:
        ours, theirs = multiprocessing.Pipe()
        process: BaseProcess
        if sys.platform == "linux":
            # A fork has everything imported and loaded already.
            inherited = [ours, *(worker.connection for worker in self._workers)]
            process = multiprocessing.get_context("fork").Process(
                target=_worker_main, args=(theirs, self._open_tools, inherited)
            )
        else:
            process = multiprocessing.get_context("spawn").Process(
                target=_worker_main, args=(theirs, self._open_tools, [])
            )
        process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours, self._core_for(process)))
        return self._workers[-1]

    def _core_for(self, process: BaseProcess) -> int | None:
        """A worker and its host take turns, so they do best on one core, as long as every core has a worker."""
        if sys.platform != "linux" or len(cores := os.sched_getaffinity(0)) != self._count or process.pid is None:
            return None
        core = min(cores - {worker.core for worker in self._workers})
        with contextlib.suppress(OSError):
            os.sched_setaffinity(process.pid, {core})
        return core

    def _assign(self, worker: _Worker, task: tuple[Callable[[Any, Any], Any], Any], tries: int) -> None:
        worker.task, worker.tries = task, tries
        # A worker that has died is noticed when its answer is due.
        with contextlib.suppress(OSError):
            worker.connection.send(task)

    def _collect(self) -> tuple[Any, Any] | None:
        """Wait for one worker. None if it failed, and its job is being tried again."""
        busy = [worker for worker in self._workers if worker.task]
        ready = wait([worker.connection for worker in busy])
        worker = next(worker for worker in busy if worker.connection in ready)
        task, worker.task = worker.task, None
        assert task is not None
        try:
            answer = worker.connection.recv()
        except (EOFError, OSError):
            answer = LostJob(GraderFault("a worker ended without a word, as when memory runs out. Try fewer --jobs."))
        # To the back of the line, so that a quick worker cannot keep the others waiting.
        self._workers.remove(worker)
        if not isinstance(answer, LostJob):
            self._workers.append(worker)
            return task[1], answer
        _stop([worker])
        if worker.tries == TRIES:
            return task[1], answer
        self._assign(self._start(), task, worker.tries + 1)
        return None


def _run_numbered_job(work: Callable[[Any, Given], Answer], tools: Any, job: tuple[int, Given]) -> Answer:
    return work(tools, job[1])


def _stop(workers: Sequence[_Worker]) -> None:
    for worker in workers:
        worker.connection.close()
        if worker.task:
            worker.process.terminate()
    deadline = time.monotonic() + 2 * TIDY_SECONDS
    for worker in workers:
        assert worker.process.pid is not None
        if not wait([worker.process.sentinel], max(0, deadline - time.monotonic())):
            _kill_descendants(worker.process.pid)
            worker.process.kill()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.process.pid, signal.SIGKILL)
        worker.process.join()


def _worker_main(connection: Connection, open_tools: Callable[[], Closable], inherited: Sequence[Connection]) -> None:
    if sys.platform != "win32":
        # Ctrl-C and a kill of the whole group then reach the grader alone, and we live to end our hosts.
        os.setsid()
    signal.signal(signal.SIGTERM, _interrupt)
    for other in inherited:
        other.close()
    threading.Thread(target=_end_with_grader, daemon=True).start()
    try:
        with contextlib.closing(open_tools()) as tools:
            while task := _next_task(connection):
                connection.send(task[0](tools, task[1]))
    except BaseException as error:
        _kill_descendants(os.getpid())
        with contextlib.suppress(OSError):
            connection.send(LostJob(portable(error)))


def _next_task(connection: Connection) -> Any:
    with contextlib.suppress(EOFError, OSError):
        return connection.recv()
    return None


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def _end_with_grader() -> None:
    grader = multiprocessing.parent_process()
    assert grader is not None
    # A later fork holds this one's sentinel open, so the parent's id is watched as well.
    while grader.is_alive() and (sys.platform == "win32" or os.getppid() == grader.pid):
        grader.join(0.2)
    if sys.platform != "win32":
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(TIDY_SECONDS)
    _kill_descendants(os.getpid())
    os._exit(1)


def _kill_descendants(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()
