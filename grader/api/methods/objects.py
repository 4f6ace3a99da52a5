"""The methods with which a check makes objects and calls them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.api.methods.core import ProgramCore
from grader.api.objects.conversation import Capture
from grader.api.objects.object_run import ObjectRun
from grader.api.remote import Remote
from grader.running.failures import Failure, ProgramFault, Thrown

T = TypeVar("T")
MOST_LINGERS = 4000


class ObjectMethods(ProgramCore):
    """The part of `Program` that works with objects and functions."""

    @property
    def _live(self) -> ObjectRun:
        if self._objects is None or not self._objects.run.alive:
            self.restart()
        assert self._objects
        return self._objects

    def new(self, name: str, /, *arguments: object, **keywords: object) -> Any:
        self._declared(name)
        return self._live.new(name, arguments, keywords)

    def after(self, argument: object) -> Any:
        """An argument of the latest call, as that call left it. The check's own object is never changed."""
        return self._live.after(argument)

    def static(self, name: str) -> Any:
        """A class, for its static members; in Python also a module, for its functions."""
        return self._live.find_class(name)

    def implement(
        self, interface: str, listener: object, *, one_way: Iterable[str] = (), unheard: Iterable[str] = ()
    ) -> Any:
        """An object of the student's interface that passes each call to `listener`'s method of that name.

        The program does not wait for methods named in `one_way`, which is far quicker. They can only take notes.
        Calls of those in `unheard` are not passed on at all.
        """
        return self._live.implement(interface, listener, one_way, unheard)

    def is_a(self, value: object, name: str) -> bool:
        return isinstance(value, Remote) and bool(self._live.about_class("isa", name, value))

    def call_each(self, subjects: Iterable[Remote], method: str, *arguments: object) -> list[Any]:
        """Call one method on many objects in one round trip."""
        subjects = [self._callee(subject, method) for subject in subjects]
        return list(self._live.call_each(subjects, method, arguments)) if subjects else []

    def call_all(self, calls: Iterable[Sequence[Any]]) -> list[Any]:
        """Make calls such as `(account, "deposit", 5)` in order, quietly, in one round trip. Returns their results."""
        made = [(self._callee(subject, method), method, tuple(arguments)) for subject, method, *arguments in calls]
        with self.quietly():
            return self._live.call_all(made)

    def _callee(self, subject: object, method: str) -> Remote:
        if not isinstance(subject, Remote):
            raise Failure(f"We expected an object on which to call {self.spell(method)}, but got {self.show(subject)}.")
        return subject

    def instances(self, name: str, *, main: str | None = None) -> list[Any]:
        """Run the program afresh, and return every object of this class that it made, as it left them."""
        self.restart()
        self._live.about_class("watch", name)
        self._live.main(self._main(main), ())
        return list(self._live.about_class("instances", name))

    @contextmanager
    def capture(self, typing: Iterable[object] = (), *, may_exit: bool = False) -> Iterator[Capture]:
        """Collect the output, log records and virtual time of the calls inside, which may read the lines typed."""
        objects, capture = self._live, Capture()
        objects.type(typing)
        objects.captures.append(capture)
        try:
            yield capture
        except ProgramFault as fault:
            if not (may_exit and fault.kind == "exit"):
                raise
        finally:
            objects.captures.pop()
            capture.unread = objects.unread
            if objects.run.alive:
                objects.type(())

    @contextmanager
    def raises(self, exception: str | type[BaseException], when: str = "") -> Iterator[None]:
        """Fail unless the calls inside throw this exception, or its kin in the student's language."""
        names = self._object_language.exception_names(exception if isinstance(exception, str) else exception.__name__)
        expected = f"We expected {names[0]}{f' {when}' if when else ''}"
        try:
            yield
        except Thrown as thrown:
            if not set(names) & set(thrown.types):
                # The usual advice is for an exception that nobody meant to throw.
                findings = [replace(finding, advice="") for finding in thrown.findings]
                raise Failure(f"{expected}, but got {thrown.types[0]}.", findings) from None
        else:
            raise Failure(f"{expected}, but nothing was thrown.")

    def excuse(self, work: Callable[..., T], *arguments: object) -> T | Failure:
        """Do something that another check judges: its failure is returned, not raised, unless it ended the run."""
        objects = self._live
        since = objects.logged
        try:
            return work(*arguments)
        except AssertionError as error:
            if not objects.run.alive:
                raise
            if isinstance(error, ProgramFault):
                objects.pass_over(error, since)
            return error if isinstance(error, Failure) else Failure(str(error))

    def wait_until(self, done: Callable[[], object], tries: int = MOST_LINGERS) -> bool:
        """Give the program's other threads, if it has any, time to get there."""
        for _ in range(tries):
            if done() or not self._live.linger():
                break
        return bool(done())

    @property
    def elapsed_ms(self) -> int:
        """The virtual clock of the run that holds the objects."""
        return self._objects.run.millis if self._objects else 0

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Leave the calls inside out of the transcript, unless one of them goes wrong."""
        objects = self._live
        before, objects.quiet = objects.quiet, True
        try:
            yield
        finally:
            objects.quiet = before

    def remark(self, text: str) -> None:
        """Add a line of the check's own to the transcript of calls."""
        self._live.remark(text)

    def label(self, subject: Remote, name: str) -> None:
        """Call an object `name` in messages and in the whole transcript, instead of `player1` or `card37`."""
        subject._label = name
