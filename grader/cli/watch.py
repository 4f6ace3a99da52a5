"""`grader check --watch`: one warm engine, and a verdict at every save."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from grader.cli.shared_options import Work
from grader.errors import UsageError
from grader.grading.engine import Engine
from grader.intake.submission import Submission
from grader.reports.disclosure import for_student
from grader.reports.terminal import changes_text, wants_colour
from grader.result import Result

POLL_SECONDS = 0.04
CLEAR = "\x1b[H\x1b[2J"


def watch(work: Work, engine: Engine, report: Callable[[Result], None]) -> NoReturn:
    """Ends only by Ctrl-C."""
    graded: Submission | None = None
    before: Result | None = None
    stamps = _stamps(work.path)
    while True:
        try:
            submission = work.read()
        except UsageError:
            submission = graded or work.read()  # Some editors remove a file before they write it again.
        if graded is None or submission.files != graded.files:
            result = engine.grade(submission)
            print(CLEAR if wants_colour(sys.stdout) else "", end="")
            report(result)
            if before:
                print(f"\n{changes_text(for_student(before), for_student(result))}")
            print("\nWatching for the next save. Press Ctrl-C to stop.", flush=True)
            graded, before = submission, result
        stamps = _next_save(work.path, stamps)


def _next_save(path: Path, seen: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    """Waits for a change, and then for one quiet moment, so that a half-written file is not graded."""
    last = seen
    while True:
        time.sleep(POLL_SECONDS)
        now = _stamps(path)
        if now == last != seen:
            return now
        last = now


def _stamps(path: Path) -> dict[str, tuple[int, int]]:
    files = [] if path.is_dir() else [str(path)]
    for folder, inner, names in os.walk(path):
        # Hidden folders and virtual environments hold thousands of files, and none of the student's.
        inner[:] = [name for name in inner if name[0] != "." and not Path(folder, name, "pyvenv.cfg").exists()]
        files += [os.path.join(folder, name) for name in names]
    stamps = {}
    for file in files:
        try:
            status = os.stat(file)
        except OSError:
            continue
        stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps
