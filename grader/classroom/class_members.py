"""Who is in the class this time: the download, the roster, and everybody whose work an earlier run kept."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec

from grader.classroom.changed_ids import superseded
from grader.classroom.folder import ResultsFolder
from grader.classroom.records import ClassState, HandIn, Listing
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import Download, Entry
from grader.intake.lms.unknown_layout import gather_loose_files
from grader.intake.people.person import FORMERLY
from grader.intake.submission import Submission
from grader.marking.history import Member
from grader.phrasing import listed
from grader.result import Flag
from grader.storage import digest, folded, read_if_there, safe_name

ABSENT = Flag("not_handed_in", "No longer in the download, so the work that was graded before is kept.")


@dataclass(frozen=True)
class Loaded:
    hand_in: HandIn
    written: Mapping[str, bytes]


class Enrolment:
    def __init__(
        self,
        download: Download,
        ledger: ClassState,
        folder: ResultsFolder,
        drop_absent: bool,
        load: Callable[[Entry], Submission],
    ) -> None:
        self._load, self._folder = load, folder
        download = gather_loose_files(download, ledger.roster) if ledger.roster else download
        self._present = {entry.student: entry for entry in download.entries}
        renamed = {old for entry in download.entries for old in entry.lms_ids.get(FORMERLY, "").split("/")}
        gone = renamed | set(download.formerly)
        self._absent: dict[str, tuple[HandIn, str]] = {}
        """By the id of the work, with the file of a student who was graded on it."""
        self.files: dict[str, str] = {}
        holders: dict[str, list[HandIn]] = {}
        for file, record in folder.records():
            self.files[record.hand_in.student] = file
            found = record.hand_in.found
            if found and found.student not in self._present and found.student not in gone and not drop_absent:
                self._absent.setdefault(found.student, (record.hand_in, file))
                holders.setdefault(found.student, []).append(record.hand_in)
        replaced = superseded(holders, download, ledger.roster, ledger.groups)
        self._absent = {work: kept for work, kept in self._absent.items() if work not in replaced}
        entries = (*download.entries, *(_entry(kept.found) for kept, _ in self._absent.values() if kept.found))
        everybody = match_roster(replace(download, entries=entries), ledger.roster, ledger.groups)
        self._entries = {entry.student: entry for entry in sorted(everybody.entries, key=lambda entry: entry.student)}
        self.notes = list(everybody.notes)
        if replaced:
            self.notes.append(f"Replaced by the same students' work under another id: {listed(sorted(replaced))}.")
        if self._absent:
            remedy = "Their earlier work is kept; --drop-absent removes them."
            self.notes.append(f"No longer in the download: {listed(sorted(self._absent))}. {remedy}")
        self.students = list(self._entries)
        self.files_to_remove = [self.files[student] for student in self.files.keys() - self._entries.keys()]
        self._name_new_files()

    def members(self) -> dict[str, Member]:
        return {s: Member(entry.name, _listing(entry).lms_ids, entry.group) for s, entry in self._entries.items()}

    def last_versions(self, student: str) -> Sequence[str]:
        """Of the work as it was last graded, or else as it is now."""
        if record := self._folder.record(self.files.get(student, "")):
            return record.hand_in.versions
        of_group = (entry.student for entry in self._entries.values() if entry.group == student)
        member = student if student in self._entries else next(of_group, None)
        return self.attempts(member)[0].hand_in.versions if member else ("",)

    def attempts(self, student: str) -> list[Loaded]:
        """Read only when asked for, so that memory does not grow with the class. Several where the best counts."""
        entry = self._entries[student]
        work = entry.group or student
        if work in self._absent:
            hand_in, file = self._absent[work]
            paths = {name: self._folder.written(file) / name for name in hand_in.written}
            written = {name: content for name, path in paths.items() if (content := read_if_there(path))}
            return [Loaded(msgspec.structs.replace(hand_in, known=_listing(entry)), written)]
        found = self._present.get(work)
        loaded = [self._loaded(entry, found)]
        for then in found.earlier if found else ():
            ids = {
                key: then.lms_ids.get(key, value) if key == "feedback_prefix" else value
                for key, value in entry.lms_ids.items()
            }
            loaded.append(
                self._loaded(replace(entry, submitted_at=then.submitted_at, attempts=then.attempts, lms_ids=ids), then)
            )
        return loaded

    def _loaded(self, entry: Entry, found: Entry | None) -> Loaded:
        work = self._load(replace(entry, notes=(), flags=()))
        digests = {name: digest(content) for name, content in work.written.items()}
        hand_in = HandIn(replace(work, written={}), _listing(found) if found else None, _listing(entry), digests)
        return Loaded(hand_in, work.written)

    def _name_new_files(self) -> None:
        taken = {folded(file) for file in self.files.values()}
        for student in self.students:
            if student not in self.files:
                self.files[student] = safe_name(student, taken)
                taken.add(folded(self.files[student]))


def _listing(entry: Entry) -> Listing:
    ids = dict(sorted(entry.lms_ids.items()))
    return Listing(
        entry.student,
        entry.name,
        entry.submitted_at,
        entry.late,
        ids,
        entry.notes,
        entry.flags,
        entry.group,
        entry.members,
    )


def _entry(found: Listing) -> Entry:
    flags = (*found.flags, ABSENT)
    return Entry(
        found.student,
        found.name,
        found.submitted_at,
        found.late,
        found.lms_ids,
        found.notes,
        flags,
        members=found.members,
    )
