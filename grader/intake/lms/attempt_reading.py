"""Reads the files of one attempt, or the part of them that `--subfolder` and `--as-of` choose."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.intake.files.git_clones import commit_as_of, find_repository
from grader.intake.files.reading import read_nodes
from grader.intake.files.size_limits import Unopened, Unreadable
from grader.intake.files.subfolders import find_subfolder, without_subfolder
from grader.intake.files.tree import ARCHIVE_SUFFIX, Node
from grader.intake.lms.attempts import ReadAttempt, ReadOptions
from grader.intake.lms.layouts.attempt import Attempt
from grader.intake.submission import Submission
from grader.phrasing import counted
from grader.result import Flag
from grader.storage import digest


@dataclass(frozen=True)
class AttemptReader:
    suffixes: Collection[str]
    options: ReadOptions
    ignore: Collection[str] = ()
    source: str = ""

    def read(self, attempt: Attempt, student: str) -> tuple[ReadAttempt, Mapping[str, bytes]]:
        """Also gives the written work, by its digests."""
        as_of = self.options.as_of
        work, later = self._as_of(attempt.nodes, student, as_of) if as_of else (self._files(attempt.nodes, student), 0)
        written = {name: digest(content) for name, content in work.written.items()}
        read = ReadAttempt(
            replace(work, notes=attempt.notes + work.notes, flags=attempt.flags + work.flags, written={}),
            written,
            attempt.submitted_at,
            attempt.late,
            attempt.lms_ids.get("feedback_prefix", ""),
            attempt.sequence,
            # Whoever sends a zip sends everything, so what it lacks was deleted on purpose.
            attempt.partial and not any(map(ARCHIVE_SUFFIX.search, attempt.file_names)),
            later,
            self.options,
            self.source,
        )
        return read, {written[name]: content for name, content in work.written.items()}

    def _files(self, nodes: Sequence[Node], student: str) -> Submission:
        subfolder, encoding = self.options.subfolder, self.options.encoding
        part = find_subfolder(nodes, subfolder) if subfolder else nodes
        chosen = nodes if part is None else part
        work = read_nodes(chosen, self.suffixes, student, ignore=self.ignore, encoding=encoding, keep_written=True)
        # A report that is handed in alone needs no folder.
        return without_subfolder(work, subfolder) if part is None and work.files else work

    def _as_of(self, nodes: Sequence[Node], student: str, time: datetime) -> tuple[Submission, int]:
        """With the number of commits that came too late."""
        try:
            if not (repository := find_repository(nodes)):
                raise Unreadable("there is none")
            commit = commit_as_of(repository, time)
        except Unopened as reason:
            return Submission(student, (), unopened=f"Did not read the git history: {reason}."), 0
        except Unreadable as reason:
            work = self._files(nodes, student)
            problem = f"Graded the files as they are now, as the git history could not be read: {reason}."
            return replace(work, flags=(Flag("unread_history", problem), *work.flags)) if work.files else work, 0
        if not commit:
            problem = f"No commit is dated {time:%Y-%m-%d %H:%M} or earlier."
            return Submission(student, (), (), (Flag("choice_of_attempt", problem),), problem), 1
        work = self._files(commit.files, student)
        note = f"Graded commit {commit.id[:7]}, dated {commit.time:%Y-%m-%d %H:%M}."
        if commit.later:
            note += f" Left out {counted(commit.later, 'commit')} after {time:%Y-%m-%d %H:%M}."
        return replace(work, notes=(note, *work.notes)), commit.later
