"""A dialogue with a console program."""

import posixpath
from collections.abc import Iterable, Sequence

from grader.api import transcript
from grader.api.dialogue_cache import WHO, Dialogues, Turn, unrepeatable
from grader.api.extra_output import last_line, pattern
from grader.result import Step
from grader.running import events
from grader.running.failures import Failure, ProgramFault
from grader.running.run import Launch, Typed
from grader.running.run_script import Script


class Console:
    """A console is one run of a program, seen from the check's side of the keyboard."""

    def __init__(self, dialogues: Dialogues, launch: Launch, *, lenient: bool, ahead: Iterable[object] = ()) -> None:
        self.launch = launch
        self._dialogues = dialogues
        self._lenient = lenient
        self._extras = dialogues.extras
        self._ahead = () if self._extras.answers else tuple(map(str, ahead))
        self._typed: tuple[Typed, ...] = ()
        self._turns = [dialogues.opening(launch, self._ahead)]
        self._latest = 0
        """Where in the turns the reply to the check's last line begins."""
        self._answer_extras()

    @property
    def turns(self) -> Sequence[Turn]:
        """The turns as they really were, with any extras."""
        return self._turns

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
        ending = self._turns[-1].reply.ending
        return ending.status if isinstance(ending, events.Exit) else 0 if self.ended else None

    @property
    def output(self) -> str:
        """All that it has printed."""
        return "".join(self._extras.without(turn.reply.text) for turn in self._turns)

    @property
    def errors(self) -> str:
        """All that it has printed on standard error."""
        return "".join(text for turn in self._turns for stream, text in turn.reply.said if stream == "stderr")

    @property
    def elapsed_ms(self) -> int:
        """The time on the run's virtual clock."""
        return self._turns[-1].reply.millis

    def read(self) -> str:
        """Exactly what it printed since the last input. Unless the dialogue is lenient, a fault fails the check."""
        turn = self._turns[-1]
        if turn.fault and not self._lenient:
            raise turn.fault.with_traceback(None)
        if not (self._extras.lines or self._extras.answers):
            return turn.reply.text
        return "".join(self._extras.without(turn.reply.text) for turn in self._turns[self._latest :])

    def send(self, line: object) -> str:
        """Type a line, and return the reply."""
        for part in str(line).split("\n"):
            self._type(part)
        return self.read()

    def close_input(self) -> str:
        """End the input, as Ctrl-D does, and return the reply."""
        self._type(None)
        return self.read()

    def _redirect_input(self, text: str) -> None:
        """As `< file` does: all of the text is there to be read, and then the input ends."""
        for piece in [text.removesuffix("\n"), None] if text else [None]:
            if self.waiting:
                self._enter(piece)

    def expect_end(self) -> None:
        if self.fault:
            raise self.fault.with_traceback(None)
        if self.waiting:
            message = f"{WHO} should have ended here, but it was waiting for more input."
            raise ProgramFault("wants input", message, cause="The program waits for input where it should end.")

    def file(self, name: str) -> str:
        """The text of a file in its working folder."""
        self._dialogues.files_used.add(posixpath.normpath(name))
        text = self._dialogues.play(self.launch, self._turns, self._typed, ()).file(name)
        if text is None:
            raise Failure(f"{WHO} should have written a file named {name}, but there is none.")
        return text

    def _type(self, line: Typed) -> None:
        self._enter(line)
        self._latest = len(self._turns) - 1
        if self._extras.answers:
            self._answer_extras()

    def _answer_extras(self) -> None:
        asked = set()
        while self._extras.answers and self.waiting:
            text = self._turns[-1].reply.text
            if (answer := self._extras.answer(text)) is None:
                break
            if (question := pattern(last_line(text))) in asked:
                raise ProgramFault("asks again", f'{WHO} asked "{last_line(text)}" again, though we had answered.')
            asked.add(question)
            self._enter(answer)

    def _enter(self, line: Typed) -> None:
        turn = self._turns[-1]
        if turn.fault:
            raise turn.fault.with_traceback(None)
        if turn.ended:
            typing = "close its input" if line is None else f'type "{line}"'
            message = f"{WHO} ended early: we were about to {typing}."
            raise ProgramFault("ended early", message, cause="The program ends before it has read all its input.")
        if line not in turn.following:
            count = len(self._typed)
            as_foretold = self._ahead[: count + 1] == (*self._typed, line)
            more = self._ahead[count:] if as_foretold else (line,)
            self._dialogues.play(self.launch, self._turns, self._typed, more)
        if line not in turn.following:
            raise unrepeatable()
        self._typed += (line,)
        self._turns.append(turn.following[line])

    def script(self) -> Script:
        replies = tuple(turn.reply for turn in self._turns)
        return Script(self.launch, self._typed, (), replies, self._latest)

    def steps(self) -> tuple[list[Step], int]:
        """The transcript, and where in it the latest reply begins."""
        steps = [Step("remark", f"run with the arguments {' '.join(self.launch.arguments)}")] * bool(
            self.launch.arguments
        )
        for name, content in self.launch.files:
            steps.append(Step("remark", f"the file {name} holds" + ("" if content else " nothing")))
            steps += [Step("remark", f"| {line[:200]}") for line in content.decode(errors="replace").splitlines()[:20]]
        steps += transcript.printed(self._turns[0].reply)
        latest = len(steps) - len(transcript.printed(self._turns[0].reply))
        for line, turn in zip(self._typed, self._turns[1:], strict=True):
            typed = [] if line is None else [Step("input", row[:200]) for row in line.split("\n")]
            steps += typed[:20] or [Step("remark", "we closed the input")]
            steps += [Step("remark", f"and {len(typed) - 20} more lines of input")] * (len(typed) > 20)
            latest = len(steps)
            steps += transcript.printed(turn.reply)
        if (not self.waiting or latest == len(steps)) and not (steps and steps[-1] == transcript.CUT_SHORT):
            state = "waits for input" if self.waiting else "ended" if self.ended else "stopped here"
            steps.append(Step("remark", f"the program {state}"))
        return steps, latest
