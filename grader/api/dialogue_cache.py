"""Every dialogue with one submission so far.

The same program, chance and input nearly always give the same output, so a quick host's dialogues are remembered as a
tree. Five checks that play the same game cost one run, and a check that leaves the known paths gets a fresh run that
catches up first. In a plain host, each dialogue is a run of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.api.extra_output import Extras
from grader.running import events
from grader.running.budget import MAIN
from grader.running.chance import Chance
from grader.running.failures import Blocked, ProgramFault
from grader.running.hosted.run import HostSession, Reply, Run

WHO = "Your program"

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
        self.following: dict[Typed, Turn] = {}
        self.become(reply)

    def become(self, reply: Reply) -> None:
        ending = reply.ending
        self.reply = reply
        self.waiting = type(ending) is events.Wait
        self.ended = type(ending) in (events.Value, events.Exit)
        self.fault = ending if isinstance(ending, ProgramFault) else None


class Dialogues:
    def __init__(self, session: HostSession, extras: Extras) -> None:
        self.extras = extras
        self._session = session
        self._remembers = not session.host.budget.plain
        self._openings: dict[Launch, Turn] = {}
        self._run: Run | None = None
        self._at: Turn | None = None
        """The last turn of that run."""

    def opening(self, launch: Launch, ahead: Sequence[Typed], *, lenient: bool) -> Turn:
        if launch in self._openings:
            return self._openings[launch]
        run = self._start(launch, ahead, lenient=lenient)
        turn = Turn(self._hear(run, launch))
        if self._remembers:
            self._openings[launch] = turn
        self._follow(run, launch, turn, ahead)
        return turn

    def play(
        self,
        launch: Launch,
        turns: Sequence[Turn],
        typed: Sequence[Typed],
        more: Sequence[Typed],
        *,
        lenient: bool = False,
    ) -> Run:
        """Bring a live run to the last of `turns`, then type as much of `more` as it reads, all in one go."""
        run = self._run
        if run and run is self._session.latest and self._at is turns[-1] and (run.alive or not more):
            if more:
                run.post("type", list(more))
            self._follow(run, launch, turns[-1], more)
        else:
            run = self._start(launch, [*typed, *more], lenient=lenient)
            self._compare(turns[0], self._hear(run, launch))
            self._follow(run, launch, turns[0], [*typed, *more])
        return run

    def _start(self, launch: Launch, lines: Sequence[Typed], *, lenient: bool) -> Run:
        if lenient:
            self._refuse_more_runaways(launch.site)
        host_name = self._session.locate_main(launch.main)
        run = self._run = self._session.start(launch.chance, dict(launch.files), launch.site)
        self._at = None
        run.post("type", list(lines))
        run.post("main", host_name, launch.arguments)
        return run

    def _follow(self, run: Run, launch: Launch, turn: Turn, lines: Sequence[Typed]) -> None:
        for line in lines:
            if not run.alive:
                break
            reply = self._hear(run, launch)
            if line in turn.following:
                self._compare(turn.following[line], reply)
            turn = turn.following.get(line) or turn.following.setdefault(line, Turn(reply))
        self._at = turn

    def _compare(self, known: Turn, reply: Reply) -> None:
        """A transcript is never joined together from runs that differ."""
        if (known.reply.said, type(known.reply.ending)) == (reply.said, type(reply.ending)):
            return
        if self._remembers and not (known.fault and known.fault.ran_away):
            self._openings.clear()
            self._remembers, self._at = False, None
            raise unrepeatable()
        known.become(reply)

    def _hear(self, run: Run, launch: Launch) -> Reply:
        reply = run.step(launch.site, WHO)
        if isinstance(reply.ending, events.Wait):
            return reply
        run.stop()
        if isinstance(reply.ending, (events.Missing, events.Callback)):
            message = f"{launch.main} has no main method, so there is nothing to run."
            reply = reply._replace(ending=ProgramFault("missing main", message, cause=message))
        if isinstance(reply.ending, ProgramFault) and reply.ending.ran_away:
            self._session.last_runaways[launch.site] = reply.ending
        return reply

    def _refuse_more_runaways(self, site: str) -> None:
        """A strict dialogue ends its check at the first fault, but a lenient one could go on meeting them."""
        if self._session.host.budget.is_spent(site) and (last := self._session.last_runaways.get(site)):
            message = f"We could not run your program often enough to judge this. {last.message}"
            raise Blocked(message, last.findings, cause=last.cause)


def unrepeatable() -> ProgramFault:
    return ProgramFault("unrepeatable", f"{WHO} did something else when we gave it the same input again.")
