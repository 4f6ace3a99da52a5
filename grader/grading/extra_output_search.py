"""Finds the questions and lines that a program has and its task does not, so that each costs once.

An extra line is one that the model answer never prints. A kit has no model answer, so we go by the texts that the
checks expect, which are what it prints. The line is extra if none of those holds it, the checks do better without it,
and none does worse. A question is extra if the same holds once it has been answered.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.api.built_submission import BuiltSubmission
from grader.api.console import Console
from grader.api.dialogue_cache import Turn
from grader.api.extra_output import ExpectedTexts, Extras, last_line, pattern
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.compare.recordings import Recordings
from grader.grading.check_attempt import CheckAttempt
from grader.running.failures import Blocked, Failure, ProgramFault

Try = Callable[[Check, Extras], CheckAttempt | None]
"""None where the check could not be run."""

SHARE_OF_THE_MARKS = 0.05
MOST_EXTRAS = 3
MOST_STEPS = 8000
MOST_TRIES = 60
MOST_TRIES_FOR_A_CHECK = 24
OPENING_ANSWERS = ("1", "y")
CLOSING_ANSWERS = ("n", "0", "no", "2", "q")


@dataclass(frozen=True)
class ExtraOutput:
    """One mistake: a banner, say, or a question with the greeting that follows it."""

    extras: Extras
    check: str | None
    """The check that pays for it. None where a visible check has paid already."""
    hidden: bool
    """Whether the hidden checks get past it, or the visible ones."""
    shown: str
    """Its question, or else its first line, as it was printed."""

    @property
    def cause(self) -> str:
        doing = "waits for an input" if self.extras.answers else "prints a line"
        return f"The program {doing} that the task does not have."

    @property
    def message(self) -> str:
        if not self.extras.answers:
            line = f'"{self.shown}"' if self.shown else "a blank line"
            return f"Your program prints {line}, which the task does not have. Take it out. {_ONCE}"
        after = f' after "{self.shown}"' if self.shown else ""
        return (
            f"Your program waits for input{after}, where the task has none. Take that out. "
            f'We typed "{self.extras.answers[0][1]}" to get past it. {_ONCE}'
        )


_ONCE = "It costs points here alone."


def may_be_extra(tried: CheckAttempt) -> bool:
    expected = ExpectedTexts(_expected_in([tried]))
    return any(next(_candidates(failure, Extras(), expected), None) for failure in tried.failures)


def find_extras(
    checks: Sequence[Check], first: Mapping[str, CheckAttempt], attempt: Try, built: BuiltSubmission
) -> tuple[list[ExtraOutput], dict[str, CheckAttempt]]:
    """The extras, and each check's attempt past them.

    The visible checks are settled first and among themselves, so that a kit gives them the same marks.
    """
    found: list[ExtraOutput] = []
    attempts, expected = dict(first), ExpectedTexts()
    paid: list[ExtraOutput] = []
    for hidden in (False, True):
        group = [check for check in checks if check.hidden == hidden]
        expected.add(_recorded_output(built.recordings, group))
        search = _Search({check: first[check.id] for check in group if check.id in first}, attempt, expected)
        with built.for_checks(hidden=hidden).session.at_most(MOST_STEPS):
            search.find(paid)
        paid = [*search.found, *search.costing_once]
        found += search.found
        attempts |= {check.id: tried for check, tried in search.attempts.items()}
    return found, attempts


class _Search:
    """The search for extras among one group of checks."""

    def __init__(self, first: Mapping[Check, CheckAttempt], attempt: Try, expected: ExpectedTexts) -> None:
        self.attempts = dict(first)
        """Each check's attempt, past all the extras found."""
        self.found: list[ExtraOutput] = []
        self.costing_once: list[ExtraOutput] = []
        """Lines that trouble one check alone. They stay, and that check's own message names them."""
        self._extras = Extras()
        self._attempt = attempt
        self._expected = expected
        self._tries_left = MOST_TRIES
        self._refused: set[Extras] = set()
        expected.add(_expected_in(first.values()))

    def find(self, paid: Sequence[ExtraOutput]) -> None:
        """`paid` are those for which the visible checks have lost points."""
        for extra in paid:
            self._adopt(replace(extra, check=None, hidden=True))
        while len(self.found) < MOST_EXTRAS and any(map(self._adopt, self._proposals())):
            pass

    def _proposals(self) -> Iterator[ExtraOutput]:
        """A wait is the surest sign, so it goes first. Then depth first: past one line of a banner lies the next."""
        for check, before in sorted(
            self.attempts.items(), key=lambda pair: not any(map(_is_unexpected_wait, pair[1].failures))
        ):
            stop_at = max(self._tries_left - MOST_TRIES_FOR_A_CHECK, 0)
            first = (one for failure in before.failures for one in _candidates(failure, self._extras, self._expected))
            pending = list(dict.fromkeys(first))
            while pending and self._tries_left > stop_at:
                extras, shown = pending.pop(0)
                if extras in self._refused or any(map(self._expected.hold, extras.lines)):
                    continue
                self._tries_left -= 1
                if not (tried := self._attempt_past(check, extras)):
                    continue
                if tried.points(check) > before.points(check):
                    yield ExtraOutput(extras, check.id, check.hidden, shown)
                elif any(getattr(one.error, "kind", "") == "asks again" for one in tried.failures):
                    self._refused.add(extras)
                elif tried.failures:
                    known, lines_only = self._extras | extras, bool(extras.answers)
                    further = _candidates(tried.failures[0], known, self._expected, lines_only=lines_only)
                    pending[:0] = [(extras | more, name if more.answers else shown) for more, name in further]

    def _attempt_past(self, check: Check, extras: Extras) -> CheckAttempt | None:
        """None also if a line turns out to be expected: printed in the wrong place, it is a wrong answer."""
        tried = self._attempt(check, self._extras | extras)
        self._expected.add(_expected_in([tried] if tried else []))
        return None if any(map(self._expected.hold, extras.lines)) else tried

    def _adopt(self, extra: ExtraOutput) -> bool:
        after, gained = {}, 0
        self._refused.add(extra.extras)
        for check, before in self.attempts.items():
            tried = self._attempt_past(check, extra.extras)
            if not tried or tried.points(check) < before.points(check):
                return False
            after[check] = tried
            gained += tried.points(check) > before.points(check)
        if gained == 1 and extra.check and not extra.extras.answers:
            self.costing_once.append(extra)
            return False
        self._extras, self.attempts = self._extras | extra.extras, after
        self.found.append(extra)
        return True


