"""A run in which a check makes objects and calls them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.api.objects.call_log import CallEntry, History
from grader.api.objects.listeners import Listeners
from grader.api.objects.wire_values import Values, settled
from grader.api.remote import Remote, Unchanged
from grader.compare.value_display import show, show_call
from grader.compare.values import mismatch
from grader.errors import GraderFault
from grader.languages.capabilities import ObjectCalls, require
from grader.result import Step
from grader.running import events, fault_messages
from grader.running.chance import Chance
from grader.running.failures import Failure, ProgramFault, Thrown
from grader.running.hosted.frames import ProtocolError
from grader.running.hosted.run import HostSession, Run

MOST_CALLBACKS_IN_A_CALL = 5000
MOST_FUNCTION_CALLS_IN_A_CALL = 50_000
MOST_ITEMS_IN_A_CALL = 1000
"""More than this are sent ahead, in a step whose time is not the student's."""
SITE = "objects"
_NOUNS = {"text": "text", "hash": "hash", "equal": "equality", "less": "order", "copy": "contents"}
TAKEN_ONE_BY_ONE = 64
TAKEN_AT_ONCE = 1000
MOST_TAKEN = 200_000
Keywords = Mapping[str, object]
Member = tuple[str, str, str]
"""Its owner, what sort of member it is, and its name."""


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


