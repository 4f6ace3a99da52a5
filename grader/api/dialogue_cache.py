"""Every dialogue with one submission so far.

The same program, chance and input nearly always give the same output, so a quick host's dialogues are remembered as a
tree. Five checks that play the same game cost one run, and a check that leaves the known paths gets a fresh run that
catches up first. In a plain host, each dialogue is a run of its own.
"""

from collections.abc import Sequence

from grader.api.extra_output import Extras
from grader.running import events
from grader.running.failures import ProgramFault
from grader.running.run import Launch, Reply, Run, Session, Typed

WHO = "Your program"


class Turn:
    """A turn is one reply, with the turns that are known to follow it. How it ended is worked out once."""

    __slots__ = ("ended", "fault", "following", "reply", "waiting")

    def __init__(self, reply: Reply) -> None:
        self.following: dict[Typed, Turn] = {}
        self.set_reply(reply)

    def set_reply(self, reply: Reply) -> None:
        ending = reply.ending
        self.reply = reply
        self.waiting = type(ending) is events.Wait
        self.ended = type(ending) in (events.Value, events.Exit)
        self.fault = ending if isinstance(ending, ProgramFault) else None


class Dialogues:
    """The dialogues of one session, each a path through a tree of turns."""

    def __init__(self, session: Session, extras: Extras, files_used: set[str]) -> None:
        self.extras = extras
        self.files_used = files_used
        self._session = session
        self._remembers = not session.is_plain
        self._openings: dict[Launch, Turn] = {}
        self._run: Run | None = None
        self._at: Turn | None = None
        """The last turn of that run."""

    @property
    def has_started(self) -> bool:
        return self._run is not None

    def opening(self, launch: Launch, ahead: Sequence[Typed]) -> Turn:
        if launch in self._openings:
            return self._openings[launch]
        run = self._start(launch, ahead)
        turn = Turn(self._next_reply(run, launch))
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
    ) -> Run:
        """Bring a live run to the last of `turns`, then type as much of `more` as it reads, all in one go."""
        run = self._run
        if run and run is self._session.latest and self._at is turns[-1] and (run.alive or not more):
            if more:
                run.type_lines(more)
            self._follow(run, launch, turns[-1], more)
        else:
            run = self._start(launch, [*typed, *more])
            self._compare(turns[0], self._next_reply(run, launch))
            self._follow(run, launch, turns[0], [*typed, *more])
        return run

    def _start(self, launch: Launch, lines: Sequence[Typed]) -> Run:
        self._at, self._session.answers = None, self.extras.answers
        run = self._run = self._session.start_program(launch, lines)
        return run

    def _follow(self, run: Run, launch: Launch, turn: Turn, lines: Sequence[Typed]) -> None:
        for line in lines:
            if not run.alive:
                break
            reply = self._next_reply(run, launch)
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
        known.set_reply(reply)

    def _next_reply(self, run: Run, launch: Launch) -> Reply:
        reply = run.step(WHO)
        if isinstance(reply.ending, events.Wait):
            return reply
        run.stop()
        if isinstance(reply.ending, (events.Missing, events.Callback)):
            message = f"{launch.main} has no main method, so there is nothing to run."
            reply = reply._replace(ending=ProgramFault("missing main", message, cause=message))
        return reply


def unrepeatable() -> ProgramFault:
    return ProgramFault("unrepeatable", f"{WHO} did something else when we gave it the same input again.")
