"""What checks on objects expect again and again, each with the message that a student reads."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from grader.api.objects import Capture
from grader.api.remote import Remote
from grader.compare.text import lines, nearest_difference
from grader.host.failures import Failure
from grader.result import Finding

MOST_ITEMS_NAMED = 4
NEARLY_RIGHT = 0.5
"""The share that a log message earns if it is only printed, or differs only in its capitals and spaces."""
_ADDRESS = re.compile(r"(?<=\w@)[0-9a-f]{1,8}\b|(?<=<)[\w.]*\.(?=\w+ object at)| at 0x[0-9a-f]+(?=>)")
"""The parts of an object's default text that `str` of a Remote leaves out."""


class Expectations(ABC):
    """The part of `Program` that needs nothing but its public methods."""

    @abstractmethod
    def show(self, value: object) -> str: ...

    @abstractmethod
    def spell(self, member: str) -> str: ...

    @abstractmethod
    def capture(self) -> AbstractContextManager[Capture]: ...

    @abstractmethod
    def expect_text(self, actual: str, expected: str | Sequence[str], what: str = ...) -> None: ...

    def expect_call(self, subject: Remote, method: str, *arguments: object, gives: object, because: str) -> None:
        """Call a method, and fail unless it returns `gives`. `because` opens the message."""
        self.expect_answer(getattr(subject, method)(*arguments), method, *arguments, gives=gives, because=because)

    def expect_answer(self, actual: object, method: str, *arguments: object, gives: object, because: str) -> None:
        """The same for a call that has been made, as by `call_all`."""
        by_identity = any(one is None or isinstance(one, bool | Remote) for one in (actual, gives))
        if actual is not gives and (by_identity or actual != gives):
            call = f"{self.spell(method)}({', '.join(map(self.show, arguments))})"
            raise Failure(
                f"{because}, so {call} should return {self.show(gives)}, but it returned {self.show(actual)}."
            )

    def items(self, collection: object, method: str) -> list[Any]:
        """What is in the array, list, set or other collection that `method` returned."""
        if not isinstance(collection, list | Remote):
            raise Failure(
                f"{self.spell(method)} should return a collection, but it returned {self.show(collection)}.",
                cause=f"{self.spell(method)} does not return a collection.",
            )
        return list(collection)

    def expect_items(self, actual: Iterable[object], expected: Iterable[object], message: str) -> None:
        """Fail unless both hold the same plain values equally often. The message goes on to name the difference."""
        held, wanted = Counter(map(str, actual)), Counter(map(str, expected))
        if held != wanted:
            raise Failure(message + _named("Missing", wanted - held) + _named("Extra", held - wanted))

    def expect_equality(self, one: Remote, other: object, equal: bool, what: str) -> None:
        """Fail unless the student's class finds the two equal and gives them one hash, or finds them unequal."""
        if (one == other) != equal:
            raise Failure(
                f"We compared {what}, so {self.spell('__eq__')} should return {self.show(equal)}, "
                f"but it returned {self.show(not equal)}."
            )
        if equal and hash(one) != hash(other):
            raise Failure(f"Equal objects must have equal hashes, but {self.spell('__hash__')} differs for {what}.")

    def expect_log(self, subject: Remote, method: str, *arguments: object, text: str | Sequence[str]) -> None:
        """Call a method, and fail unless it logs the text, or one of several, in one record or more."""
        texts, name = [text] if isinstance(text, str) else list(text), self.spell(method)
        with self.capture() as heard:
            getattr(subject, method)(*arguments)
        logged, printed = "\n".join(record.rstrip("\r\n") for record in heard.logs), heard.output + heard.errors
        should = f'{name} should log "{lines(texts[0])[0]}"'
        if not heard.logs and not printed:
            raise Failure(f"{should}, but it logged nothing.", cause=f"{name} logs nothing.")
        said = _ADDRESS.sub(lambda match: "..." if match[0].isalnum() else "", logged if heard.logs else printed)
        share = 0 if nearest_difference(texts, said, "case") else NEARLY_RIGHT
        if not heard.logs:
            cause = "A message is printed where it should be logged."
            raise Failure(f"{should}, but it printed instead of using a logger.", cause=cause, share=share)
        try:
            self.expect_text(said, texts, f"What {name} logs")
        except Failure as failure:
            failure.share = share
            raise

    def expect_none(self, findings: Sequence[Finding], message: str, *, cause: str = "") -> None:
        """Fail if a question about the source found anything."""
        if findings:
            raise Failure(message, findings, cause=cause)


def with_cause(error: Exception, cause: str) -> Exception:
    """A failed `assert`, or a Failure that names no cause, gets this one."""
    if cause and type(error) is AssertionError:
        return Failure(str(error), cause=cause).with_traceback(error.__traceback__)
    if type(error) is Failure:
        error.cause = error.cause or cause
    return error


def _named(title: str, counts: Counter[str]) -> str:
    names = sorted(counts.elements())
    more = f" and {len(names) - MOST_ITEMS_NAMED} more" if len(names) > MOST_ITEMS_NAMED else ""
    return f" {title}: {', '.join(names[:MOST_ITEMS_NAMED])}{more}." if names else ""
