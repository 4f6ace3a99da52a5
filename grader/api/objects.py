"""A run in which a check makes objects and calls them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.api import transcript
from grader.api.remote import Remote
from grader.api.values import Values, show
from grader.errors import GraderFault
from grader.host import fault_messages, frames
from grader.host.chance import Chance
from grader.host.failures import ProgramFault, Thrown
from grader.host.frames import Garbled
from grader.host.run import HostSession, Reply, Run
from grader.result import Step

MOST_CALLBACKS_IN_A_CALL = 5000
SITE = "objects"


@dataclass
class Capture:
    """What the program did while a check was listening."""

    output: str = ""
    errors: str = ""
    """What it printed on standard error."""
    logs: list[str] = field(default_factory=list)
    """The formatted message of each log record."""
    elapsed_ms: int = 0
    """On the virtual clock."""
    unread: int = 0
    """How many of the typed lines it left."""


@dataclass
class _Call:
    """One entry of the transcript. Its text is made only if the check fails."""

    describe: Callable[[], str]
    depth: int
    returned: tuple[object] | tuple[()] = ()


class Objects:
    def __init__(
        self, session: HostSession, chance: Chance, files: Mapping[str, bytes], touched: Callable[["Objects"], None]
    ) -> None:
        self.run: Run = session.start(chance, files, SITE)
        self._values = Values(self)
        self.captures: list[Capture] = []
        self.quiet = False
        self.gave_nothing: _Call | None = None
        """The latest call, if it returned no value."""
        self._session = session
        self._touched = touched
        self._listeners: list[object] = []
        self._handlers: dict[tuple[int, str], list[str]] = {}
        self._gone_on = False
        self._history: list[_Call | Reply | Step] = []
        self._latest = 0
        self._depth = 0
        self._typed: list[str] = []
        self._fatal: BaseException | None = None
        self._answered: set[tuple[str, str, int]] = set()

    def new(self, name: str, arguments: tuple[object, ...]) -> Any:
        usage = self._usage(name, arguments)
        request = ("new", self._locate(name), self._encoded(arguments))
        return self._request(request, usage, f"The {name} constructor", (name, "constructor", name))

    def find_class(self, name: str) -> Any:
        found = self._request(("class", self._locate(name)), None, f"Loading {name}")
        if isinstance(found, Remote):
            found._label = name
        return found

    def call(self, subject: Remote, name: str, arguments: tuple[object, ...]) -> Any:
        name = self._session.language.member_name(name)
        request = ("call", self._values.encode(subject), name, self._encoded(arguments))
        usage = self._usage(f"{subject!r}.{name}", arguments)
        return self._request(request, usage, f"{subject._type}.{name}", (subject._type, "method", name))

    def call_each(self, subjects: Sequence[Remote], name: str, arguments: tuple[object, ...]) -> Any:
        name, owner = self._session.language.member_name(name), subjects[0]._type
        request = ("map", self._encoded(subjects), name, self._encoded(arguments))
        return self._request(
            request, self._usage(f"each {owner}: {name}", arguments), f"{owner}.{name}", (owner, "method", name)
        )

    def call_all(self, calls: Sequence[tuple[Remote, str, tuple[object, ...]]]) -> list[Any]:
        """The first call of each kind goes alone, so that a method that is missing or always fails is named."""
        kinds = [(subject._type, name, len(arguments)) for subject, name, arguments in calls]
        results: list[Any] = []
        while not self._answered.issuperset(kinds[len(results) :]):
            results.append(self.call(*calls[len(results)]))
            self._answered.add(kinds[len(results) - 1])
        spelt = {name: self._session.language.member_name(name) for _, name, _ in set(kinds)}
        rest = [(subject, spelt[name], arguments) for subject, name, arguments in calls[len(results) :]]
        if not rest:
            return results
        who = " or ".join(dict.fromkeys(f"{subject._type}.{name}" for subject, name, _ in rest))

        def usage() -> str:
            shown = [self._usage(f"{subject!r}.{name}", arguments)() for subject, name, arguments in rest[:4]]
            return "; ".join(shown) + f"; and {len(rest) - 4} more calls" * (len(rest) > 4)

        encoded = [[self._values.encode(subject), name, self._encoded(arguments)] for subject, name, arguments in rest]
        return results + list(self._request(("batch", encoded), usage, who))

    def field(self, subject: Remote, name: str, *value: object) -> Any:
        name = self._session.language.member_name(name)
        request = ("set" if value else "get", self._values.encode(subject), name, *self._encoded(value))

        def usage() -> str:
            return " = ".join([f"{subject!r}.{name}", *map(self.show, value)])

        return self._request(request, usage, f"{subject._type}.{name}", (subject._type, "field", name))

    def ask(self, verb: str, subject: Remote, *others: object) -> Any:
        noun = {"text": "text", "hash": "hash", "equal": "equality", "less": "order", "items": "items"}[verb]

        def usage() -> str:
            return f"the {noun} of {' and '.join(map(self.show, (subject, *others)))}"

        return self._request(
            (verb, *self._encoded((subject, *others))), usage, f"Working out the {noun} of a {subject._type}"
        )

    def about_class(self, verb: str, name: str, *subject: object) -> Any:
        return self._request((verb, *self._encoded(subject), self._locate(name)), None, f"Loading {name}")

    def implement(
        self, interface: str, listener: object, one_way: Iterable[str] = (), unheard: Iterable[str] = ()
    ) -> Any:
        self._listeners.append(listener)
        spelt = [list(map(self._session.language.member_name, names)) for names in (one_way, unheard)]
        request = ("implement", self._locate(interface), len(self._listeners) - 1, *spelt)
        return self._request(request, None, f"Implementing {interface}")

    def main(self, name: str, arguments: Iterable[object]) -> None:
        request = ("main", self._session.locate_main(name), list(map(str, arguments)))
        self._request(request, lambda: f"run {name}", name, (name, "method", "main"))

    def linger(self) -> bool:
        return bool(self._request(("linger", None), None, "Another thread of your program"))

    def type(self, lines: Iterable[object]) -> None:
        self._typed = list(map(str, lines))
        self.run.post("untype")
        self.run.post("type", self._typed)

    @property
    def unread(self) -> int:
        return len(self._typed)

    def remark(self, text: str) -> None:
        self._history.append(Step("remark", text))

    def show(self, value: object) -> str:
        return show(value, self._session.language)

    def _locate(self, name: str) -> str:
        return self._session.locate(name, self._session.build.names)

    def _encoded(self, arguments: Iterable[object]) -> list[object]:
        return [self._values.encode(argument) for argument in arguments]

    def _usage(self, callee: str, arguments: Sequence[object]) -> Callable[[], str]:
        return lambda: f"{callee}({', '.join(map(self.show, arguments))})"

    def _request(
        self,
        request: tuple[object, ...],
        usage: Callable[[], str] | None,
        who: str,
        member: tuple[str, str, str] | None = None,
    ) -> Any:
        if self._fatal:
            raise self._fatal
        if not self.run.alive:
            raise GraderFault("The check used an object from an earlier run. Make it again after `restart` or `run`.")
        if self._gone_on:
            raise GraderFault("A listener's `one_way` method cannot call into the program, which has already gone on.")
        self._touched(self)
        call = _Call(usage, self._depth) if usage else None
        position = len(self._history)
        if call and not self.quiet and not self._depth:
            self._latest = position
            self._history.append(call)
        self.run.post(*request)
        try:
            ending = self._converse(who, is_main=request[0] == "main")
            if isinstance(ending, frames.Missing):
                raise _missing(ending, member, usage() if usage else who)
            value = self._values.decode(ending.value)
        except Garbled:
            self._session.host.close()
            self.run.alive, self._fatal = False, fault_messages.died(who)
            raise self._fatal from None
        except ProgramFault:
            if call and (self.quiet or self._depth):
                self._latest = position
                self._history.insert(position, call)
            raise
        if self.quiet and not self._depth:
            self._history[position:] = [one for one in self._history[position:] if not isinstance(one, Reply)]
        self.gave_nothing = call if value is None else None
        if call and (value is not None or request[0] == "get"):
            call.returned = (value,)
        return value

    def _converse(self, who: str, *, is_main: bool) -> frames.Value | frames.Missing:
        """Anything but an answer or an exception leaves the program in mid-stride, and so ends the run."""
        try:
            for _ in range(MOST_CALLBACKS_IN_A_CALL):
                ending = self._hear(who)
                if isinstance(ending, (frames.Value, frames.Missing, Thrown)):
                    break
                if isinstance(ending, frames.Exit) and is_main:
                    return frames.Value(None, ending.millis)
                self._respond(ending, who)
            else:
                raise ProgramFault("callbacks", f"{who} seems to loop for ever: it kept calling our listener.")
        except BaseException as error:
            self._fatal = self._fatal or error
            self.run.stop()
            raise
        if isinstance(ending, Thrown):
            raise ending
        return ending

    def _hear(self, who: str) -> Any:
        before = self.run.millis
        reply = self.run.step(who, who)
        if reply.said:
            self._history.append(reply)
        for capture in self.captures:
            capture.output += reply.text
            capture.errors += "".join(text for stream, text in reply.said if stream == "stderr")
            capture.logs += [text for stream, text in reply.said if stream == "log"]
            capture.elapsed_ms += reply.millis - before
        return reply.ending

    def _respond(self, ending: frames.Wait | frames.Exit | frames.Callback | ProgramFault, who: str) -> None:
        if isinstance(ending, ProgramFault):
            raise ending
        if isinstance(ending, frames.Exit):
            raise ProgramFault(
                "exit", f"{who} ended the whole program (exit status {ending.status}) instead of returning."
            )
        if isinstance(ending, frames.Callback):
            self._call_listener(ending)
        elif self._typed:
            self._history.append(Step("input", self._typed.pop(0)))
        else:
            raise ProgramFault("wants input", f"{who} was waiting for input, though none should be needed here.")

    def _call_listener(self, callback: frames.Callback) -> None:
        if not 0 <= callback.listener < len(self._listeners):
            raise Garbled
        listener, name = self._listeners[callback.listener], callback.method[:100]
        arguments = [self._values.decode(argument) for argument in callback.arguments]
        if not self.quiet:
            self._history.append(_Call(self._usage(f"it calls our {name}", arguments), self._depth + 1))
        if (key := (callback.listener, name)) not in self._handlers:
            spelt = self._session.language.member_name
            self._handlers[key] = [member for member in dir(listener) if member[0] != "_" and spelt(member) == name]
        own, self._gone_on = self._handlers[key], not callback.waits
        self._depth += 1
        try:
            answer = (
                getattr(listener, own[0])(*arguments) if own else listener(*arguments) if callable(listener) else None
            )
        finally:
            self._depth -= 1
            self._gone_on = False
        if callback.waits:
            self.run.post("answer", self._values.encode(answer))

    def steps(self) -> tuple[list[Step], int]:
        """The transcript, and where in it the latest call is."""
        steps: list[Step] = []
        latest = 0
        for index, entry in enumerate(self._history):
            latest = len(steps) if index == self._latest else latest
            if isinstance(entry, _Call):
                text = " -> ".join([entry.describe(), *map(self.show, entry.returned)])
                steps.append(Step("call", "  " * entry.depth + text))
            else:
                steps += [entry] if isinstance(entry, Step) else transcript.printed(entry)
        return steps, latest


def _missing(missing: frames.Missing, member: tuple[str, str, str] | None, usage: str) -> ProgramFault:
    if member is None:
        return ProgramFault("missing", f"We needed {usage[:1].lower()}{usage[1:]}, but your class does not allow that.")
    owner, noun, name = member
    if noun == "constructor" and not any(one.startswith(f"{name}(") for one in missing.candidates):
        owner, noun = "Your work", "class"  # A file of that name is there, but no such class is in it.
    return fault_messages.missing(owner, noun, name, usage, missing.candidates)
