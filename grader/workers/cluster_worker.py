"""What runs on a Dask worker, which shares no disk with the instructor."""

import dataclasses
import hashlib
import pickle
import tempfile
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.assignment.loading import load_assignment
from grader.errors import UsageError
from grader.grading.engine import Options
from grader.languages.language import Language
from grader.languages.registry import toolchain_versions
from grader.resources import PACKAGE, bundled
from grader.sandbox.isolation import Isolation, choose_isolation
from grader.version import VERSION
from grader.workers.contract import Closable, ToolsFactory

# A grader that was killed says no goodbye, so its compilers are let go after this long without a job.
IDLE_SECONDS = 120

Setup = dict[str, str | None]


@dataclass(frozen=True)
class PackedAssignment:
    folder_name: str
    files: dict[str, bytes]
    fingerprint: str
    open_tools: ToolsFactory
    options: Options
    setup: Setup


def grader_identity() -> str:
    """Two installs from git can share a version number, so the code itself is compared."""
    code = hashlib.sha256()
    sources = [path for path in PACKAGE.rglob("*.py") if "bundled" not in path.relative_to(PACKAGE).parts]
    for path in (*sorted(sources), *sorted(bundled("templates").rglob("*.j2"))):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{VERSION} ({code.hexdigest()[:8]})"


def setup_here(languages: Mapping[str, Language], isolation: Isolation) -> Setup:
    return {"gradewright": grader_identity(), "isolation": isolation.name, **toolchain_versions(languages, languages)}


def describe(languages: Mapping[str, Language], sandbox: bool) -> Setup:
    return setup_here(languages, choose_isolation(required=False, disabled=not sandbox))


def require_same_setup(wanted: Setup, found: Setup, address: str) -> None:
    for part, value in wanted.items():
        if found.get(part) != value:
            raise UsageError(
                f"The worker at {address} has {part} {found.get(part) or 'missing'}, where this run uses {value}. "
                "Marks could differ between machines, so make them alike or stop that worker."
            )


def run_task(run: str, packed: bytes, task: bytes) -> bytes:
    from distributed import get_worker

    worker = get_worker()
    worker_run: _WorkerRun = _runs_on(worker).setdefault(run, _WorkerRun())
    return pickle.dumps(worker_run.do(packed, pickle.loads(task), worker.address))


def end_run(run: str, dask_worker: Any) -> None:
    if worker_run := _runs_on(dask_worker).pop(run, None):
        worker_run.close_when_idle()


def _runs_on(worker: Any) -> dict[str, "_WorkerRun"]:
    runs: dict[str, _WorkerRun] = vars(worker).setdefault("gradewright_runs", {})
    return runs


class _WorkerRun:
    """One run's copy of the assignment on one worker, with warm tools for each of the worker's threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._tools: dict[int, Closable] = {}
        self._busy = 0
        self._patience = IDLE_SECONDS
        self._timer: threading.Timer | None = None

    def do(self, packed: bytes, task: tuple[Callable[[Any, Any], object], object], address: str) -> object:
        with self._lock:
            self._busy += 1
        try:
            with self._lock:
                if threading.get_ident() not in self._tools:
                    self._tools[threading.get_ident()] = self._open_tools(pickle.loads(packed), address)
            return task[0](self._tools[threading.get_ident()], task[1])
        finally:
            with self._lock:
                self._busy -= 1
                self._close_later()

    def close_when_idle(self) -> None:
        with self._lock:
            self._patience = 0
            self._close_later()

    def _open_tools(self, packed: PackedAssignment, address: str) -> Closable:
        """Checks the worker again, since it may have joined after the run began."""
        if self._folder is None:
            self._folder = tempfile.TemporaryDirectory(prefix="gradewright-assignment-")
        folder = Path(self._folder.name, packed.folder_name)
        for name, content in packed.files.items() if not self._tools else ():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        assignment, options = load_assignment(str(folder)), packed.options
        isolation = choose_isolation(required=False, disabled=options.isolation.name == "none")
        found = setup_here(assignment.chosen_definitions(options.language), isolation)
        wanted = {**packed.setup, "the assignment's files": packed.fingerprint}
        require_same_setup(wanted, {**found, "the assignment's files": assignment.fingerprint}, address)
        return packed.open_tools(assignment, dataclasses.replace(options, isolation=isolation))

    def _close_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(self._patience, self._close)
        self._timer.daemon = True
        self._timer.start()

    def _close(self) -> None:
        with self._lock:
            if self._busy:
                return
            while self._tools:
                self._tools.popitem()[1].close()
            if self._folder:
                self._folder.cleanup()
                self._folder = None
