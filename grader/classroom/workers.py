"""Worker processes on this machine. Each has one warm engine, writes no results, and never outlives the grader."""

import contextlib
import dataclasses
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from grader.assignment.loading import load_assignment
from grader.assignment.model import Assignment
from grader.classroom.jobs import Desk, Finished, Job
from grader.grading.engine import Options

TRIES = 2
TIDY_SECONDS = 1.0


@dataclass
class _Worker:
    process: BaseProcess
    connection: Connection
    core: int | None
    job: Job | None = None
    tries: int = 0


def usable_cores() -> int:
    """Those that the affinity mask and a container's CPU quota leave to this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(1, min(cores, -(-quota // period)))
    return cores


class LocalWorkers:
    def __init__(self, assignment: Assignment, options: Options, count: int) -> None:
        self._assignment = assignment
        self._options = options
        self._count = count
        self._workers: list[_Worker] = []

    def do(self, jobs: Iterator[Job]) -> Generator[Finished, None, None]:
        """Workers start only when there is work, and only one job waits in memory."""
        try:
            for job in jobs:
                finished = None
                while not (worker := self._free_worker()):
                    finished = self._collect()
                self._assign(worker, job, 1)
                # Only now, so that no worker stands idle while files are written.
                if finished:
                    yield finished
            while any(worker.job for worker in self._workers):
                if finished := self._collect():
                    yield finished
        finally:
            _stop(self._workers)

    def _free_worker(self) -> _Worker | None:
        idle = next((worker for worker in self._workers if worker.job is None), None)
        return idle or (self._start() if len(self._workers) < self._count else None)

    def _start(self) -> _Worker:
        ours, theirs = multiprocessing.Pipe()
        process: BaseProcess
        if sys.platform == "linux":
            # A fork has everything imported and loaded already.
            inherited = [ours, *(worker.connection for worker in self._workers)]
            arguments = (theirs, self._assignment, self._options, inherited)
            process = multiprocessing.get_context("fork").Process(target=_work, args=arguments)
        else:
            arguments = (theirs, str(self._assignment.folder), self._options, [])
            process = multiprocessing.get_context("spawn").Process(target=_work, args=arguments)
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

    def _assign(self, worker: _Worker, job: Job, tries: int) -> None:
        worker.job, worker.tries = job, tries
        # A worker that has died is noticed when its answer is due.
        with contextlib.suppress(OSError):
            worker.connection.send(job)

    def _collect(self) -> Finished | None:
        """Wait for one worker. None if it failed, and its job is being tried again."""
        busy = [worker for worker in self._workers if worker.job]
        ready = wait([worker.connection for worker in busy])
        worker = next(worker for worker in busy if worker.connection in ready)
        job, worker.job = worker.job, None
        assert job is not None
        try:
            answer: Finished | str = worker.connection.recv()
        except (EOFError, OSError):
            answer = "it ended without a word, as when memory runs out"
        # To the back of the line, so that a quick worker cannot keep the others waiting.
        self._workers.remove(worker)
        if isinstance(answer, Finished):
            self._workers.append(worker)
            return answer
        _stop([worker])
        if worker.tries < TRIES:
            self._assign(self._start(), job, worker.tries + 1)
            return None
        fault = f"The grader's worker failed on this submission {TRIES} times: {answer}."
        return Desk(self._assignment, self._options).do(dataclasses.replace(job, fault=fault))


def _stop(workers: Sequence[_Worker]) -> None:
    for worker in workers:
        worker.connection.close()
        if worker.job:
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


def _work(
    connection: Connection, assignment: Assignment | str, options: Options, inherited: Sequence[Connection]
) -> None:
    if sys.platform != "win32":
        # Ctrl-C and a kill of the whole group then reach the grader alone, and we live to end our hosts.
        os.setsid()
    signal.signal(signal.SIGTERM, _interrupt)
    for other in inherited:
        other.close()
    threading.Thread(target=_end_with_grader, daemon=True).start()
    try:
        loaded = load_assignment(assignment) if isinstance(assignment, str) else assignment
        with contextlib.closing(Desk(loaded, options)) as desk:
            while job := _next_job(connection):
                connection.send(desk.do(job))
    except BaseException as error:
        _kill_descendants(os.getpid())
        with contextlib.suppress(OSError):
            connection.send(f"{type(error).__name__}: {error}")


def _next_job(connection: Connection) -> Job | None:
    with contextlib.suppress(EOFError, OSError):
        job: Job = connection.recv()
        return job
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
