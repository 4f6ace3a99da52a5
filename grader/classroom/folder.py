"""The results folder: where everything lies, who may write there, and reading a graded class back."""

import contextlib
import shutil
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.classroom.records import Ledger, Record
from grader.errors import UsageError
from grader.marking.mends import Mend, read_mend
from grader.marking.sheet import read_sheet
from grader.result import Result
from grader.storage import digest, read_if_there, read_stored, write_whole

STATE = ".gradewright"
# Long enough for the workers of a run that was just killed to end.
LOCK_WAIT_SECONDS = 2


class ResultsFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.grades = root / "grades.csv"
        self.dashboard = root / "index.html"
        self.marks = root / "marks.csv"
        self.drafts = root / STATE / "drafts"
        self._ledger = root / STATE / "class.json"
        self._records = root / STATE / "students"

    def result(self, file: str) -> Path:
        return self.root / "results" / f"{file}.json"

    def report(self, file: str) -> Path:
        return self.root / "reports" / f"{file}.html"

    def mended(self, file: str) -> Path:
        return self.root / "mended" / file

    def write(self, path: Path, content: bytes, *, precious: bool = False) -> None:
        write_whole(path, content, self.drafts / "file", precious=precious)

    def refuse_unless_for(self, assignment: str) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise UsageError(f"{self.root} is a file. Give --out a folder.")
        ledger = self.ledger()
        if ledger and ledger.assignment != assignment:
            raise UsageError(f"{self.root} holds the results of {ledger.assignment}. Give --out another folder.")
        for name in () if ledger else ("grades.csv", "index.html", "results", "reports"):
            if (self.root / name).exists():
                raise UsageError(f"{self.root / name} is in the way, and is not ours. Give --out another folder.")

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The system holds the lock, so it ends with the run, however that ends."""
        import filelock

        (self.root / STATE).mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.root / STATE / "lock")
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except filelock.Timeout:
            raise UsageError(f"Another grader is working in {self.root}. Wait for it to end, or stop it.") from None
        try:
            shutil.rmtree(self.drafts, ignore_errors=True)
            self.drafts.mkdir(exist_ok=True)
            yield
        finally:
            lock.release()

    def ledger(self) -> Ledger | None:
        try:
            return read_stored(self._ledger, Ledger)
        except NotADirectoryError:
            return None
        except msgspec.DecodeError as error:
            remedy = "Grade into a new folder, with a copy of marks.csv and mended/ in it."
            raise UsageError(f"{self._ledger} is damaged ({error}). {remedy}") from None

    def graded_ledger(self) -> Ledger:
        if ledger := self.ledger():
            return ledger
        raise UsageError(f"{self.root} is not a results folder. Give the folder that `grader grade --out` wrote.")

    def save_ledger(self, ledger: Ledger) -> None:
        self.write(self._ledger, msgspec.json.encode(ledger), precious=True)
        for folder in (self._records, self.root / "results", self.root / "reports"):
            folder.mkdir(exist_ok=True)
        # By these three, intake tells a results folder from a student's.
        if not self.grades.exists():
            self.write(self.grades, b"")

    def record(self, file: str) -> Record | None:
        """A damaged record is as good as none: the student is graded again."""
        with contextlib.suppress(msgspec.DecodeError):
            return read_stored(self._records / f"{file}.json", Record)
        return None

    def records(self) -> Iterator[tuple[str, Record]]:
        for path in sorted(self._records.glob("*.json")):
            if record := self.record(path.stem):
                yield path.stem, record

    def publish(self, file: str, result: bytes, report: bytes, record: bytes) -> None:
        self.write(self.result(file), result)
        self.write(self.report(file), report)
        self.write(self._records / f"{file}.json", record)

    def is_published(self, record: Record) -> bool:
        paths = self.result(record.line.file), self.report(record.line.file)
        return tuple(zlib.crc32(read_if_there(path) or b"") for path in paths) == record.checksums

    def remove(self, file: str) -> None:
        for path in (self.result(file), self.report(file), self._records / f"{file}.json"):
            path.unlink(missing_ok=True)


@dataclass(frozen=True)
class GradedStudent:
    result: Result
    """With the marks and the policy applied. Its `marking` is None where they add nothing to `score`."""
    lms_ids: Mapping[str, str]
    report: Path


@dataclass(frozen=True)
class GradedClass:
    layout: str
    assignment_title: str
    students: tuple[GradedStudent, ...]


def mend_digest(mend: Mend | None) -> str:
    return digest(mend) if mend else ""


def read_graded(folder: Path) -> GradedClass:
    """Refuses a folder whose Results are behind its marks, so that no gradebook misses an edit."""
    results = ResultsFolder(folder)
    ledger = results.graded_ledger()
    remedy = "Run the same `grader grade` command again first: it redoes only what changed."
    if not ledger.finished:
        raise UsageError(f"The last grading into {folder} has not finished. {remedy}")
    sheet = read_sheet(results.marks, ledger.rubric, [line.student for line in ledger.lines], ledger.encoding)
    if digest(sheet.filled_in()) != ledger.marks:
        raise UsageError(f"{results.marks} has changed since the class was graded. {remedy}")
    students = []
    for line in ledger.lines:
        if mend_digest(read_mend(results.mended(line.file))) != line.mend:
            raise UsageError(f"{results.mended(line.file)} has changed since the class was graded. {remedy}")
        try:
            result = Result.from_json(results.result(line.file).read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            raise UsageError(f"{results.result(line.file)} is missing or damaged. {remedy}") from None
        students.append(GradedStudent(result, line.lms_ids, results.report(line.file)))
    return GradedClass(ledger.layout, ledger.title, tuple(students))
