"""A run in which a check makes objects and calls them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from grader.api.built_submission import BuiltSubmission
from grader.api.objects.call_log import CallEntry
from grader.api.objects.conversation import Conversation, Member, missing_fault
from grader.api.objects.wire_values import snapshot
from grader.api.remote import Remote, Unchanged
from grader.api.wrong_result_types import ResultLog
from grader.compare.value_display import show_call
from grader.compare.values import mismatch
from grader.errors import GraderFault
from grader.languages.capabilities import outlines_of
from grader.running import events
from grader.running.chance import Chance
from grader.running.failures import Failure, ProgramFault

MOST_ITEMS_IN_A_CALL = 1000
"""More than this are sent ahead, in a step whose time is not the student's."""
_NOUNS = {"text": "text", "hash": "hash", "equal": "equality", "less": "order", "copy": "contents"}
TAKEN_ONE_BY_ONE = 64
TAKEN_AT_ONCE = 1000
MOST_TAKEN = 200_000
Keywords = Mapping[str, object]


class ObjectRun(Conversation):
    """This is a run in which a check makes objects and calls them. Each method words one request to the host."""

    def __init__(
        self,
        built: BuiltSubmission,
        chance: Chance,
        files: Mapping[str, bytes],
        on_use: Callable[[Any], None],
        results: ResultLog,
    ) -> None:
        super().__init__(built, chance, files, on_use, results, self)
        self.before: dict[int, object] = {}
        """The arguments of the latest call that were watched, as the program was given them."""
        self._given: tuple[object, ...] = ()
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
        target, name = self._values.encode(subject), self.member_name(name)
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
        def describe() -> str:
            return show_call(callee(), arguments, keywords, self.language)

        given, sent = (*arguments, *keywords.values()), self._values.items_sent
        encoded = self._encoded(given)
        if keywords and self.language.notation.has_keywords:
            encoded[len(arguments) :] = [{"keywords": list(zip(keywords, encoded[len(arguments) :], strict=True))}]
        guarded = [index for index, one in enumerate(given) if isinstance(one, Unchanged)]
        request, before, watched = (*start, encoded), {}, {*watched, *guarded}
        if watched or self._values.items_sent - sent > MOST_ITEMS_IN_A_CALL:
            self._on_use(self)
            if isinstance(ending := self._transfer("prepare", *request), events.Missing):
                raise missing_fault(ending, member, describe())
            request, before = ("proceed", None), {index: snapshot(self.argument(index)) for index in watched}
        try:
            value = self._request(request, describe, who, member)
        finally:
            self._given, self.before = given, before
        for index in guarded:
            if mismatch(before[index], now := snapshot(self.argument(index))):
                raise Failure(
                    f"{describe()} should not change what it is given, but it left {self.show(given[index])} "
                    f"as {self.show(now)}.",
                    cause=f"{who} changes an argument that it should leave alone.",
                )
        if isinstance(value, Remote) and value._acts_as in ("function", "iterator", "iterable"):
            value._origin = value._origin or describe
        return value

    def argument(self, index: int) -> Any:
        """An argument of the latest call, as it is now."""
        return self.fetch("argument", index)

    def after(self, argument: object) -> Any:
        for index, given in enumerate(self._given):
            if argument is (given.value if isinstance(given, Unchanged) else given):
                value = self.argument(index)
                self._results.note()
                return value
        raise GraderFault("`after` takes the very object that was an argument of the latest call.")

    def call_each(self, subjects: Sequence[Remote], name: str, arguments: tuple[object, ...]) -> Any:
        name, owner = self.member_name(name), subjects[0]._type
        request, self._given = ("map", self._encoded(subjects), name, self._encoded(arguments)), ()
        return self._request(
            request, self._describer(f"each {owner}: {name}", arguments), f"{owner}.{name}", (owner, "method", name)
        )

    def call_all(self, calls: Sequence[tuple[Remote, str, tuple[object, ...]]]) -> list[Any]:
        """The first call of each kind goes alone, so that a method that is missing or always fails is named."""
        kinds = [(subject._type, name, len(arguments)) for subject, name, arguments in calls]
        results: list[Any] = []
        while not self._answered.issuperset(kinds[len(results) :]):
            results.append(self.call(*calls[len(results)], {}))
            self._answered.add(kinds[len(results) - 1])
        spelt = {name: self.member_name(name) for _, name, _ in set(kinds)}
        rest = [(subject, spelt[name], arguments) for subject, name, arguments in calls[len(results) :]]
        if not rest:
            return results
        who = " or ".join(dict.fromkeys(f"{subject._type}.{name}" for subject, name, _ in rest))

        def describe() -> str:
            shown = [self._describer(f"{subject!r}.{name}", arguments)() for subject, name, arguments in rest[:4]]
            return "; ".join(shown) + f"; and {len(rest) - 4} more calls" * (len(rest) > 4)

        self._given = ()
        encoded = [[self._values.encode(subject), name, self._encoded(arguments)] for subject, name, arguments in rest]
        return results + list(self._request(("batch", encoded), describe, who))

    def field(self, subject: Remote, name: str | int | slice, *value: object) -> Any:
        if isinstance(name, slice):
            raise Failure(f"We expected a list or a text, but got {self.show(subject)}.")
        if not isinstance(name, str):
            try:
                return self.call(subject, "__setitem__" if value else "__getitem__", (name, *value), {})
            except ProgramFault as fault:
                if not fault.is_missing:
                    raise
                message = f"We expected a list or a tuple, but got {self.show(subject)}."
                raise Failure(message if subject._acts_as else f"{message} {fault}") from None
        name = self.member_name(name)
        request = ("set" if value else "get", self._values.encode(subject), name, *self._encoded(value))

        def describe() -> str:
            return " = ".join([f"{subject!r}.{name}", *map(self.show, value)])

        return self._request(request, describe, f"{subject._type}.{name}", (subject._type, "field", name))

    def ask(self, verb: str, subject: Remote, *others: object) -> Any:
        def describe() -> str:
            compared = [_name_of(subject), *map(self.show, others)]
            return f"the {_NOUNS[verb]} of {' and '.join(compared)}"

        who = f"Working out the {_NOUNS[verb]} of a {subject._type}"
        return self._request((verb, *self._encoded((subject, *others))), describe, who)

    def iterate(self, subject: Remote, *, begun: bool = False) -> Iterator[Any]:
        """One entry of the transcript grows with the items that are taken. If `begun`, the subject is the iterator."""
        who = f"Going through {subject._label if subject._origin else f'a {subject._type}'}"

        def describe() -> str:
            return f"the items of {_name_of(subject)}"

        def quietly(*request: object) -> Any:
            quiet, self.quiet = self.quiet, True
            try:
                return self._request(request, describe, who)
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
            self._log.begin(CallEntry(describe, 0, (so_far,)), len(self._log.entries))
        return items(self._values.encode(iterator), so_far)

    def about_class(self, verb: str, name: str, *subject: object) -> Any:
        self._results.note()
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

    def member_name(self, name: str) -> str:
        """The name in the language's own convention. A check that says `isPrime` also finds it spelt just so."""
        spelt = self.language.member_name(name)
        if name.islower() or spelt == name:
            return spelt
        outlines = outlines_of(self.language, self._session.build.sources)
        return next((one for one in (spelt, name) if any(one in outline.names for outline in outlines)), spelt)

    def _locate(self, name: str) -> str:
        return self._session.locate(name, self._session.build.names)

    def _encoded(self, arguments: Iterable[object]) -> list[object]:
        return list(map(self._values.encode, arguments))


def _name_of(subject: Remote) -> str:
    return subject._origin() if subject._origin else repr(subject)
