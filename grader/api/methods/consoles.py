"""The methods with which a check runs a program and talks to it."""

from collections.abc import Iterable, Sequence

from grader.api.console import Console
from grader.api.methods.core import ProgramCore
from grader.api.run_inputs import Files, text_of, words
from grader.compare.text_assertions import expect_text
from grader.running.chance import Chance, derive
from grader.running.run import Launch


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
        usual = Chance(derive(self._built.seed, "usual"))
        text = None if stdin is None else text_of(stdin, files, self._built.data)
        launch = Launch(self._main(main), chance or usual, words(args, "args"), tuple(self._files(files).items()), text)
        self._scorecard.show(None)
        console = Console(self._built.dialogues, launch, lenient=lenient, ahead=ahead)
        self._scorecard.show(console)
        self._scorecard.results.note()
        if text is not None:
            console._pour(text)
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

    def expect_text(self, actual: str, expected: str | Sequence[str], what: str = "The output") -> None:
        """Fail unless the text is as expected, or as one of several alternatives. The nearest one is shown."""
        expect_text(actual, expected, self._built.strictness, what)
