"""One built submission, with all that its checks share."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.api.dialogue_cache import Dialogues
from grader.api.extra_output import Extras
from grader.compare.recordings import Recordings
from grader.compare.scalars import Tolerance
from grader.intake.submission import SourceFile
from grader.languages.capabilities import ObjectCalls, require
from grader.running.run import Session
from grader.source.code import Code
from grader.source.outline import Outline
from grader.suites.submission_tests import SuiteWork


@dataclass(frozen=True)
class BuiltSubmission:
    """This is one built submission, with all that its checks share. A copy made by `replace` has empty caches."""

    session: Session
    code: Code
    seed: int
    main: str | None
    strictness: str
    recordings: Recordings
    data: Path
    extras: Extras = field(default_factory=Extras)
    suite: SuiteWork | None = None
    """The course's own tests, which run in a host of their own and without shortcuts."""
    unbuilt: tuple[Outline, ...] = ()
    """The files that no check needs."""
    starter: tuple[SourceFile, ...] = ()
    for_hidden: "BuiltSubmission | None" = None
    """The same work in processes of its own, so that no visible check meets what a hidden one left behind."""
    remembered: dict[object, Any] = field(default_factory=dict, init=False)
    """What `program.once` has worked out."""
    members_used: set[tuple[str, str, str]] = field(default_factory=set)
    """The owner, sort and name of each member that a check has called or read. Copies share this and the next."""
    files_used: set[str] = field(default_factory=set)
    """The paths in the working folder that a check has given or read."""

    def for_checks(self, *, hidden: bool) -> "BuiltSubmission":
        return self.for_hidden if hidden and self.for_hidden else self

    @cached_property
    def tolerance(self) -> Tolerance:
        """How alike a value must be to the one that a check expects."""
        return Tolerance(self.strictness, require(self.session.language, ObjectCalls).truth_is_number)

    @cached_property
    def supplied(self) -> Code:
        return Code(self.code.supplied)

    @cached_property
    def dialogues(self) -> Dialogues:
        return Dialogues(self.session, self.extras, self.files_used)
