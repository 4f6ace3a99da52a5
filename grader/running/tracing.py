"""Makes a run again in a host that reports its steps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from grader.running.failures import ProgramFault, Thrown
from grader.running.object_calls import RunWithObjects, with_objects
from grader.running.run import Launch, Reply, Session
from grader.running.run_script import Script

Windows = Sequence[tuple[int, int]]
"""The numbers of the first and the last step of each stretch that is to be described in full."""
MOST_STEPS = 100_000
MOST_STEPS_OF_A_RUNAWAY = 10_000


@contextmanager
def traced(session: Session, origins: Sequence[str], windows: Windows, *, is_endless: bool) -> Iterator[None]:
    """The runs that start inside are traced for so many steps. Then an endless one is ended, and any other goes on."""
    most = MOST_STEPS_OF_A_RUNAWAY if is_endless else MOST_STEPS
    session.tracing = {"origins": origins, "windows": windows, "most": most, "goes_on": not is_endless}
    try:
        yield
    finally:
        session.tracing = None
        session.stop()


def run_again(session: Session, script: Script, *, is_endless: bool) -> list[Reply] | None:
    """Return the replies of a new run of the script, or None if it goes differently."""
    if isinstance(script.start, Launch):
        run = session.start_program(script.start, script.typed)
    else:
        run = with_objects(session).start_objects(script.start[0], dict(script.start[1]))
    replies: list[Reply] = []
    for index, before in enumerate(script.replies):
        if not run.alive:
            return None
        session.cpu_used = 0
        assert isinstance(run, RunWithObjects)
        run.post_encoded(b"".join(script.requests[index : index + 1]))
        # Tracing is slow, and that time is ours. A runaway that takes no steps must still be stopped soon.
        replies.append(reply := run.step("Your program", ours=not is_endless))
        if is_endless and was_cut([reply]):
            return replies if before.text.startswith(reply.text) or reply.text.startswith(before.text) else None
        if _outcome(reply) != _outcome(before):
            return None
    return replies


def was_cut(replies: Sequence[Reply]) -> bool:
    return any(event.kind == "cut" for reply in replies for event in reply.traced)


def _outcome(reply: Reply) -> object:
    ending = reply.ending
    if isinstance(ending, ProgramFault):
        return reply.said, ending.kind, isinstance(ending, Thrown) and (ending.text, ending.findings)
    return reply.said, type(ending), repr([getattr(ending, name, None) for name in ("value", "status", "arguments")])