def _recorded_output(recordings: Recordings, checks: Iterable[Check]) -> Iterator[str]:
    for check in checks:
        for answer in recordings.answers.get(check.id, {}).values():
            yield from answer.get("turns", ())


def _expected_in(attempts: Iterable[CheckAttempt]) -> Iterator[str]:
    """A text that a check was given as it expected shows here too, once a line of it is left out."""
    errors = (failure.error for tried in attempts for failure in tried.failures)
    return (error.expected for error in errors if isinstance(error, Failure) and error.expected)


def _is_unexpected_wait(failure: CaughtFailure) -> bool:
    return isinstance(failure.error, ProgramFault) and failure.error.kind == "wants input"


def _candidates(
    failure: CaughtFailure, known: Extras, expected: ExpectedTexts, *, lines_only: bool = False
) -> Iterator[tuple[Extras, str]]:
    error, console = failure.error, failure.scene
    if not isinstance(console, Console) or isinstance(error, Blocked):
        return
    turns = console.turns
    if isinstance(error, ProgramFault) and (error.ran_away or error.is_missing):
        return
    wrong = _unexpected_line(error, [turn.reply.text for turn in turns], expected)
    if wrong is not None and pattern(wrong) not in known.lines:
        yield Extras(frozenset({pattern(wrong)})), wrong
    waits = _is_unexpected_wait(failure)
    ending = turns[-1].waiting and (waits or (wrong is not None and len(turns) > 1))
    asking: list[tuple[Turn, Sequence[str]]] = [(turns[-1], CLOSING_ANSWERS)] * ending
    if not lines_only:
        unexpected = [turn for turn in turns if wrong and last_line(turn.reply.text) == wrong]
        asking += [(turn, OPENING_ANSWERS) for turn in dict.fromkeys([*unexpected[:1], turns[0]]) if turn.waiting]
    for turn, answers in asking:
        prompt = last_line(turn.reply.text)
        if known.answer(prompt) is None and (waits or not expected.hold(prompt)):
            # With no prompt of its own, the program waits after a line that belongs to the task.
            for hidden in [{pattern(prompt)}, set()] if waits and prompt else [{pattern(prompt)} - {""}]:
                for answer in answers:
                    yield Extras(frozenset(hidden), ((pattern(prompt), answer),)), prompt


def _unexpected_line(error: AssertionError, replies: Sequence[str], expected: ExpectedTexts) -> str | None:
    """The line that a comparison stopped at, unless the model answer prints it too."""
    if not isinstance(error, Failure) or error.wrong_line is None or not (error.expected or "").strip():
        return None
    wrong = error.wrong_line.strip()
    printed = [line.strip() for reply in replies for line in reply.split("\n")]
    # A prompt that has no line break is compared together with what follows it.
    ends = (line for line in printed if line and (wrong.startswith(line) or wrong.endswith(line)))
    return next((line for line in ([wrong] if wrong in printed else ends) if not expected.hold(line)), None)
