"""Who is in the class this time: the download, the roster, and everybody whose work an earlier run kept."""

from collections.abc import Sequence
from dataclasses import replace

from grader.classroom.changed_ids import superseded_work
from grader.classroom.folder import ResultsFolder
from grader.classroom.records import ClassState, HandIn, Listing
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import Download, Entry
from grader.intake.lms.unknown_layout import gather_loose_files
from grader.intake.people.person import FORMERLY
from grader.marking.history import Member
from grader.phrasing import listed
from grader.result import Flag
from grader.storage import folded, safe_name

ABSENT = Flag("not_handed_in", "No longer in the download, so the work that was graded before is kept.")


class ClassMembers:
    def __init__(self, download: Download, class_state: ClassState, folder: ResultsFolder, drop_absent: bool) -> None:
        download = gather_loose_files(download, class_state.roster) if class_state.roster else download
        self.files: dict[str, str] = {}
        """The name of each student's files."""
        self.graded_in: dict[str, str] = {}
        """For each piece of work that was graded before: the file of a student who was graded on it."""
        holders: dict[str, list[HandIn]] = {}
        with_code = set()
        for file, record in folder.records():
            hand_in = record.hand_in
            self.files[hand_in.student] = file
            if hand_in.found:
                self.graded_in.setdefault(hand_in.found.student, file)
                # Without the sources, so that memory does not grow with the class.
                holders.setdefault(hand_in.found.student, []).append(hand_in.without_files())
                with_code |= {hand_in.found.student} if hand_in.submission.files else set()
        renamed = {old for entry in download.entries for old in entry.lms_ids.get(FORMERLY, "").split("/")}
        gone = {*renamed, *download.formerly, *(entry.student for entry in download.entries)}
        absent = {work: held for work, held in holders.items() if work not in gone and not drop_absent}
        self.replaced = superseded_work(absent, download, class_state.roster, class_state.groups)
        """The new ids of work that has come again, by its old id."""
        with_code |= {new for old in with_code for new in self.replaced.get(old, ())}
        present = [replace(entry, has_earlier_code=entry.student in with_code) for entry in download.entries]
        kept = [_absent_entry(held[0].found) for w, held in absent.items() if w not in self.replaced and held[0].found]
        self.works = {entry.student: entry for entry in (*present, *kept)}
        """As the downloads list them."""
        everybody = match_roster(replace(download, entries=(*present, *kept)), class_state.roster, class_state.groups)
        self.entries = {entry.student: entry for entry in sorted(everybody.entries, key=lambda entry: entry.student)}
        """One for each student, with what the roster and the groups add."""
        self.students = list(self.entries)
        self.notes = [*everybody.notes, *self._notes(kept)]
        self.files_to_remove = [self.files[student] for student in self.files.keys() - self.entries.keys()]
        self._name_new_files()

    def members(self) -> dict[str, Member]:
        return {s: Member(entry.name, listing_of(entry).lms_ids, entry.group) for s, entry in self.entries.items()}

    def _notes(self, absent: Sequence[Entry]) -> list[str]:
        notes = []
        if self.replaced:
            notes.append(f"Replaced by the same students' work under another id: {listed(sorted(self.replaced))}.")
        if absent:
            remedy = "Their earlier work is kept; --drop-absent removes them."
            notes.append(f"No longer in the download: {listed(sorted(entry.student for entry in absent))}. {remedy}")
        if doubted := [s for s, one in self.entries.items() if any(f.kind == "several_students" for f in one.flags)]:
            notes.append(f"Take care: graded as one student, but may hold the work of several: {listed(doubted)}.")
        return notes

    def _name_new_files(self) -> None:
        taken = {folded(file) for file in self.files.values()}
        for student in self.students:
            if student not in self.files:
                self.files[student] = safe_name(student, taken)
                taken.add(folded(self.files[student]))


def listing_of(entry: Entry) -> Listing:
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


def _absent_entry(found: Listing) -> Entry:
    flags = tuple(dict.fromkeys((*found.flags, ABSENT)))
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
