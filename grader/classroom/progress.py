"""How far the class has got, on stderr: a bar on a terminal, plain lines anywhere else."""

import os
import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

BAR_SECONDS = 0.1
LINE_SECONDS = 5.0


class Progress:
    """Drawn by the caller's own thread, because a process with threads is not safe to fork."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._shown_at = time.monotonic()
        self._bar: rich.progress.Progress | None = None
        if sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
            self._bar = _progress_bar()
            self._task = self._bar.add_task("Grading", total=total)
            self._bar.start()

    def advance(self) -> None:
        self._done += 1
        if self._bar:
            self._bar.advance(self._task)
        now = time.monotonic()
        if now - self._shown_at >= (BAR_SECONDS if self._bar else LINE_SECONDS) or self._done == self._total:
            self._shown_at = now
            if self._bar:
                self._bar.refresh()
            else:
                print(f"Graded {self._done} of {self._total}", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def _progress_bar() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    console = Console(stderr=True)
    return Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
    )
