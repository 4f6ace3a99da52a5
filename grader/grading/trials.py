"""Trial runs of the checks, which settle what the files alone leave open about how a submission is to be built."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from grader.assignment.model import Check
from grader.grading.check_attempt import CheckAttempt
from grader.grading.check_results import missing_names
from grader.grading.scoring import Scoring
from grader.languages.language import Build
from grader.running.run import Session
from grader.source.renamed_classes import Unit


@dataclass(frozen=True)
class Choices:
    """The choices under which a submission is built."""

    set_aside: frozenset[str] = frozenset()
    """The paths of source files that only share a name with a needed one."""
    stand_ins: frozenset[tuple[str, Unit]] = frozenset()
    """Each name that the checks use, with the student's class or module that answers to it."""
    lacking: frozenset[str] = frozenset()
    """The classes that the work lacks. No file of such a name is taken for one."""
    left_out: frozenset[tuple[bool, str]] = frozenset()
    """The student's data files that are kept from the hidden checks (True), or from the visible ones."""


NO_CHOICES = Choices()


class Trial(Struct, frozen=True):
    """What one quick pass of the checks showed. It never costs a point itself."""

    build: Build
    attempts: Mapping[Check, CheckAttempt]
    members_used: frozenset[tuple[str, str, str]]
    data_paths: frozenset[str]
    """The student's data files, as they lay in the working folder."""
    files_used: frozenset[tuple[bool, str]]
    """Each path that a check gave or read, with whether that check is hidden."""

    @classmethod
    def of(cls, scoring: Scoring) -> "Trial":
        scoring.first_pass(scoring.checks)
        sides = {hidden: scoring.built.for_checks(hidden=hidden) for hidden in (False, True)}
        return cls(
            scoring.built.session.build,
            {check: scoring.quick[check.id] for check in scoring.checks if check.id in scoring.quick},
            frozenset(member for side in sides.values() for member in side.members_used),
            data_paths(scoring.built.session),
            frozenset((hidden, path) for hidden, side in sides.items() for path in side.files_used),
        )

    def points_of(self, check: Check) -> float:
        return self.attempts[check].points(check) if check in self.attempts else 0

    @property
    def points(self) -> tuple[float, ...]:
        """The visible checks' points, then the hidden ones'. Compared in this order, a kit makes the same choices."""
        sides = ([check for check in self.attempts if check.hidden == hidden] for hidden in (False, True))
        return tuple(round(sum(map(self.points_of, checks)), 6) for checks in sides)

    @property
    def failed(self) -> bool:
        return any(tried.failures for tried in self.attempts.values())

    @property
    def missing_classes(self) -> set[str]:
        return {one.name for tried in self.attempts.values() for one in missing_names(tried) if one.noun == "class"}


RunTrial = Callable[[Choices, Sequence[Check]], Trial]


def data_paths(session: Session) -> frozenset[str]:
    return frozenset(path for path in session.build.files if not path.endswith(session.language.suffixes))
