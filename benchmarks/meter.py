"""Wall time, CPU time and peak memory of a command and everything that it starts. Linux only.

CPU time is read for the whole machine, so that processes in other namespaces and the kernel's work on terminals are
counted. Run it on a machine that is otherwise idle.
"""

import contextlib
import os
import select
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

GRADER = (sys.executable, "-m", "grader")
COLUMNS = ("Wall, s", "CPU for each, s", "Peak memory, MB")
SAMPLE_SECONDS = 0.25
# These would slow every Python process that is measured, and no user has them set.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    memory_mb: float


def measure(command: Sequence[object], *, cwd: Path | None = None, accept: Sequence[int] = (0,)) -> Cost:
    busy, own, began, peak = _busy_seconds(), time.process_time(), time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), cwd=cwd, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    with open(os.pidfd_open(process.pid)) as ended:
        while not select.select([ended], [], [], SAMPLE_SECONDS)[0]:
            peak = max(peak, _memory(process))
    wall = time.perf_counter() - began
    if process.wait() not in accept:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return Cost(wall, _busy_seconds() - busy - (time.process_time() - own), peak / 2**20)


def _busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.irq + times.softirq


def _memory(root: psutil.Process) -> int:
    """Resident memory, so pages that processes share are counted for each."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, then the least and the most."""
    median = f"{statistics.median(values):.{digits}f}"
    return median if len(values) == 1 else f"{median} ({min(values):.{digits}f}–{max(values):.{digits}f})"


def grade(slug: str, source: Path, out: Path, *options: str, afresh: bool = True) -> Cost:
    if afresh:
        shutil.rmtree(out, ignore_errors=True)
    return measure([*GRADER, "grade", slug, source, "--out", out, *options])


def columns(costs: Sequence[Cost], size: int) -> list[str]:
    """Under COLUMNS."""
    return [
        spread([cost.wall for cost in costs], 1),
        spread([cost.cpu / size for cost in costs], 3),
        spread([cost.memory_mb for cost in costs], 0),
    ]
