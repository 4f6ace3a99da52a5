"""Who is in the class this time: the download, the roster, and everybody whose work an earlier run kept."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import msgspec

from grader.classroom.folder import ResultsFolder
from grader.classroom.records import HandIn, Listing, Record
from grader.intake.download import Download, Entry
from grader.intake.people import Person
from grader.intake.roster import Roster, match_roster
from grader.intake.submission import Submission
from grader.marking.history import Member
from grader.phrasing import listed
from grader.storage import digest, folded, safe_name

ABSENT = "No longer in the download, so the work that was graded before is kept."


class Enrolment:
    def __init__(
        self,
        download: Download,
        roster: Sequence[Person],
        folder: ResultsFolder,
        drop_absent: bool,
        load: Callable[[Entry], Submission],
    ) -> None:
        self._load = load
        self._folder = folder
        self._present = {entry.student: entry for entry in download.entries}
        self._absent: dict[str, Listing] = {}
        self._files: dict[str, str] = {}
        for file, record in folder.records():
            student, found = record.hand_in.student, record.hand_in.found
            self._files[student] = file
            if found and student not in self._present and not drop_absent:
                self._absent[student] = found
        everybody = dataclasses.replace(download, entries=(*download.entries, *map(_entry, self._absent.values())))
        if roster:
            everybody = match_roster(everybody, Roster(tuple(roster)))
        self.entries = sorted(everybody.entries, key=lambda entry: entry.student)
        self.notes = list(everybody.notes)
        if self._absent:
            remedy = "Their earlier work is kept; --drop-absent removes them."
            self.notes.append(f"No longer in the download: {listed(sorted(self._absent))}. {remedy}")
        self.students = [entry.student for entry in self.entries]
        self._by_id = {entry.student: entry for entry in self.entries}
        self.files_to_remove = [self._files[student] for student in self._files.keys() - set(self.students)]
        self._name_new_files()

    def members(self) -> dict[str, Member]:
        return {entry.student: Member(entry.name, _listing(entry).lms_ids) for entry in self.entries}

    def last_versions(self, student: str) -> Sequence[str]:
        """Of the work as it was last graded, or else as it is now."""
        if record := self._folder.record(self._files.get(student, "")):
            return record.hand_in.versions
        entry = self._by_id.get(student)
        return self._hand_in(entry, None)[0].versions if entry else ("",)

    def hand_ins(self, students: Iterable[str]) -> Iterator[tuple[str, HandIn, Record | None]]:
        """One at a time, so that memory does not grow with the class. With each, its file's name and last record."""
        for student in students:
            file = self._files[student]
            record = self._folder.record(file)
            hand_in, written = self._hand_in(self._by_id[student], record)
            if written is not None:
                self._folder.keep_written(file, written, record.hand_in.written if record else ())
            yield file, hand_in, record

    def _hand_in(self, entry: Entry, record: Record | None) -> tuple[HandIn, Mapping[str, bytes] | None]:
        if record and entry.student in self._absent:
            return msgspec.structs.replace(record.hand_in, known=_listing(entry)), None
        present = self._present.get(entry.student)
        work = self._load(dataclasses.replace(entry, notes=(), flags=()))
        digests = {name: digest(content) for name, content in work.written.items()}
        found = _listing(present) if present else None
        return HandIn(dataclasses.replace(work, written={}), found, _listing(entry), digests), work.written

    def _name_new_files(self) -> None:
        taken = {folded(file) for file in self._files.values()}
        for student in self.students:
            if student not in self._files:
                self._files[student] = safe_name(student, taken)
                taken.add(folded(self._files[student]))


def _listing(entry: Entry) -> Listing:
    ids = dict(sorted(entry.lms_ids.items()))
    return Listing(entry.student, entry.name, entry.submitted_at, entry.late, ids, entry.notes, entry.flags)


def _entry(found: Listing) -> Entry:
    flags = (*found.flags, ABSENT)
    return Entry(found.student, found.name, found.submitted_at, found.late, found.lms_ids, found.notes, flags)