class Objects:
    def __init__(
        self,
        session: HostSession,
        chance: Chance,
        files: Mapping[str, bytes],
        touched: Callable[["Objects"], None],
        members_used: set[Member],
    ) -> None:
        self.run: Run = session.start(chance, files, SITE)
        self.language = require(session.language, ObjectCalls)
        self._listeners = Listeners(self.language)
        self._values = Values(self, self._listeners.add)
        self.before: dict[int, object] = {}
        """The arguments of the latest call that were watched, as the program was given them."""
        self.captures: list[Capture] = []
        self.quiet = False
        self.gave_nothing: CallEntry | None = None
        """The latest call, if it returned no value."""
        self._session = session
        self._touched = touched
        self._members_used = members_used
        self._given: tuple[object, ...] = ()
        self._gone_on = False
        self._history = History()
        self._depth = 0
        self._typed: list[str] = []
        self._fatal: BaseException | None = None
        self._answered: set[tuple[str, str, int]] = set()

    def new(self, name: str, arguments: tuple[object, ...], keywords: Keywords) -> Any:
        located = self._locate(name)
        own_name = re.split(r"[.:$]", located)[-1] or name  # A stand-in's constructors have its own name.
        request, member = ("new", located), (own_name, "constructor", own_name)
        return self._invoke(request, lambda: name, arguments, keywords, f"The {name} constructor", member)

    def find_class(self, name: str) -> Any:
        found = self._request(("class", self._locate(name)), None, f"Loading {name}")
        if isinstance(found, Remote):
            found._label = name
        return found

    def call(
        self, subject: Remote, name: str, arguments: tuple[object, ...], keywords: Keywords, watched: Iterable[int] = ()
    ) -> Any:
        target, name = self._values.encode(subject), self.spelt(name)
        if not name:
            who = f"The function that {_name_of(subject)} returned" if subject._origin else repr(subject)
            return self._invoke(("apply", target), lambda: _name_of(subject), arguments, keywords, who, None)
        who, member = f"{subject._type}.{name}", (subject._type, "method", name)
        return self._invoke(
            ("call", target, name), lambda: f"{_name_of(subject)}.{name}", arguments, keywords, who, member, watched
        )

    def _invoke(
        self,
        start: tuple[object, ...],
        callee: Callable[[], str],
        arguments: tuple[object, ...],
        keywords: Keywords,
        who: str,
        member: Member | None,
        watched: Iterable[int] = (),
    ) -> Any:
        def usage() -> str:
            return show_call(callee(), arguments, keywords, self.language)

        given, sent = (*arguments, *keywords.values()), self._values.items_sent
        encoded = self._encoded(given)
        if keywords and self.language.notation.has_keywords:
            encoded[len(arguments) :] = [{"keywords": list(zip(keywords, encoded[len(arguments) :], strict=True))}]
        guarded = [index for index, one in enumerate(given) if isinstance(one, Unchanged)]
        request, before, watched = (*start, encoded), {}, {*watched, *guarded}
        if watched or self._values.items_sent - sent > MOST_ITEMS_IN_A_CALL:
            self._touched(self)
            if isinstance(ending := self._carry("prepare", *request), events.Missing):
                raise _missing(ending, member, usage())
            request, before = ("proceed", None), {index: settled(self.argument(index)) for index in watched}
        try:
            value = self._request(request, usage, who, member)
        finally:
            self._given, self.before = given, before
        for index in guarded:
            if mismatch(before[index], now := settled(self.argument(index))):
                raise Failure(
                    f"{usage()} should not change what it is given, but it left {self.show(given[index])} "
                    f"as {self.show(now)}.",
                    cause=f"{who} changes an argument that it should leave alone.",
                )
        if isinstance(value, Remote) and value._like in ("function", "iterator", "iterable"):
            value._origin = value._origin or usage
        return value

    def argument(self, index: int) -> Any:
        """Of the latest call, as it is now."""
        return self.fetch("argument", index)

    def after(self, argument: object) -> Any:
        for index, given in enumerate(self._given):
            if argument is (given.value if isinstance(given, Unchanged) else given):
                return self.argument(index)
        raise GraderFault("`after` takes the very object that was an argument of the latest call.")

    def call_each(self, subjects: Sequence[Remote], name: str, arguments: tuple[object, ...]) -> Any:
        name, owner = self.spelt(name), subjects[0]._type
        request, self._given = ("map", self._encoded(subjects), name, self._encoded(arguments)), ()
        return self._request(
            request, self._usage(f"each {owner}: {name}", arguments), f"{owner}.{name}", (owner, "method", name)
        )

    def call_all(self, calls: Sequence[tuple[Remote, str, tuple[object, ...]]]) -> list[Any]:
        """The first call of each kind goes alone, so that a method that is missing or always fails is named."""
        kinds = [(subject._type, name, len(arguments)) for subject, name, arguments in calls]
        results: list[Any] = []
        while not self._answered.issuperset(kinds[len(results) :]):
            results.append(self.call(*calls[len(results)], {}))
            self._answered.add(kinds[len(results) - 1])
        spelt = {name: self.spelt(name) for _, name, _ in set(kinds)}
        rest = [(subject, spelt[name], arguments) for subject, name, arguments in calls[len(results) :]]
        if not rest:
            return results
        who = " or ".join(dict.fromkeys(f"{subject._type}.{name}" for subject, name, _ in rest))

        def usage() -> str:
            shown = [self._usage(f"{subject!r}.{name}", arguments)() for subject, name, arguments in rest[:4]]
            return "; ".join(shown) + f"; and {len(rest) - 4} more calls" * (len(rest) > 4)

        self._given = ()
        encoded = [[self._values.encode(subject), name, self._encoded(arguments)] for subject, name, arguments in rest]
        return results + list(self._request(("batch", encoded), usage, who))

    def field(self, subject: Remote, name: str | int, *value: object) -> Any:
        if not isinstance(name, str):
            try:
                return self.call(subject, "__setitem__" if value else "__getitem__", (name, *value), {})
            except ProgramFault as fault:
                if not fault.is_missing:
                    raise
                message = f"We expected a list or a tuple, but got {self.show(subject)}."
                raise Failure(message if subject._like else f"{message} {fault}") from None
        name = self.spelt(name)
        request = ("set" if value else "get", self._values.encode(subject), name, *self._encoded(value))

        def usage() -> str:
            return " = ".join([f"{subject!r}.{name}", *map(self.show, value)])

        return self._request(request, usage, f"{subject._type}.{name}", (subject._type, "field", name))

    def ask(self, verb: str, subject: Remote, *others: object) -> Any:
        def usage() -> str:
            compared = [_name_of(subject), *map(self.show, others)]
            return f"the {_NOUNS[verb]} of {' and '.join(compared)}"

        who = f"Working out the {_NOUNS[verb]} of a {subject._type}"
        return self._request((verb, *self._encoded((subject, *others))), usage, who)

    def iterate(self, subject: Remote, *, begun: bool = False) -> Iterator[Any]:
        """One entry of the transcript grows with the items that are taken. If `begun`, the subject is the iterator."""
        who = f"Going through {subject._label if subject._origin else f'a {subject._type}'}"

        def usage() -> str:
            return f"the items of {_name_of(subject)}"

        def quietly(*request: object) -> Any:
            quiet, self.quiet = self.quiet, True
            try:
                return self._request(request, usage, who)
            finally:
                self.quiet = quiet

        def items(iterator: object, taken: list[Any]) -> Iterator[Any]:
            while len(taken) < MOST_TAKEN:
                wanted = 1 if len(taken) < TAKEN_ONE_BY_ONE else TAKEN_AT_ONCE
                taken += (more := quietly("next", iterator, wanted))
                yield from more
                if len(more) < wanted:
                    return
            message = f"{who} seems to go on for ever: we stopped after {MOST_TAKEN:,} items."
            raise ProgramFault("endless iterator", message, cause=message)

        iterator = subject if begun else quietly("iterator", self._values.encode(subject))
        so_far: list[Any] = []
        if iterator is None:
            raise Failure(f"{who} is not possible: its iterator is {self.show(None)}.")
        if not self.quiet and not self._depth:
            self._history.begin(CallEntry(usage, 0, (so_far,)), len(self._history.entries))
        return items(self._values.encode(iterator), so_far)

    def fetch(self, *request: object) -> Any:
        ending = self._carry(*request)
        if isinstance(ending, events.Missing):
            raise ProtocolError
        return self._values.decode(ending.value)

    def _carry(self, *request: object) -> events.Value | events.Missing:
        self._refuse_if_over()
        self.run.post(*request)
        try:
            return self._converse("Passing a value", ours=True)
        except ProgramFault as fault:
            if fault.findings or not (fault.ran_away or isinstance(fault, Thrown)):
                raise  # The student's own code had a hand in it, as a key's hash can.
            raise GraderFault(f"A value could not be passed between the check and the program. {fault}") from None

    def about_class(self, verb: str, name: str, *subject: object) -> Any:
        return self._request((verb, *self._encoded(subject), self._locate(name)), None, f"Loading {name}")

    def implement(
        self, interface: str, listener: object, one_way: Iterable[str] = (), unheard: Iterable[str] = ()
    ) -> Any:
        spelt = [list(map(self.language.member_name, names)) for names in (one_way, unheard)]
        request = ("implement", self._locate(interface), self._listeners.add(listener), *spelt)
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
        self._history.entries.append(Step("remark", text))

    def show(self, value: object) -> str:
        return show(value, self.language)

    def spelt(self, name: str) -> str:
        """In the language's own convention. A check that says `isPrime` also finds it spelt just so."""
        spelt, outlines = self.language.member_name(name), self._session.build.outlines
        if name.islower() or spelt == name or any(spelt in one.names for one in outlines):
            return spelt
        return name if any(name in one.names for one in outlines) else spelt

    def _locate(self, name: str) -> str:
        return self._session.locate(name, self._session.build.names)

    def _encoded(self, arguments: Iterable[object]) -> list[object]:
        return [self._values.encode(argument) for argument in arguments]

    def _usage(self, callee: str, arguments: Sequence[object]) -> Callable[[], str]:
        return lambda: show_call(callee, arguments, {}, self.language)

    def _refuse_if_over(self) -> None:
        if self._fatal:
            raise self._fatal
        if not self.run.alive:
            raise GraderFault("The check used an object from an earlier run. Make it again after `restart` or `run`.")
        if self._gone_on:
            raise GraderFault("A listener's `one_way` method cannot call into the program, which has already gone on.")

    def _request(
        self,
        request: tuple[object, ...],
        usage: Callable[[], str] | None,
        who: str,
        member: Member | None = None,
    ) -> Any:
        self._refuse_if_over()
        self._touched(self)
        if member:
            self._members_used.add(member)
        call = CallEntry(usage, self._depth) if usage else None
        position = len(self._history.entries)
        if call and not self.quiet and not self._depth:
            self._history.begin(call, position)
        self.run.post(*request)
        try:
            ending = self._converse(who, is_main=request[0] == "main")
            if isinstance(ending, events.Missing):
                raise _missing(ending, member, usage() if usage else who)
            value = self._values.decode(ending.value)
        except ProtocolError:
            self._session.host.close()
            self.run.alive, self._fatal = False, fault_messages.died(who)
            raise self._fatal from None
        except ProgramFault as fault:
            if member and isinstance(fault, Thrown) and "TypeError" in fault.types and not fault.findings:
                # None of the student's lines ran, so it is the parameters that do not fit.
                fault.kind, fault.cause = f"missing {member[2]}", fault_messages.misdeclared(*member)
            if call and (self.quiet or self._depth):
                self._history.begin(call, position)
            raise
        if self.quiet and not self._depth:
            self._history.forget_output(position)
        self.gave_nothing = call if value is None else None
        if call and (value is not None or request[0] == "get"):
            call.returned = (value,)
        return value

    def _converse(self, who: str, *, is_main: bool = False, ours: bool = False) -> events.Value | events.Missing:
        """Anything but an answer or an exception leaves the program in mid-stride, and so ends the run."""
        left = {"listener": MOST_CALLBACKS_IN_A_CALL, "function": MOST_FUNCTION_CALLS_IN_A_CALL}
        try:
            while not isinstance(ending := self._hear(who, ours=ours), events.Value | events.Missing | Thrown):
                if isinstance(ending, events.Exit) and is_main:
                    return events.Value(None, ending.millis)
                self._respond(ending, who)
                called = "function" if isinstance(ending, events.Callback) and not ending.method else "listener"
                left[called] -= 1
                if not left[called]:
                    message = f"{who} seems to loop for ever: it kept calling our {called}."
                    raise ProgramFault("callbacks", message, cause=message)
        except BaseException as error:
            self._fatal = self._fatal or error
            self.run.stop()
            raise
        if isinstance(ending, Thrown):
            raise ending
        return ending

    def _hear(self, who: str, *, ours: bool) -> Any:
        before = self.run.millis
        reply = self.run.step(who, who, ours=ours)
        if reply.said:
            self._history.entries.append(reply)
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
            self._history.entries.append(Step("input", self._typed.pop(0)))
        else:
            raise ProgramFault("wants input", f"{who} was waiting for input, though none should be needed here.")

    def _call_listener(self, callback: events.Callback) -> None:
        name, self._gone_on = callback.method[:100], not callback.waits
        self._depth += 1
        try:
            arguments = [self._values.decode(argument) for argument in callback.arguments]
            if name and not self.quiet:
                self._history.entries.append(CallEntry(self._usage(f"it calls our {name}", arguments), self._depth))
            answer = self._listeners.answer(callback.listener, name, arguments)
        finally:
            self._depth -= 1
            self._gone_on = False
        if callback.waits:
            self.run.post("answer", self._values.encode(answer))

    def steps(self) -> tuple[list[Step], int]:
        return self._history.steps(self.show)


def _name_of(subject: Remote) -> str:
    return subject._origin() if subject._origin else repr(subject)


def _missing(missing: events.Missing, member: Member | None, usage: str) -> ProgramFault:
    if member is None:
        message = f"We needed {usage[:1].lower()}{usage[1:]}, but your code does not allow that."
        return ProgramFault("missing", message)
    owner, noun, name = member
    if noun == "constructor" and not any(one.startswith(f"{name}(") for one in missing.candidates):
        owner, noun = "Your work", "class"  # A file of that name is there, but no such class is in it.
    return fault_messages.missing(owner, noun, name, usage, missing.candidates)
