"""A dialogue with a console program.

The same program, chance and input always give the same output, so dialogues are remembered as a tree. Five checks
that play the same game cost one run, and a check that leaves the known paths gets a fresh run that catches up first.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.driver import frames, transcript
from grader.driver.chance import Chance
from grader.driver.failures import Blocked, Failure, ProgramFault
from grader.driver.run import MAIN, Run, Stage, Stretch
from grader.result import Step

WHO = "Your program"
MOST_SLOW_RUNAWAYS = 5
MOST_FLOODS = 400

Line = str | None
"""None closes the input."""


@dataclass(frozen=True)
class Launch:
    main: str
    chance: Chance
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()

    @property
    def site(self) -> str:
        return MAIN + self.main


class Turn:
    """Every check asks how it ended, many times over, so that is worked out once."""

    __slots__ = ("ended", "fault", "following", "stretch", "waiting")

    def __init__(self, stretch: Stretch) -> None:
        ending = stretch.ending
        self.stretch = stretch
        self.following: dict[Line, Turn] = {}
        self.waiting = type(ending) is frames.Wait
        self.ended = type(ending) in (frames.Value, frames.Exit)
        self.fault = ending if isinstance(ending, ProgramFault) else None


class Dialogues:
    """Every dialogue with one submission so far."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._openings: dict[Launch, Turn] = {}
        self._run: Run | None = None
        self._position: tuple[Launch, tuple[Line, ...]] | None = None
        self._last_runaway: dict[str, ProgramFault] = {}

    def opening(self, launch: Launch, ahead: Sequence[Line], *, lenient: bool) -> Turn:
        if launch not in self._openings:
            self.play(launch, (), ahead, lenient=lenient)
        return self._openings[launch]

    def play(self, launch: Launch, typed: tuple[Line, ...], more: Sequence[Line], *, lenient: bool = False) -> Run:
        """Bring a live run to the point after `typed`, then type as much of `more` as it reads, all in one go."""
        if lenient:
            self._refuse_more_runaways(launch.site)
        run, given = self._run, typed
        if run and run is self._stage.latest and self._position == (launch, typed) and (run.alive or not more):
            lines, turn = list(more), self._known(launch, typed)
            if lines:
                run.post("type", lines)
        else:
            host_name = self._stage.locate_main(launch.main)
            run = self._run = self._stage.start(launch.chance, dict(launch.files), launch.site)
            lines, given = [*typed, *more], ()
            run.post("type", lines)
            run.post("main", host_name, launch.arguments)
            turn = self._openings.setdefault(launch, self._hear(run, launch))
        for line in lines:
            if not run.alive:
                break
            turn = turn.following.setdefault(line, self._hear(run, launch))
            given += (line,)
        self._position = (launch, given)
        return run

    def _known(self, launch: Launch, typed: tuple[Line, ...]) -> Turn:
        turn = self._openings[launch]
        for line in typed:
            turn = turn.following[line]
        return turn

    def _hear(self, run: Run, launch: Launch) -> Turn:
        stretch = run.step(launch.site, WHO)
        if isinstance(stretch.ending, frames.Wait):
            return Turn(stretch)
        run.stop()
        if isinstance(stretch.ending, (frames.Missing, frames.Callback)):
            fault = ProgramFault("no main", f"{launch.main} has no main method, so there is nothing to run.")
            stretch = stretch._replace(ending=fault)
        if isinstance(stretch.ending, ProgramFault) and stretch.ending.ran_away:
            self._last_runaway[launch.site] = stretch.ending
        return Turn(stretch)

    def _refuse_more_runaways(self, site: str) -> None:
        """A strict dialogue ends its check at the first fault, but a lenient one could go on meeting them."""
        allowance = self._stage.host.allowance
        if allowance.slow_runaways(site) >= MOST_SLOW_RUNAWAYS or allowance.floods(site) >= MOST_FLOODS:
            raise Blocked(
                f"We could not run your program often enough to judge this. {self._last_runaway[site].message}"
            )


