"""What one running desk holds: the marks, the markers, and who is looking at whom."""

import threading
import time
from pathlib import Path

from grader.classroom.folder import STATE
from grader.classroom.markbook import Markbook
from grader.desk.class_list import ClassList
from grader.desk.markers import Markers
from grader.desk.mending import Mender
from grader.errors import UsageError
from grader.storage import stamp

SETTLE_EVERY_SECONDS = 2
# An open page reports in every few seconds.
PRESENT_FOR_SECONDS = 20


class Desk:
    def __init__(self, folder: Path, public_url: str = "") -> None:
        self.folder = folder
        self.public_url = public_url.rstrip("/")
        self.book = Markbook(folder)
        self.markers = Markers(folder / STATE / "markers.json")
        self.mender = Mender(self.book)
        self.notes: list[str] = []
        """Why marks.csv or the other files of the folder may differ from the desk."""
        self._class: ClassList | None = None
        self._places: dict[str, tuple[str, float]] = {}
        self._settled: object = None
        self._settling = threading.Lock()
        self._closing = threading.Event()
        self._settler = threading.Thread(target=self._keep_settled, name="settling", daemon=True)
        self.settle()
        self._settler.start()

    def close(self) -> None:
        self._closing.set()
        self._settler.join()
        self.settle()
        self.mender.close()

    def class_list(self) -> ClassList:
        self._class = current = ClassList.current(self.book, self._class)
        return current

    def arrive(self, marker: str, student: str) -> None:
        self._places[marker] = student, time.monotonic()

    def others(self, marker: str) -> dict[str, str]:
        """Whom each of the other markers has open."""
        since = time.monotonic() - PRESENT_FOR_SECONDS
        return {name: student for name, (student, at) in self._places.copy().items() if name != marker and at > since}

    def settle(self) -> None:
        """Take in edits of marks.csv, and bring the folder's sheets and pages up to date. A failure is tried again."""
        with self._settling:
            try:
                if (now := self._change_stamp()) != self._settled:
                    self.notes, self._settled = self.book.settle(), now
            except (UsageError, OSError) as problem:
                self.notes = [f"Your marks are saved, but the sheets and reports are not up to date yet. {problem}"]

    def _change_stamp(self) -> object:
        folder = self.book.folder
        return self.book.version, [stamp(path) for path in (folder.class_state_file, *folder.sheets())]

    def _keep_settled(self) -> None:
        """Rests ten times as long as it worked, so that a large class's sheets take little from the markers."""
        worked = 0.0
        while not self._closing.wait(max(SETTLE_EVERY_SECONDS, 10 * worked)):
            started = time.thread_time()
            self.settle()
            worked = time.thread_time() - started
