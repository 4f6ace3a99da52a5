"""Every dialogue with one submission so far.

The same program, chance and input always give the same output, so dialogues are remembered as a tree. Five checks
that play the same game cost one run, and a check that leaves the known paths gets a fresh run that catches up first.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.host import frames
from grader.host.chance import Chance
from grader.host.failures import Blocked, ProgramFault
from grader.host.run import MAIN, HostSession, Reply, Run

WHO = "Your program"
MOST_SLOW_RUNAWAYS = 5
MOST_FLOODS = 400

Typed = str | None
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

    __slots__ = ("ended", "fault", "following", "reply", "waiting")

    def __init__(self, reply: Reply) -> None:
        ending = reply.ending
        self.reply = reply
        self.following: dict[Typed, Turn] = {}
        self.waiting = type(ending) is frames.Wait
        self.ended = type(ending) in (frames.Value, frames.Exit)
        self.fault = ending if isinstance(ending, ProgramFault) else None


class Dialogues:
    def __init__(self, session: HostSession) -> None:
        self._session = session
        self._openings: dict[Launch, Turn] = {}
        self._run: Run | None = None
        self._position: tuple[Launch, tuple[Typed, ...]] | None = None
        self._last_runaway: dict[str, ProgramFault] = {}

    def opening(self, launch: Launch, ahead: Sequence[Typed], *, lenient: bool) -> Turn:
        if launch not in self._openings:
            self.play(launch, (), ahead, lenient=lenient)
        return self._openings[launch]

    def play(self, launch: Launch, typed: tuple[Typed, ...], more: Sequence[Typed], *, lenient: bool = False) -> Run:
        """Bring a live run to the point after `typed`, then type as much of `more` as it reads, all in one go."""
        if lenient:
            self._refuse_more_runaways(launch.site)
        run, given = self._run, typed
        if run and run is self._session.latest and self._position == (launch, typed) and (run.alive or not more):
            lines, turn = list(more), self._known(launch, typed)
            if lines:
                run.post("type", lines)
        else:
            host_name = self._session.locate_main(launch.main)
            run = self._run = self._session.start(launch.chance, dict(launch.files), launch.site)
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

    def _known(self, launch: Launch, typed: tuple[Typed, ...]) -> Turn:
        turn = self._openings[launch]
        for line in typed:
            turn = turn.following[line]
        return turn

    def _hear(self, run: Run, launch: Launch) -> Turn:
        reply = run.step(launch.site, WHO)
        if isinstance(reply.ending, frames.Wait):
            return Turn(reply)
        run.stop()
        if isinstance(reply.ending, (frames.Missing, frames.Callback)):
            fault = ProgramFault("no main", f"{launch.main} has no main method, so there is nothing to run.")
            reply = reply._replace(ending=fault)
        if isinstance(reply.ending, ProgramFault) and reply.ending.ran_away:
            self._last_runaway[launch.site] = reply.ending
        return Turn(reply)

    def _refuse_more_runaways(self, site: str) -> None:
        """A strict dialogue ends its check at the first fault, but a lenient one could go on meeting them."""
        budget = self._session.host.budget
        if budget.slow_runaways(site) >= MOST_SLOW_RUNAWAYS or budget.floods(site) >= MOST_FLOODS:
            raise Blocked(
                f"We could not run your program often enough to judge this. {self._last_runaway[site].message}"
            )
