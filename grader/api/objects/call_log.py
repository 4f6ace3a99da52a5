"""What happened in a run of calls, kept for its transcript."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.api import transcript
from grader.result import Step
from grader.running.run import Reply


@dataclass
class CallEntry:
    """One entry of the transcript. Its text is made only if the check fails."""

    describe: Callable[[], str]
    depth: int
    returned: tuple[object] | tuple[()] = ()


class CallLog:
    """The log holds a run's calls and what they printed, in order."""

    def __init__(self) -> None:
        self.entries: list[CallEntry | Reply | Step] = []
        self._latest = 0

    def begin(self, call: CallEntry, position: int) -> None:
        """Enters the call that a failure would now be about."""
        self._latest = position
        self.entries.insert(position, call)

    def pass_over(self, since: int, instead: str | None) -> None:
        """The call that was begun last has failed, and the check goes on. It must not look as if it had worked."""
        if since <= self._latest < len(self.entries) and isinstance(call := self.entries[self._latest], CallEntry):
            if instead is None:
                del self.entries[self._latest]
            else:
                self.entries[self._latest] = CallEntry(lambda: f"{call.describe()} {instead}", call.depth)

    def forget_output(self, since: int) -> None:
        self.entries[since:] = [one for one in self.entries[since:] if not isinstance(one, Reply)]

    def steps(self, show: Callable[[object], str]) -> tuple[list[Step], int]:
        """The transcript, and where in it the latest call is."""
        steps: list[Step] = []
        latest = 0
        for index, entry in enumerate(self.entries):
            latest = len(steps) if index == self._latest else latest
            if isinstance(entry, CallEntry):
                text = " -> ".join([entry.describe(), *map(show, entry.returned)])
                steps.append(Step("call", "  " * entry.depth + text))
            else:
                steps += [entry] if isinstance(entry, Step) else transcript.printed(entry)
        return steps, latest
