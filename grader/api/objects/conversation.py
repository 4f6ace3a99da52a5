"""The exchange with one run's host: a request goes out, and all that happens before its answer is dealt with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.api.built_submission import BuiltSubmission
from grader.api.objects.call_log import CallEntry, CallLog
from grader.api.objects.listeners import Listeners
from grader.api.objects.wire_values import WireValues
from grader.api.remote import RemoteChannel
from grader.api.wrong_result_types import ResultLog
from grader.compare.value_display import show, show_call
from grader.errors import GraderFault
from grader.languages.capabilities import ObjectCalls, require
from grader.result import Step
from grader.running import events, fault_messages
from grader.running.chance import Chance
from grader.running.failures import ProgramFault, Thrown
from grader.running.object_calls import ProtocolError, with_objects
from grader.running.run_script import Script

MOST_CALLBACKS_IN_A_CALL = 5000
MOST_FUNCTION_CALLS_IN_A_CALL = 50_000
_MANY_CALLS = ("map", "batch")
_CALLS = ("new", "call", "apply", "proceed", "get", *_MANY_CALLS)
_ANSWERS = (events.Value, events.Missing, Thrown)
Member = tuple[str, str, str]
"""Its owner, what sort of member it is, and its name."""


@dataclass
class Capture:
    """What the program did while a check was listening."""

    _filled_by_program = True
    output: str = ""
    errors: str = ""
    """What it printed on standard error."""
    logs: list[str] = field(default_factory=list)
    """The formatted message of each log record."""
    elapsed_ms: int = 0
    """On the virtual clock."""
    unread: int = 0
    """How many of the typed lines it left."""


class Conversation:
    """A conversation sends a run its requests, answers its callbacks and reads, and keeps its transcript."""

    def __init__(
        self,
        built: BuiltSubmission,
        chance: Chance,
        files: Mapping[str, bytes],
        on_use: Callable[[Any], None],
        results: ResultLog,
        channel: RemoteChannel,
    ) -> None:
        """`on_use` is given this run at each request. `channel` is what the program's objects are called through."""
        self.language = require(built.session.language, ObjectCalls)
        self.tolerance = built.tolerance
        self.run = with_objects(built.session).start_objects(chance, files)
        self.captures: list[Capture] = []
        self.quiet = False
        self._listeners = Listeners(self.language)
        self._values = WireValues(channel, self._listeners.add, self.tolerance)
        self._session = built.session
        self._members_used = built.members_used
        self._on_use = on_use
        self._results = results
        self._in_one_way_call = False
        self._log = CallLog()
        self._depth = 0
        self._replies = self._latest = 0
        self._answer: int | None = None
        self._typed: list[str] = []
        self._fatal_error: BaseException | None = None

    def type(self, lines: Iterable[object]) -> None:
        self._typed = list(map(str, lines))
        self.run.post("untype")
        self.run.type_lines(self._typed)

    @property
    def unread(self) -> int:
        return len(self._typed)

    def remark(self, text: str) -> None:
        self._log.entries.append(Step("remark", text))

    @property
    def logged(self) -> int:
        return len(self._log.entries)

    def pass_over(self, fault: ProgramFault, since: int) -> None:
        """A member that is missing was never called, and one that threw is shown so."""
        self._log.pass_over(since, None if fault.is_missing else f"threw {fault.kind}")

    def show(self, value: object) -> str:
        return show(value, self.language)

    def fetch(self, *request: object) -> Any:
        ending = self._transfer(*request)
        if isinstance(ending, events.Missing):
            raise ProtocolError
        return self._values.decode(ending.value)

    def _transfer(self, *request: object) -> events.Value | events.Missing:
        self._refuse_if_over()
        self.run.post(*request)
        try:
            return self._await_answer("Passing a value", ours=True)
        except ProgramFault as fault:
            if fault.findings or not (fault.ran_away or isinstance(fault, Thrown)):
                raise  # The student's own code had a hand in it, as a key's hash can.
            raise GraderFault(f"A value could not be passed between the check and the program. {fault}") from None

    def _describer(self, callee: str, arguments: Sequence[object]) -> Callable[[], str]:
        return lambda: show_call(callee, arguments, {}, self.language)

    def _refuse_if_over(self) -> None:
        if self._fatal_error:
            raise self._fatal_error
        if not self.run.alive:
            raise GraderFault("The check used an object from an earlier run. Make it again after `restart` or `run`.")
        if self._in_one_way_call:
            raise GraderFault("A listener's `one_way` method cannot call into the program, which has already gone on.")

    def _request(
        self,
        request: tuple[object, ...],
        describe: Callable[[], str] | None,
        who: str,
        member: Member | None = None,
    ) -> Any:
        self._refuse_if_over()
        self._on_use(self)
        if member:
            self._members_used.add(member)
        call = CallEntry(describe, self._depth) if describe else None
        position = len(self._log.entries)
        if call and not self.quiet and not self._depth:
            self._log.begin(call, position)
            self._latest = self._replies
        self.run.post(*request)
        try:
            ending = self._await_answer(who, is_main=request[0] == "main")
            if isinstance(ending, events.Missing):
                raise missing_fault(ending, member, describe() if describe else who)
            value = self._values.decode(ending.value)
        except ProtocolError:
            self._session.close()
            self.run.alive, self._fatal_error = False, fault_messages.died(who)
            raise self._fatal_error from None
        except ProgramFault as fault:
            is_misfit = isinstance(fault, Thrown) and self.language.wrong_arguments_error in fault.types
            if member and is_misfit and not fault.findings:
                # None of the student's lines ran, so it is the parameters that do not fit.
                fault.kind, fault.cause = f"missing {member[2]}", fault_messages.misdeclared(*member)
            if call and (self.quiet or self._depth):
                self._log.begin(call, position)
            raise
        finally:
            if call and not self._depth and (not self.quiet or request[0] in _CALLS):
                self._answer = None if self.quiet or request[0] in _MANY_CALLS else self._replies - 1
        if self.quiet and not self._depth and position < len(self._log.entries):
            self._log.forget_output(position)
        if describe and request[0] != "new":
            self._results.note(who, lambda: f"{describe()} gave {self.show(value)}", value)
        if call and (value is not None or request[0] == "get"):
            call.returned = (value,)
        return value

    def _await_answer(self, who: str, *, is_main: bool = False, ours: bool = False) -> events.Value | events.Missing:
        """Anything but an answer or an exception leaves the program in mid-stride, and so ends the run."""
        left = {"listener": MOST_CALLBACKS_IN_A_CALL, "function": MOST_FUNCTION_CALLS_IN_A_CALL}
        try:
            while not isinstance(ending := self._next_event(who, ours=ours), _ANSWERS):
                if isinstance(ending, events.Exit) and is_main:
                    return events.Value(None, ending.millis)
                self._respond(ending, who)
                called = "function" if isinstance(ending, events.Callback) and not ending.method else "listener"
                left[called] -= 1
                if not left[called]:
                    message = f"{who} seems to loop for ever: it kept calling our {called}."
                    raise ProgramFault("callbacks", message, cause=message)
        except BaseException as error:
            self._fatal_error = self._fatal_error or error
            self.run.stop()
            raise
        if isinstance(ending, Thrown):
            raise ending
        return ending

    def _next_event(self, who: str, *, ours: bool) -> Any:
        before = self.run.millis
        reply = self.run.step(who, ours=ours)
        self._replies += 1
        if reply.said:
            self._log.entries.append(reply)
        for capture in self.captures:
            capture.output += reply.text
            capture.errors += "".join(text for stream, text in reply.said if stream == "stderr")
            capture.logs += [text for stream, text in reply.said if stream == "log"]
            capture.elapsed_ms += reply.millis - before
        return reply.ending

    def _respond(self, ending: events.Wait | events.Exit | events.Callback | ProgramFault, who: str) -> None:
        if isinstance(ending, ProgramFault):
            raise ending
        if isinstance(ending, events.Exit):
            raise ProgramFault(
                "exit", f"{who} ended the whole program (exit status {ending.status}) instead of returning."
            )
        if isinstance(ending, events.Callback):
            self._call_listener(ending)
        elif self._typed:
            self._log.entries.append(Step("input", self._typed.pop(0)))
        else:
            raise ProgramFault("wants input", f"{who} was waiting for input, though none should be needed here.")

    def _call_listener(self, callback: events.Callback) -> None:
        name, self._in_one_way_call = callback.method[:100], not callback.waits
        self._depth += 1
        try:
            arguments = [self._values.decode(argument) for argument in callback.arguments]
            if name and not self.quiet:
                self._log.entries.append(CallEntry(self._describer(f"it calls our {name}", arguments), self._depth))
            self._results.note_callback(self._describer(f"Your code called our {name}", arguments))
            answer = self._listeners.answer(callback.listener, name, arguments)
        finally:
            self._depth -= 1
            self._in_one_way_call = False
        if callback.waits:
            self.run.post("answer", self._values.encode(answer))

    def script(self) -> Script:
        return replace(self.run.script(), latest=self._latest, answer=self._answer)

    def steps(self) -> tuple[list[Step], int]:
        return self._log.steps(self.show)


def missing_fault(missing: events.Missing, member: Member | None, describe: str) -> ProgramFault:
    if member is None:
        message = f"We needed {describe[:1].lower()}{describe[1:]}, but your code does not allow that."
        return ProgramFault("missing", message)
    owner, noun, name = member
    if noun == "constructor" and not any(one.startswith(f"{name}(") for one in missing.candidates):
        owner, noun = "Your work", "class"  # A file of that name is there, but no such class is in it.
    return fault_messages.missing(owner, noun, name, describe, missing.candidates)
