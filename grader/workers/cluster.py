"""The pool's jobs, on the workers of a Dask scheduler."""

import contextlib
import itertools
import logging
import pickle
import queue
import sys
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable
from typing import Any

import msgspec

from grader.assignment.loading import shipped_files
from grader.assignment.model import Assignment
from grader.assignment.visible_test_needs import RECORD, has_hidden_tests
from grader.errors import GraderFault, UsageError, cause_of
from grader.grading.engine import Engine, Options
from grader.workers import cluster_worker
from grader.workers.cluster_worker import PackedAssignment, Setup
from grader.workers.contract import Answer, Given, LostJob, ToolsFactory

CONNECT_SECONDS = 4
ANSWER_SECONDS = 10
NO_WORKER_SECONDS = 30
JOBS_PER_THREAD = 3
RESUME = "What is graded so far is kept: run the same command to go on."


class Cluster:
    def __init__(self, address: str, open_tools: ToolsFactory, assignment: Assignment, options: Options) -> None:
        self._open_tools = open_tools
        self._address = address
        self._assignment = assignment
        self._options = options
        self._run = uuid.uuid4().hex
        self._numbers = itertools.count()
        self._threads = 0
        self._counted_at = 0.0
        self._client = _connect(address)
        try:
            self._count_threads()
            self._packed = self._pack_assignment(self._agreed_setup())
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with contextlib.suppress(Exception):
            _with_timeout(
                CONNECT_SECONDS, lambda: self._client.run(cluster_worker.end_run, self._run, on_error="ignore")
            )
        with contextlib.suppress(Exception):
            _with_timeout(CONNECT_SECONDS, lambda: self._client.close(timeout=1))

    def answers(
        self, work: Callable[[Any, Given], Answer], jobs: Iterable[Given]
    ) -> Generator[tuple[Given, Answer | LostJob], None, None]:
        distributed, jobs = _import_dask(), iter(jobs)
        # As a task, it travels to each worker once, and is made again if the workers that hold it are lost.
        packed = self._client.submit(bytes, self._packed, key=f"assignment-{self._run}")
        running: dict[Any, Given] = {}
        try:
            while True:
                for job in itertools.islice(jobs, max(0, self._threads * JOBS_PER_THREAD - len(running))):
                    key = f"grade-{self._run}-{next(self._numbers)}"
                    task = self._client.submit(
                        cluster_worker.run_task, self._run, packed, pickle.dumps((work, job)), key=key
                    )
                    running[task] = job
                if not running:
                    return
                with contextlib.suppress(TimeoutError, distributed.CancelledError):
                    distributed.wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
                for task in [task for task in running if task.done()]:
                    yield running.pop(task), self._answer(task)
                if time.monotonic() - self._counted_at > 2:
                    self._count_threads()
        finally:
            with contextlib.suppress(Exception):
                for task in running:
                    task.release()

    def _answer(self, task: Any) -> Any:
        """Dask has already moved the job to another worker if its own died."""
        if task.cancelled():
            raise self._scheduler_lost_error()
        try:
            return pickle.loads(self._fetch_answer(task))
        except UsageError as error:
            raise UsageError(f"{str(error).removesuffix(RESUME).rstrip()} {RESUME}") from None
        except Exception as error:
            if task.status != "error":
                raise self._scheduler_lost_error() from None
            return LostJob(GraderFault(cause_of(error)))

    def _fetch_answer(self, task: Any) -> Any:
        """An answer that was lost with its worker is worked out again, which takes as long as it takes."""
        while task.status != "error":
            with contextlib.suppress(TimeoutError):
                return task.result(timeout=ANSWER_SECONDS)
            self._count_threads()
        return task.result()

    def _count_threads(self) -> None:
        """Workers may come and go at any time. With none, wait for one."""
        deadline = time.monotonic() + NO_WORKER_SECONDS
        for attempt in itertools.count():
            try:
                self._threads = sum(self._client.nthreads(callback_timeout=ANSWER_SECONDS).values())
            except Exception:
                raise self._scheduler_lost_error() from None
            if self._threads:
                break
            if time.monotonic() > deadline:
                start = f"Start one with `dask worker {self._address}`."
                raise UsageError(f"The scheduler at {self._address} has no workers. {start} {RESUME}")
            if attempt == 0:
                print(f"The scheduler has no workers. Waiting {NO_WORKER_SECONDS} s for one.", file=sys.stderr)
            time.sleep(0.25)
        self._counted_at = time.monotonic()

    def _agreed_setup(self) -> Setup:
        languages = self._assignment.chosen_definitions(self._options.language)
        wanted = cluster_worker.setup_here(languages, self._options.isolation)
        sandbox = self._options.isolation.name != "none"
        try:
            self._client.run_on_scheduler(cluster_worker.grader_identity)
            answers = _with_timeout(
                NO_WORKER_SECONDS,
                lambda: self._client.run(cluster_worker.describe, languages, sandbox, on_error="return"),
            )
        except Exception as error:
            answers = {self._address: error}
        for address, setup in sorted(answers.items()):
            if isinstance(setup, BaseException):
                remedy = "Install this same gradewright[cluster] on the scheduler and on every worker."
                raise UsageError(f"{address} cannot grade ({type(setup).__name__}: {setup}). {remedy}")
            # This machine needs no toolchain of its own, so long as the workers agree.
            wanted = {part: value or setup.get(part) for part, value in wanted.items()}
        for address, setup in sorted(answers.items()):
            cluster_worker.require_same_setup(wanted, setup, address)
        return wanted

    def _pack_assignment(self, setup: Setup) -> bytes:
        folder = self._assignment.folder
        paths = [*shipped_files(folder), *self._assignment.inputs.files_in(folder)]
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        if has_hidden_tests(self._assignment):  # A worker has no model answer on which to find this out.
            with Engine(self._assignment, self._options) as engine:
                files[RECORD] = msgspec.json.encode(engine.visible_tests)
        return pickle.dumps(
            PackedAssignment(folder.name, files, self._assignment.fingerprint, self._open_tools, self._options, setup)
        )

    def _scheduler_lost_error(self) -> UsageError:
        return UsageError(f"The scheduler at {self._address} no longer answers. {RESUME}")


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        remedy = "Install Gradewright with its `cluster` extra, or `pip install distributed`."
        raise UsageError(f"--scheduler needs Dask. {remedy}") from None
    return distributed


def _connect(address: str) -> Any:
    distributed = _import_dask()
    # Dask logs tracebacks for faults that we put into words ourselves.
    for name in ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        return _with_timeout(CONNECT_SECONDS + 1, lambda: distributed.Client(address, timeout=CONNECT_SECONDS))
    except Exception as error:
        remedy = "Check that `dask scheduler` runs there, and give the address that it prints."
        raise UsageError(f"No Dask scheduler answers at {address} ({error}). {remedy}") from None


def _with_timeout(seconds: float, ask: Callable[[], Any]) -> Any:
    """Dask's own timeouts do not cover a port that accepts a connection and then says nothing."""
    answers: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def answer() -> None:
        try:
            answers.put(ask())
        except Exception as error:
            answers.put(error)

    threading.Thread(target=answer, daemon=True).start()
    try:
        answered = answers.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError(f"no answer in {seconds:g} s") from None
    if isinstance(answered, Exception):
        raise answered
    return answered
