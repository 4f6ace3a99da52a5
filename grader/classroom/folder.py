"""The results folder: where everything lies, who may write there, and reading a graded class back."""

import contextlib
import shutil
import zlib
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path

import filelock
import msgspec

from grader.classroom.attempt_store import AttemptStore
from grader.classroom.records import FORMAT, ClassState, Grade, GradeKey, HandIn, Record
from grader.errors import UsageError
from grader.marking.mends import TERMS
from grader.migrations.results_folder import upgrade_class_state, upgrade_record
from grader.storage import digest, read_if_there, read_stored, write_whole

STATE = ".gradewright"
# Long enough for the workers of a run that was just killed to end.
LOCK_WAIT_SECONDS = 2
WRITE_WAIT_SECONDS = 60


class ResultsFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.grades = root / "grades.csv"
        self.dashboard = root / "index.html"
        self.marks = root / "marks.csv"
        self.drafts = root / STATE / "drafts"
        self.history = root / STATE / "history.jsonl"
        self._copies_seen = root / STATE / "copies.json"
        self._mend_grades = root / STATE / "mends"
        self.class_state_file = root / STATE / "class.json"
        self._records = root / STATE / "students"
        self.attempts = AttemptStore(root / STATE / "attempts", partial(self.write, precious=True))
        self._write_lock: filelock.BaseFileLock = filelock.FileLock(root / STATE / "writing")

    def result(self, file: str) -> Path:
        return self.root / "results" / f"{file}.json"

    def report(self, file: str) -> Path:
        return self.root / "reports" / f"{file}.html"

    def written(self, file: str) -> Path:
        return self.root / "written" / file

    def mended(self, file: str) -> Path:
        return self.root / "mended" / file

    def write(self, path: Path, content: bytes, *, precious: bool = False) -> None:
        with self.writing():
            write_whole(path, content, self.drafts / "file", precious=precious)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """A short turn at writing, which a run of the class, the desk and each of its threads wait for."""
        try:
            self._write_lock.acquire(timeout=WRITE_WAIT_SECONDS, poll_interval=0.004)
        except filelock.Timeout:
            raise UsageError(f"Another grader has been writing in {self.root} for a minute. Try again.") from None
        try:
            self.drafts.mkdir(exist_ok=True)
            yield
        finally:
            self._write_lock.release()

    def sheets(self) -> list[Path]:
        """marks.csv, and the workbooks that it was saved as. Those are read, and never written."""
        workbooks = (self.marks.with_suffix(suffix) for suffix in (".xlsx", ".ods", ".xls"))
        return [self.marks, *(path for path in workbooks if path.exists())]

    def unread_sheets(self) -> list[Path]:
        """Such as marks.numbers, or the `marks (1).csv` of a download."""
        tables = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".fods", ".numbers")
        alike = (path for path in self.root.iterdir() if "marks" in path.name.lower() and path.name[0] not in ".~")
        return sorted(path for path in alike if path.suffix.lower() in tables and path not in self.sheets())

    def copies(self) -> set[str]:
        return {path.parent.name for path in (self.root / "mended").glob(f"*/{TERMS}")}

    def copies_seen(self) -> dict[str, str]:
        """A digest of each copy in mended/, as the history last took it in."""
        with contextlib.suppress(msgspec.DecodeError):
            return msgspec.json.decode(read_if_there(self._copies_seen) or b"{}", type=dict[str, str])
        return {}

    def save_copies_seen(self, seen: Mapping[str, str]) -> None:
        self.write(self._copies_seen, msgspec.json.encode(seen), precious=True)

    def mend_grade(self, key: GradeKey) -> Grade | None:
        with contextlib.suppress(msgspec.DecodeError):
            return msgspec.json.decode(read_if_there(self._mend_grades / digest(key)) or b"", type=Grade)
        return None

    def save_mend_grade(self, grade: Grade) -> None:
        if grade.result.status != "error":
            self._mend_grades.mkdir(exist_ok=True)
            self.write(self._mend_grades / digest(grade.key), msgspec.json.encode(grade))

    def keep_written(self, file: str, hand_in: HandIn, earlier: Collection[str]) -> None:
        """Puts the written work in written/. `earlier` names what was there. Any other file is the instructor's."""
        place = self.written(file)
        for name in set(earlier) - hand_in.written.keys():
            (place / name).unlink(missing_ok=True)
        for name, content_digest in hand_in.written.items():
            if hand_in.found and (content := self.attempts.document(hand_in.found.student, content_digest)):
                place.mkdir(parents=True, exist_ok=True)
                self.write(place / name, content)

    def refuse_unless_for(self, assignment: str) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise UsageError(f"{self.root} is a file. Give --out a folder.")
        class_state = self.class_state()
        if class_state and class_state.assignment != assignment:
            raise UsageError(f"{self.root} holds the results of {class_state.assignment}. Give --out another folder.")
        for name in () if class_state else ("grades.csv", "index.html", "results", "reports"):
            if (self.root / name).exists():
                raise UsageError(f"{self.root / name} is in the way, and is not ours. Give --out another folder.")

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The system holds the lock, so it ends with the run, however that ends."""
        (self.root / STATE).mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.root / STATE / "lock")
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except filelock.Timeout:
            raise UsageError(f"Another grader is working in {self.root}. Wait for it to end, or stop it.") from None
        try:
            with self.writing():
                shutil.rmtree(self.drafts, ignore_errors=True)
                self.drafts.mkdir(exist_ok=True)
            yield
        finally:
            lock.release()

    def class_state(self) -> ClassState | None:
        try:
            return read_stored(self.class_state_file, ClassState, FORMAT, upgrade_class_state)
        except NotADirectoryError:
            return None
        except msgspec.DecodeError as error:
            remedy = "Grade into a new folder, with a copy of marks.csv, mended/ and .gradewright/history.jsonl in it."
            raise UsageError(f"{self.class_state_file} is damaged ({error}). {remedy}") from None

    def graded_class_state(self) -> ClassState:
        if class_state := self.class_state():
            return class_state
        raise UsageError(f"{self.root} is not a results folder. Give the folder that `grader grade --out` wrote.")

    def save_class_state(self, class_state: ClassState) -> None:
        self.write(self.class_state_file, msgspec.json.encode(class_state), precious=True)
        for folder in (self._records, self.root / "results", self.root / "reports"):
            folder.mkdir(exist_ok=True)
        # By these three, intake tells a results folder from a student's.
        if not self.grades.exists():
            self.write(self.grades, b"")

    def record(self, file: str) -> Record | None:
        """A damaged record is as good as none: the student is graded again."""
        with contextlib.suppress(msgspec.DecodeError):
            return read_stored(self._records / f"{file}.json", Record, FORMAT, upgrade_record)
        return None

    def records(self) -> Iterator[tuple[str, Record]]:
        for path in sorted(self._records.glob("*.json")):
            if record := self.record(path.stem):
                yield path.stem, record

    def publish(self, file: str, result: bytes, report: bytes, record: bytes) -> None:
        with self.writing():
            for path in (self.result(file), self.report(file)):
                path.parent.mkdir(exist_ok=True)
            self.write(self.result(file), result)
            self.write(self.report(file), report)
            self.write(self._records / f"{file}.json", record)

    def is_published(self, record: Record) -> bool:
        paths = self.result(record.line.file), self.report(record.line.file)
        return tuple(zlib.crc32(read_if_there(path) or b"") for path in paths) == record.checksums

    def remove(self, file: str) -> None:
        record = self.record(file)
        written = [self.written(file) / name for name in record.hand_in.written] if record else []
        for path in (*written, self.result(file), self.report(file), self._records / f"{file}.json"):
            path.unlink(missing_ok=True)
