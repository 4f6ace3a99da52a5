"""The methods with which a check runs a program and talks to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from grader.api.console import Console
from grader.api.methods.core import ProgramCore
from grader.api.run_inputs import Files, text_of, words
from grader.api.wording import Reply, Wording
from grader.compare.partial_credit import FOR_A_SLIP, share_earned
from grader.compare.text_assertions import expect_text
from grader.compare.text_causes import slip
from grader.running.chance import Chance, derive
from grader.running.failures import Failure
from grader.running.run import Launch

LONGEST_FAULTY_REPLY = 2000
"""The start of a flood tells a check all that it needs."""


class ConsoleMethods(ProgramCore):
    """The part of `Program` that runs the whole program."""

    def run(
        self,
        chance: Chance | None = None,
        *,
        main: str | None = None,
        args: Iterable[object] = (),
        files: Files | None = None,
        stdin: str | None = None,
        lenient: bool = False,
        ahead: Iterable[object] = (),
    ) -> Console:
        """Start the program afresh. `ahead` foretells what will be sent, which only saves time."""
        chance = chance or Chance(derive(self._built.seed, "usual"))
        text = None if stdin is None else text_of(stdin, files, self._built.data)
        launch = Launch(self._main(main), chance, words(args, "args"), tuple(self._files(files).items()), text)
        self._scorecard.show(None)
        console = Console(self._built.dialogues, launch, lenient=lenient, ahead=ahead)
        self._scorecard.show(console)
        self._scorecard.results.note()
        if text is not None:
            console._redirect_input(text)
        console.read()
        return console

    def output(
        self,
        *inputs: object,
        main: str | None = None,
        args: Iterable[object] = (),
        files: Files | None = None,
        stdin: str | None = None,
    ) -> str:
        """All that the program prints for these lines of input. It must read them all, and then end."""
        console = self.run(main=main, args=args, files=files, stdin=stdin, ahead=inputs)
        for line in inputs:
            console.send(line)
        console.expect_end()
        return console.output

    def replies(
        self,
        inputs: Iterable[object],
        wording: Wording,
        chance: Chance | None = None,
        *,
        main: str | None = None,
        restart_if: Callable[[Reply], object] | None = None,
        ahead: Iterable[object] = (),
    ) -> Iterator[Reply]:
        """Start afresh, type the inputs for as long as the program asks, and read each reply. It never fails.

        With `restart_if`, the next input goes to a new run once the program has stopped, or where that test says so.
        """
        start = partial(self.run, chance, main=main, lenient=True)
        console, reply = start(ahead=inputs if isinstance(inputs, Sequence) else ahead), None
        opening, scorecard, route = console.read(), self._scorecard, list[int]()
        for line in inputs:
            if restart_if and reply and (not reply.waiting or restart_if(reply)):
                console = start(ahead=[line])
            if not console.waiting:
                return
            scorecard.show(console)
            text, turn = console.send(line), console.turns[-1]
            reading = wording.read(text[:LONGEST_FAULTY_REPLY] if turn.fault else text, opening)
            scorecard.results.note_next(route)
            yield (reply := Reply(reading.lines, reading.kinds, line, turn.waiting, turn.ended, turn.fault))

    def expect_text(
        self, actual: str, expected: str | Sequence[str], what: str = "The output", *, part_marks: bool = False
    ) -> None:
        """Fail unless the text is as expected, or as one of several alternatives. The nearest one is shown."""
        label = "returned" if actual != expected and actual and self._scorecard.results.holds(actual) else "printed"
        try:
            expect_text(actual, expected, self._built.strictness, what, label)
        except Failure as failure:
            for one in ([expected] if isinstance(expected, str) else expected) if part_marks else ():
                is_slip = slip(" ".join(one.split()), " ".join(actual.split()))
                share = FOR_A_SLIP if is_slip else 0
                failure.share = max(failure.share, share, share_earned(one, actual, self._built.strictness))
            raise
