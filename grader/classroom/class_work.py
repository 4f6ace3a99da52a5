"""The work of each student in one run: the download's attempts are added to those that are kept."""

import dataclasses
from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classroom.attempt_times import with_given_times, without_withdrawn_times
from grader.classroom.class_members import ClassMembers, listing_of
from grader.classroom.folder import ResultsFolder
from grader.classroom.records import ClassState, HandIn, Listing
from grader.errors import UsageError
from grader.intake.lms.attempt_choice import Candidate, candidates, fitting_attempts
from grader.intake.lms.attempt_reading import AttemptReader
from grader.intake.lms.attempts import (
    UNKNOWN_ENCODING,
    WHOLE_GROUP,
    ReadAttempt,
    ReadOptions,
    in_order_of_time,
    is_same_attempt,
    merge_attempts,
)
from grader.intake.lms.download import NOTHING_HANDED_IN, Entry
from grader.intake.lms.layouts.attempt import Attempt
from grader.intake.people.person import Person
from grader.intake.submission import Submission
from grader.marking.mends import work_digest
from grader.marking.times_file import match_times
from grader.storage import read_if_there


class ClassWork:
    """Files are read only when a student's turn comes, so that memory does not grow with the class."""

    def __init__(
        self,
        members: ClassMembers,
        class_state: ClassState,
        folder: ResultsFolder,
        reader: AttemptReader,
        *,
        new_times: bool,
        forget: Collection[str],
    ) -> None:
        """`new_times` says that this run was given --times. The students in `forget` keep only the download's work."""
        self._members, self._class_state, self._folder, self._reader = members, class_state, folder, reader
        self._new_times = new_times
        self._forgotten = {self._work_in_download(student) for student in forget}
        entries = members.entries
        people = [Person(entry.name, {**entry.lms_ids, "submission": student}) for student, entry in entries.items()]
        groups = {entry.group for entry in entries.values() if entry.group} - entries.keys()
        people += [Person("", {"submission": group}) for group in sorted(groups)]
        times, self._notes_on_times = match_times(class_state.times, people)
        self._times: dict[str, dict[str, datetime]] = {}
        for student, time in sorted(times.items()):
            work = self._work_of(student)
            self._times.setdefault(work, {})[WHOLE_GROUP if student == work else student] = time
        self._from_partners: dict[str, list[Attempt]] = {}
        """For a group's work: the reports that members handed in under their own names."""
        for student, entry in entries.items():
            if entry.group not in ("", student) and (own := members.works.get(student)) and own.has_no_code:
                reports = (attempt for attempt in own.attempts if attempt.file_names)
                self._from_partners.setdefault(entry.group, []).extend(reports)
        self._has_several = False
        self._known: dict[str, tuple[str, ...]] = {}
        """Where several attempts were kept before this run: the digest of the work after each."""

    def hand_ins(self, student: str, *, save: bool = True) -> list[HandIn]:
        """What may count, newest first. There are several only where the best attempt counts."""
        entry, work = self._members.entries[student], self._work_of(student)
        attempts = self._merged_attempts(work, save) if work in self._members.works else []
        if not attempts:
            return [HandIn(Submission(student, (), nothing_usable=NOTHING_HANDED_IN), None, listing_of(entry))]
        self._has_several |= sum(not one.is_empty for one in fitting_attempts(attempts, self._reader.options)) > 1
        found = candidates(attempts, self._class_state.attempt, self._reader.options, student)
        return [
            HandIn(
                dataclasses.replace(one.submission, student=student),
                _listing(self._members.works[work], one),
                _listing(entry, one),
                one.written,
                one.time,
                one.not_before,
                one.attempt.later_commits,
                age,
                one.attempt.marked_by_code,
            )
            for age, one in enumerate(found)
        ]

    def last_versions(self, student: str) -> Sequence[str]:
        """Of the work as it was last graded, or else as it is now."""
        entries = self._members.entries
        if record := self._folder.record(self._members.files.get(student, "")):
            return record.hand_in.versions
        of_group = (entry.student for entry in entries.values() if entry.group == student)
        member = student if student in entries else next(of_group, None)
        return self.hand_ins(member, save=False)[0].versions if member else ("",)

    def known_attempts(self, student: str) -> Collection[str]:
        """The digests of the student's work that earlier runs have met, if there were several attempts."""
        return self._known.get(self._work_of(student), ())

    def remove_unused(self) -> None:
        for work in self._members.graded_in.keys() - self._members.works.keys():
            self._folder.attempts.remove(work)

    def notes(self) -> list[str]:
        """Complete once every student has had their turn."""
        class_state, notes = self._class_state, []
        if self._has_several:
            notes.append(f"Where a student made several attempts, the {class_state.attempt} is graded.")
        elif class_state.attempt != "latest":
            notes.append(f"There is only one attempt of each student, so the {class_state.attempt} cannot be chosen.")
        if class_state.subfolder:
            notes.append(f"Only the folder {class_state.subfolder} of each student's work is read.")
        if as_of := class_state.read_options.as_of:
            notes.append(
                f"Clones are graded as of {as_of:%Y-%m-%d %H:%M:%S} ({as_of.tzinfo}). "
                "Commit dates are the student's own, and can be set to anything."
            )
        return [*notes, *self._notes_on_times]

    def _work_of(self, student: str) -> str:
        entry = self._members.entries.get(student)
        return (entry.group if entry else "") or student

    def _work_in_download(self, student: str) -> str:
        work = self._members.works.get(self._work_of(student))
        if not work or not work.attempts:
            raise UsageError(f'--forget-attempts: this download has no work of "{student}". Give an id of grades.csv.')
        return work.student

    def _merged_attempts(self, work: str, save: bool) -> list[ReadAttempt]:
        documents: dict[str, bytes] = {}
        kept = [] if work in self._forgotten else self._stored_attempts(work, documents)
        earlier = candidates(kept, "best", self._reader.options) if len(kept) > 1 else ()
        self._known.setdefault(work, tuple(work_digest(one.submission) for one in earlier))
        read = []
        for attempt in (*self._members.works[work].attempts, *self._from_partners.get(work, ())):
            one, written = self._reader.read(attempt, work)
            read.append(one)
            documents |= written
        attempts, times = merge_attempts(kept, read), self._times.get(work, {})
        if self._new_times:
            attempts = without_withdrawn_times(attempts, times, forget_all=not self._class_state.times)
        timestamp = self._class_state.policy.timestamp
        attempts = with_given_times(in_order_of_time(attempts, timestamp), times, self._class_state)
        attempts = in_order_of_time(attempts, timestamp)
        if save and attempts:
            self._folder.attempts.save(work, attempts, documents)
        return attempts

    def _stored_attempts(self, work: str, documents: dict[str, bytes]) -> list[ReadAttempt]:
        """With those of the same work under its former ids. Written work that must be stored goes into `documents`."""
        store = self._folder.attempts
        kept = list(store.attempts(work) or self._as_last_graded(work, documents))
        for former in (old for old, now in self._members.replaced.items() if work in now):
            earlier = store.attempts(former) or self._as_last_graded(former, documents)
            kept[:0] = [old for old in earlier if not any(is_same_attempt(old, one) for one in kept)]
            names = (name for old in earlier for name in old.written.values())
            documents |= {name: content for name in names if (content := store.document(former, name))}
        return kept

    def _as_last_graded(self, work: str, documents: dict[str, bytes]) -> list[ReadAttempt]:
        """Where no attempts are kept, a student's record still holds the one that was graded."""
        file = self._members.graded_in.get(work, "")
        record = self._folder.record(file) if file else None
        if not record or not (found := record.hand_in.found) or found.student != work:
            return []
        hand_in, timestamp = record.hand_in, self._class_state.policy.timestamp
        paths = {content: self._folder.written(file) / name for name, content in hand_in.written.items()}
        documents |= {name: content for name, path in paths.items() if (content := read_if_there(path))}
        time, own = hand_in.time, found.submitted_at
        given = {WHOLE_GROUP: time} if time and not (own and timestamp(own) == timestamp(time)) else {}
        attempt = ReadAttempt(
            hand_in.submission,
            hand_in.written,
            own,
            found.late,
            found.lms_ids.get("feedback_prefix", ""),
            options=ReadOptions(encoding=UNKNOWN_ENCODING),
            given_times=given,
            marked_by_code=hand_in.marked_by_code,
        )
        return [attempt]


def _listing(entry: Entry, candidate: Candidate) -> Listing:
    listing, attempt = listing_of(entry), candidate.attempt
    ids = dict(listing.lms_ids)
    if attempt.feedback_prefix and "feedback_prefix" in ids:
        ids["feedback_prefix"] = attempt.feedback_prefix
    return replace(listing, submitted_at=attempt.submitted_at, late=attempt.late, lms_ids=ids)
