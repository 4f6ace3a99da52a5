"""The `expect_` methods for calls and objects, each with the message that a student reads."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from grader.api.methods.consoles import ConsoleMethods
from grader.api.methods.objects import ObjectMethods
from grader.api.objects.recording_listeners import PLACES, ListenerCall, RecordingListeners
from grader.api.objects.wire_values import snapshot
from grader.api.remote import Remote
from grader.compare.collections import kind_of, of_any_kind, order
from grader.compare.tables import Table
from grader.compare.text import lines, nearest_difference
from grader.compare.text_assertions import expect_text
from grader.compare.values import mismatch, scale_of
from grader.result import Finding
from grader.running.failures import Blocked, Failure, ProgramFault, RanAway, Thrown
from grader.source.interfaces import ancestors

MOST_ITEMS_NAMED = 4
MOST_ITEMS_TAKEN = 200
NEARLY_RIGHT = 0.5
"""The share that a log message earns if it is only printed, or differs only in its capitals and spaces."""
State = Mapping[tuple[Any, ...], object] | Sequence[tuple[tuple[Any, ...], object]]
"""Questions with their answers. Pairs are for questions that hold a student's object, which a dict would hash."""


class Expectations(ObjectMethods, ConsoleMethods):
    """The part of `Program` that words common expectations."""

    # Reading

    def items(self, collection: object, method: str) -> list[Any]:
        """What is in the array, list, set or other collection that `method` returned."""
        if not isinstance(collection, list | Remote):
            raise self._wrong_kind(method, "a collection", collection)
        try:
            return list(collection)
        except ProgramFault as fault:
            if fault.findings or fault.ran_away:  # Its own iterator went wrong.
                raise
            raise self._wrong_kind(method, "a collection", collection) from None

    def objects(self, collection: object, method: str) -> list[Any]:
        """The same, where each must be an object on which to call methods, if only a member of an enum."""
        found = [
            one if isinstance(one, Remote) else getattr(one, "remote", one) for one in self.items(collection, method)
        ]
        if not found or not all(isinstance(one, Remote) for one in found):
            raise self._wrong_kind(method, "a collection with objects in it", found)
        return found

    def numbers(self, subjects: Iterable[Remote], method: str) -> list[Any]:
        """As `call_each`, for a method that must return a number."""
        found = self.call_each(subjects, method)
        for value in found:
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise self._wrong_kind(method, "a number", value)
        return found

    def take_all(self, subject: Remote, method: str, *, sure_of: int = 0, at_most: int | None = None) -> list[Remote]:
        """Call `method` until it throws or gives no object. The first `sure_of` calls go in one round trip."""
        taken = [one for one in self.call_all([(subject, method)] * sure_of) if isinstance(one, Remote)]
        most = MOST_ITEMS_TAKEN if at_most is None else at_most
        with suppress(Thrown):
            while len(taken) < most and isinstance(one := self.call_all([(subject, method)])[0], Remote):
                taken.append(one)
        return taken

    def listeners(
        self,
        interface: str,
        methods: Iterable[str],
        count: int = 1,
        *,
        one_way: Iterable[str] = (),
        then: Callable[[ListenerCall], object] = bool,
    ) -> RecordingListeners:
        """Objects of the student's interface that write down each call. `then` is told of those of the first."""
        made = RecordingListeners(self.spell, lambda: self.elapsed_ms, then)
        # They are made in another order than that of their names, so that a hash set cannot keep it by luck.
        objects = {
            name: self.implement(interface, made.listener(name, methods), one_way=one_way)
            for name in sorted(PLACES[:count])
        }
        for name in PLACES[:count]:
            made[name] = objects[name]
            made[name]._label = f"{name}Listener"
        return made

    def _wrong_kind(self, method: str, wanted: str, value: object) -> Failure:
        name = self.spell(method)
        shown = f"an object of the class {value._type}" if type(value) is Remote else self.show(value)
        message = f"{name} should return {wanted}, but it returned {shown}."
        return Failure(message, cause=f"{name} does not return {wanted}.")

    # Expecting

    def expect_call(self, subject: Remote, method: str, *arguments: object, gives: object, because: str) -> None:
        """Call a method, and fail unless it returns `gives`. `because` opens the message."""
        try:
            actual = getattr(subject, method)(*arguments)
        except Thrown as thrown:
            if thrown.is_missing:
                raise
            message = f"{self._should(method, arguments, gives, because)}. {thrown.message}"
            raise Thrown(thrown.types, thrown.text, message, thrown.findings, thrown.cause) from None
        self.expect_answer(actual, method, *arguments, gives=gives, because=because)

    def expect_answer(self, actual: object, method: str, *arguments: object, gives: object, because: str) -> None:
        """The same for a call that has been made."""
        if not self._is_answer(actual, gives):
            raise Failure(f"{self._should(method, arguments, gives, because)}, but it returned {self.show(actual)}.")

    def _is_answer(self, actual: object, expected: object) -> bool:
        if isinstance(expected, Remote):
            return actual is expected
        if _holds_objects(expected):  # The program's objects, or such as `pytest.approx`, have their own equality.
            return not isinstance(actual, Remote) and actual == expected
        tolerance = replace(self._tolerance, scale=scale_of(expected))
        return not mismatch(of_any_kind(expected), snapshot(actual, leave_lazy=True), tolerance)

    def _should(self, method: str, arguments: Iterable[object], gives: object, because: str) -> str:
        call = f"{self.spell(method)}({', '.join(map(self.show, arguments))})"
        return f"{because}, so {call} should return {self.show(gives)}"

    def state(self, subject: Remote, questions: Iterable[tuple[Any, ...]]) -> dict[tuple[Any, ...], Any]:
        """The answer to each question, which is a method and its arguments."""
        asked = list(questions)
        return dict(zip(asked, self.call_all((subject, *question) for question in asked), strict=True))

    def expect_state(self, subject: Remote, state: State, because: str) -> None:
        """Fail unless each question has that answer. Only a call that shows a mistake reaches the transcript."""
        pairs = list(state.items() if isinstance(state, Mapping) else state)
        answers = self.call_all((subject, *question) for question, _ in pairs)
        for (question, wanted), actual in zip(pairs, answers, strict=True):
            if not self._is_answer(actual, wanted):
                getattr(subject, question[0])(*question[1:])
                self.expect_answer(actual, *question, gives=wanted, because=because)

    def expect_items(self, actual: Iterable[object], expected: Iterable[object], message: str) -> None:
        """Fail unless both hold the same plain values equally often. The message goes on to name the difference."""
        found, wanted = list(actual), list(expected)
        held, due = Counter(map(str, found)), Counter(map(str, wanted))
        if held != due and not self._is_answer(sorted(found, key=order), sorted(wanted, key=order)):
            raise Failure(message + _named("Missing", due - held) + _named("Extra", held - due))

    def expect_equality(self, objects: Mapping[str, Remote], twins: Mapping[str, Remote]) -> None:
        """Each object equals its twin and has its hash. None equals the first, a text or nothing."""
        (first_name, first), *others = objects.items()
        for name, twin in twins.items():
            if name in objects:
                self._expect_equal(objects[name], twin, True, f"{name} with another such")
                if hash(objects[name]) != hash(twin):
                    raise Failure(
                        f"Equal objects must have equal hashes, but {self.spell('__hash__')} differs between "
                        f"{name} and another such."
                    )
        for name, other in [*others, *((self.show(stranger), stranger) for stranger in (None, "text"))]:
            self._expect_equal(first, other, False, f"{first_name} with {name}")
        if others and len(set(map(hash, objects.values()))) == 1:
            raise Failure(f"{self.spell('__hash__')} gives {len(objects)} different objects one and the same hash.")

    def _expect_equal(self, one: Remote, other: object, equal: bool, what: str) -> None:
        if (one == other) != equal:
            raise Failure(
                f"We compared {what}, so {self.spell('__eq__')} should return {self.show(equal)}, "
                f"but it returned {self.show(not equal)}."
            )

    def expect_order(self, one: Remote, other: Remote, sign: int, because: str) -> None:
        """Fail unless `one` comes before `other` (-1), with it (0) or after it (1), by `compareTo` or by `<`."""
        if method := self._object_language.order_method:
            answer, wanted = getattr(one, method)(other), ("a negative number", "0", "a positive number")[sign + 1]
            if type(answer) is not int or (answer > 0) - (answer < 0) != sign:
                raise Failure(f"{because}, so {method} should return {wanted}, but it returned {self.show(answer)}.")
        elif (one < other) != (sign < 0):
            raise Failure(f"{because}, so < should give {sign < 0}, but it gave {sign >= 0}.")

    def expect_log(self, subject: Remote, method: str, *arguments: object, text: str | Sequence[str]) -> None:
        """Call a method, and fail unless it logs the text, or one of several, in one record or more."""
        texts, name = [text] if isinstance(text, str) else list(text), self.spell(method)
        with self.capture() as heard:
            getattr(subject, method)(*arguments)
        logged, printed = "\n".join(record.rstrip("\r\n") for record in heard.logs), heard.output + heard.errors
        should = f'{name} should log "{lines(texts[0])[0]}"'
        if not heard.logs and not printed:
            raise Failure(f"{should}, but it logged nothing.", cause=f"{name} logs nothing.")
        said = self._object_language.without_addresses(logged if heard.logs else printed)
        share = 0 if nearest_difference(texts, said, "case") else NEARLY_RIGHT
        if not heard.logs:
            cause = "A message is printed where it should be logged."
            raise Failure(f"{should}, but it printed instead of using a logger.", cause=cause, share=share)
        try:
            expect_text(said, texts, self._built.strictness, f"What {name} logs", "logged")
        except Failure as failure:
            failure.share = share
            raise

    def expect_none(self, findings: Sequence[Finding], message: str, *, cause: str = "", if_one: float = 0) -> None:
        """Fail if a question about the source found anything. `if_one` is the share kept where it found one place."""
        if findings:
            raise Failure(message, findings, cause=cause, share=if_one if len(findings) == 1 else 0)

    def expect_parent(self, name: str, parent: str) -> None:
        """Fail if this class neither extends nor implements `parent`, directly or through another class."""
        if declared := self.code.find_class(name):
            above, _ = ancestors(declared, self.code.classes)
            if not any(parent in one.parents for one in (declared, *above)):
                finding = self.code.finding(declared, f"{declared.name} is declared here")
                message = f"{declared.name} should extend or implement {parent}, but it does not."
                raise Failure(message, [finding], cause=f"{name} does not extend or implement {parent}.")

    # Charging a mistake once

    @contextmanager
    def passing_on(
        self, caller: str, callee: str, judge: Callable[..., object], *arguments: Hashable
    ) -> Iterator[None]:
        """Forgive a failure inside if `caller` leaves the work to `callee`, and `judge` finds fault with that.

        `caller` is "Class.method", a class for any of its methods, or a Python module for its main block.
        """
        try:
            yield
        except Exception as error:
            failure = self._scorecard.as_failure(error)
            owner, _, method = caller.partition(".")
            declared = self.code.find_class(owner)
            starts = [one.name for one in declared.methods] if declared and not method else [method]
            calls = any(self.code.reaches(declared, start or None, callee) for start in starts)
            if not (failure and calls and _follows_from(failure, self.fault_in(judge, *arguments))):
                raise


def _follows_from(error: AssertionError, fault: AssertionError | None) -> bool:
    """A wrong answer may follow from any fault. A crash must be the very same one."""
    if isinstance(error, RanAway):  # Where it was stopped is a matter of luck, and must not decide a mark.
        return isinstance(fault, RanAway)
    if isinstance(error, ProgramFault):
        return isinstance(fault, ProgramFault) and bool(error.findings) and error.findings[0] in fault.findings[:1]
    return fault is not None and not isinstance(error, Blocked)


def _holds_objects(value: object) -> bool:
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | Set):
        return any(map(_holds_objects, value))
    return kind_of(value) == "object" and not isinstance(value, Table)


def _named(title: str, counts: Counter[str]) -> str:
    names = sorted(counts.elements())
    more = f" and {len(names) - MOST_ITEMS_NAMED} more" if len(names) > MOST_ITEMS_NAMED else ""
    return f" {title}: {', '.join(names[:MOST_ITEMS_NAMED])}{more}." if names else ""