class Console:
    """One run of a program, from the check's side of the keyboard."""

    def __init__(self, dialogues: Dialogues, launch: Launch, *, lenient: bool, ahead: Iterable[object] = ()) -> None:
        self.launch = launch
        self._dialogues = dialogues
        self._lenient = lenient
        self._ahead = tuple(map(str, ahead))
        self._typed: tuple[Line, ...] = ()
        self._turns = [dialogues.opening(launch, self._ahead, lenient=lenient)]

    @property
    def waiting(self) -> bool:
        """It wants a line of input."""
        return self._turns[-1].waiting

    @property
    def ended(self) -> bool:
        """It finished by itself, without a fault."""
        return self._turns[-1].ended

    @property
    def fault(self) -> ProgramFault | None:
        return self._turns[-1].fault

    @property
    def exit_code(self) -> int | None:
        ending = self._turns[-1].stretch.ending
        return ending.status if isinstance(ending, frames.Exit) else 0 if self.ended else None

    @property
    def output(self) -> str:
        """All that it has printed."""
        return "".join(turn.stretch.text for turn in self._turns)

    @property
    def elapsed_ms(self) -> int:
        """On the virtual clock."""
        return self._turns[-1].stretch.millis

    def read(self) -> str:
        """Exactly what it printed since the last input. Unless the dialogue is lenient, a fault fails the check."""
        turn = self._turns[-1]
        if turn.fault and not self._lenient:
            raise turn.fault.with_traceback(None)
        return turn.stretch.text

    def send(self, line: object) -> str:
        """Type a line, and return the reply."""
        for part in str(line).split("\n"):
            self._type(part)
        return self.read()

    def close_input(self) -> str:
        """As Ctrl-D does."""
        self._type(None)
        return self.read()

    def expect_end(self) -> None:
        if self.fault:
            raise self.fault.with_traceback(None)
        if self.waiting:
            raise ProgramFault("wants input", f"{WHO} should have ended here, but it was waiting for more input.")

    def file(self, name: str) -> str:
        """The text of a file in its working folder."""
        text = self._dialogues.play(self.launch, self._typed, ()).file(name)
        if text is None:
            raise Failure(f"{WHO} should have written a file named {name}, but there is none.")
        return text

    def _type(self, line: Line) -> None:
        turn = self._turns[-1]
        if turn.fault:
            raise turn.fault.with_traceback(None)
        if turn.ended:
            typing = "close its input" if line is None else f'type "{line}"'
            raise ProgramFault("ended early", f"{WHO} ended early: we were about to {typing}.")
        if line not in turn.following:
            count = len(self._typed)
            as_foretold = self._ahead[: count + 1] == (*self._typed, line)
            more = self._ahead[count:] if as_foretold else (line,)
            self._dialogues.play(self.launch, self._typed, more, lenient=self._lenient)
        if line not in turn.following:
            raise ProgramFault("unrepeatable", f"{WHO} did something else when we gave it the same input again.")
        self._typed += (line,)
        self._turns.append(turn.following[line])

    def steps(self) -> tuple[list[Step], int]:
        """The transcript, and where in it the latest reply begins."""
        steps = [Step("remark", f"run with the arguments {' '.join(self.launch.arguments)}")] * bool(
            self.launch.arguments
        )
        for name, content in self.launch.files:
            steps.append(Step("remark", f"the file {name} holds" + ("" if content else " nothing")))
            steps += [Step("remark", f"| {line[:200]}") for line in content.decode(errors="replace").splitlines()[:20]]
        steps += transcript.printed(self._turns[0].stretch)
        latest = len(steps) - len(transcript.printed(self._turns[0].stretch))
        for line, turn in zip(self._typed, self._turns[1:], strict=True):
            steps.append(Step("remark", "we closed the input") if line is None else Step("input", line))
            latest = len(steps)
            steps += transcript.printed(turn.stretch)
        if (not self.waiting or latest == len(steps)) and not (steps and steps[-1] == transcript.CUT_SHORT):
            state = "waits for input" if self.waiting else "ended" if self.ended else "stopped here"
            steps.append(Step("remark", f"the program {state}"))
        return steps, latest
