"""Finds the questions and lines that a program has and its task does not, so that each costs once.

Nothing is guessed from the words. A line is extra if the task never asks for it, the checks do better without it, and
none does worse. A question is extra if the same holds once it has been answered.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from grader.api.console import Console
from grader.api.dialogue_cache import Turn
from grader.api.extra_output import Extras, last_line, pattern
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.grading.attempt import CheckAttempt
from grader.running.failures import Blocked, Failure, ProgramFault

Try = Callable[[Check, Extras], CheckAttempt | None]
"""None where the check could not be run."""

SHARE_OF_THE_MARKS = 0.05
MOST_DETOURS = 3
MOST_STEPS = 8000
MOST_TRIES = 60
MOST_TRIES_FOR_A_CHECK = 24
ALIKE = 0.6
OPENING_ANSWERS = ("1", "y")
CLOSING_ANSWERS = ("n", "0", "no", "2", "q")


@dataclass(frozen=True)
class Detour:
    """One mistake: a banner, say, or a question with the greeting that follows it."""

    extras: Extras
    check: str
    """The check that pays for it."""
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
    return any(next(_candidates(failure, Extras()), None) for failure in tried.failures)


class DetourFinder:
    def __init__(self, checks: Sequence[Check], first: Mapping[str, CheckAttempt], attempt: Try) -> None:
        self.attempts = dict(first)
        """Each check's attempt, past all the detours found."""
        self.found: list[Detour] = []
        self.extras = Extras()
        self._checks = [check for check in checks if check.id in first]
        self._attempt = attempt
        self._tries_left = MOST_TRIES
        self._refused: set[Extras] = set()

    def find(self) -> None:
        while len(self.found) < MOST_DETOURS and (detour := next(filter(self._adopt, self._proposals()), None)):
            self.found.append(detour)

    def _proposals(self) -> Iterator[Detour]:
        """A wait is the surest sign, so it goes first. Then depth first: past one line of a banner lies the next."""
        for check in sorted(self._checks, key=lambda one: not any(map(_waits, self.attempts[one.id].failures))):
            before, stop_at = self.attempts[check.id], max(self._tries_left - MOST_TRIES_FOR_A_CHECK, 0)
            pending = list(
                dict.fromkeys(one for failure in before.failures for one in _candidates(failure, self.extras))
            )
            while pending and self._tries_left > stop_at:
                extras, shown = pending.pop(0)
                if extras in self._refused:
                    continue
                self._tries_left -= 1
                if not (tried := self._attempt(check, self.extras | extras)):
                    continue
                if tried.points(check) > before.points(check):
                    yield Detour(extras, check.id, shown)
                elif any(getattr(one.error, "kind", "") == "asks again" for one in tried.failures):
                    self._refused.add(extras)
                elif tried.failures:
                    further = _candidates(tried.failures[0], self.extras | extras, lines_only=bool(extras.answers))
                    pending[:0] = [(extras | more, name if more.answers else shown) for more, name in further]

    def _adopt(self, detour: Detour) -> bool:
        extras, after, gained = self.extras | detour.extras, {}, 0
        self._refused.add(detour.extras)
        for check in self._checks:
            before, tried = self.attempts[check.id], self._attempt(check, extras)
            if not tried or tried.points(check) < before.points(check) or _asks_for(tried, detour.extras):
                return False
            after[check.id] = tried
            gained += tried.points(check) > before.points(check)
        if gained == 1 and not detour.extras.answers:
            return False  # It costs once as it is, and that check's own message names the line.
        self.extras, self.attempts = extras, after
        return True


def _waits(failure: CaughtFailure) -> bool:
    return isinstance(failure.error, ProgramFault) and failure.error.kind == "wants input"


def _asks_for(tried: CheckAttempt, extras: Extras) -> bool:
    """A line that some case expects is a wrong answer elsewhere, and no extra."""
    expected = [failure.error.expected or "" for failure in tried.failures if isinstance(failure.error, Failure)]
    return any(pattern(line) in extras.lines for text in expected for line in text.splitlines() if line.strip())


def _candidates(failure: CaughtFailure, known: Extras, *, lines_only: bool = False) -> Iterator[tuple[Extras, str]]:
    error, console = failure.error, failure.scene
    if not isinstance(console, Console) or isinstance(error, Blocked):
        return
    turns = console.turns
    if isinstance(error, ProgramFault) and (error.ran_away or error.is_missing):
        return
    wrong = _unexpected_line(error, [turn.reply.text for turn in turns])
    if wrong is not None and pattern(wrong) not in known.lines:
        yield Extras(frozenset({pattern(wrong)})), wrong
    waits = _waits(failure)
    ending = turns[-1].waiting and (waits or (wrong is not None and len(turns) > 1))
    asking: list[tuple[Turn, Sequence[str]]] = [(turns[-1], CLOSING_ANSWERS)] * ending
    if not lines_only:
        unexpected = [turn for turn in turns if wrong and last_line(turn.reply.text) == wrong]
        asking += [(turn, OPENING_ANSWERS) for turn in dict.fromkeys([*unexpected[:1], turns[0]]) if turn.waiting]
    for turn, answers in asking:
        prompt = last_line(turn.reply.text)
        if known.answer(prompt) is None and (waits or not _is_expected(prompt, error)):
            # With no prompt of its own, the program waits after a line that belongs to the task.
            for hidden in [{pattern(prompt)}, set()] if waits and prompt else [{pattern(prompt)} - {""}]:
                for answer in answers:
                    yield Extras(frozenset(hidden), ((pattern(prompt), answer),)), prompt


def _unexpected_line(error: AssertionError, replies: Sequence[str]) -> str | None:
    """The line that a comparison stopped at, unless it is a number or resembles one that was wanted."""
    if not isinstance(error, Failure) or error.wrong_line is None or not (error.expected or "").strip():
        return None
    wrong = error.wrong_line.strip()
    if not any(wrong == line.strip() for reply in replies for line in reply.split("\n")):
        # It was compared together with a prompt that has no line break.
        pieces = [line.strip() for reply in replies for line in reply.split("\n") if line.strip()]
        ends = [piece for piece in pieces if wrong.startswith(piece) or wrong.endswith(piece)]
        return next((piece for piece in ends if not _is_expected(piece, error)), None)
    is_answer = "0" in pattern(wrong) and not any(map(str.isalpha, wrong))
    return None if is_answer or _is_expected(wrong, error) else wrong


def _is_expected(line: str, error: AssertionError) -> bool:
    expected = (error.expected or "") if isinstance(error, Failure) else ""
    shape = pattern(line).casefold()[:200]
    wanted = {pattern(one).casefold()[:200] for one in expected.splitlines()[:200] if one.strip()}
    return bool(shape) and any(
        one.startswith(shape) or SequenceMatcher(None, shape, one).ratio() > ALIKE for one in wanted
    )
