"""A whole class's folder or download becomes one Entry for each student. Their files are read later, one at a time."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from grader.errors import UsageError
from grader.intake.files.size_limits import Unreadable
from grader.intake.lms.attempt_choice import candidates
from grader.intake.lms.attempt_reading import AttemptReader
from grader.intake.lms.attempts import ReadOptions
from grader.intake.lms.layouts import folders
from grader.intake.lms.layouts.attempt import Attempt
from grader.intake.lms.recognition import open_source, recognise
from grader.intake.people.person import Person
from grader.intake.submission import Submission
from grader.phrasing import listed
from grader.result import Flag

NOTHING_HANDED_IN = "Nothing was handed in."

_TITLES = {
    "canvas": "a Canvas download",
    "moodle": "a Moodle download",
    "blackboard": "a Blackboard download",
    "brightspace": "a Brightspace download",
    "gradescope": "Gradescope's export",
    "sakai": "a Sakai download",
    "ilias": "an ILIAS download",
    "github": "a folder of git clones",
    "folder": "a plain folder with one entry for each student",
}


@dataclass(frozen=True)
class Entry:
    student: str
    """Unique in the class, even on a disk that ignores case, and the same in the next download."""
    name: str = ""
    submitted_at: datetime | None = None
    """Only ever what the download states, with a time zone if it states one."""
    late: bool | None = None
    """The LMS's own marker, where it has one."""
    lms_ids: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    attempts: tuple[Attempt, ...] = field(default=(), compare=False, repr=False)
    """Oldest first. The fields above are those of the last."""
    members: tuple[Person, ...] = ()
    """Of the group that handed it in, where the download names them."""
    group: str = ""
    """Once each member of a group has an entry: the id of the work that they share."""
    has_earlier_code: bool = False
    """An earlier download held code of this work."""

    @property
    def file_names(self) -> list[str]:
        """Of the files and folders at the top of the work."""
        return [name for attempt in self.attempts for name in attempt.file_names]

    @property
    def has_no_code(self) -> bool:
        """Nothing but documents, if that: Sakai makes a folder for everybody."""
        return bool(self.attempts) and not self.has_earlier_code and all(map(folders.is_document, self.file_names))


@dataclass(frozen=True)
class Download:
    layout: str
    """An LMS's name in lower case, github or folder."""
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    """Files that belong to nobody."""
    formerly: tuple[str, ...] = ()
    """Ids that an earlier reading of this download took for students."""

    def load(self, entry: Entry, suffixes: Collection[str], *, encoding: str | None = None) -> Submission:
        """Reads one student's latest work in this download. The Submission's notes and flags include the entry's.

        Threads may share a Download. Processes may not, since a zip is read through one open file.
        """
        if not entry.attempts:
            return Submission(entry.student, (), entry.notes, entry.flags, NOTHING_HANDED_IN)
        reader = AttemptReader(suffixes, ReadOptions(encoding=encoding))
        read = [reader.read(attempt, entry.student)[0] for attempt in entry.attempts]
        work = candidates(read, "latest", reader.options)[0].submission
        return replace(work, notes=entry.notes + work.notes, flags=entry.flags + work.flags)


def read_class(source: Path, *, slug: str = "", subfolder: str = "") -> Download:
    """`slug` is the assignment's, and helps to tell where a login starts in the name of a git clone."""
    try:
        layout, notes = recognise(*open_source(source), slug, subfolder, zipped=not source.is_dir())
    except Unreadable as reason:
        raise UsageError(
            f"Cannot read {source}: {reason}. Download it again, or unpack it and give the folder. "
            "For one student's work, use `grader check`."
        ) from reason
    students: dict[str, list[Attempt]] = {}
    for found in layout.attempts:
        students.setdefault(found.student, []).append(found)
    if not students:
        raise UsageError(f"{source} holds no submissions. Give the LMS's download, or a folder of students' work.")
    entries = _flag_namesakes(with_unique_ids([_entry(held) for held in students.values()]))
    notes.insert(0, f"Read as {_TITLES[layout.name]}.")
    if layout.unmatched:
        notes.append(f"Not graded, as belonging to no student: {listed(layout.unmatched)}.")
    return Download(layout.name, entries, tuple(notes), tuple(layout.unmatched), layout.formerly)


def with_unique_ids(entries: Sequence[Entry], taken: Collection[str] = ()) -> list[Entry]:
    """Make each id fit to be a file's name, and unlike the others and those `taken`, whatever the case."""
    used = {student.casefold() for student in taken}
    unique = []
    for entry in sorted(entries, key=lambda entry: entry.student):
        student = re.sub(r"[\x00-\x1f\x7f/\\]|^\.", "_", entry.student).encode()[:180].decode(errors="ignore")
        while not student or student.casefold() in used:
            student += "-" + hashlib.sha256(entry.student.encode()).hexdigest()[:6]
        used.add(student.casefold())
        unique.append(replace(entry, student=student))
    return unique


def _entry(attempts: Sequence[Attempt]) -> Entry:
    ordered = sorted(attempts, key=lambda attempt: attempt.submitted_at.timestamp() if attempt.submitted_at else 0)
    # A comment alone is no attempt.
    ordered = [attempt for attempt in ordered if attempt.nodes] or ordered[-1:]
    last = ordered[-1]
    # Doubts about the author hold for all attempts, and a roster may settle them.
    doubts = tuple(flag for flag in last.flags if flag.kind in ("unclear_author", "several_students"))
    held = tuple(replace(one, flags=tuple(flag for flag in one.flags if flag not in doubts)) for one in ordered)
    return Entry(last.student, last.name, last.submitted_at, last.late, last.lms_ids, (), doubts, held, last.members)


def _flag_namesakes(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    counts = Counter(entry.name.casefold() for entry in entries)
    # Anonymous marking gives everybody one name, in the instructor's language.
    if len(counts) == 1 and len(entries) > 2:
        return tuple(entries)
    return tuple(
        replace(
            entry,
            flags=(
                *entry.flags,
                Flag("unclear_author", f"Another student is also called {entry.name}. They are kept apart."),
            ),
        )
        if entry.name and counts[entry.name.casefold()] > 1
        else entry
        for entry in entries
    )
