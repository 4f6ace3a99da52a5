"""A student's program, as a check sees it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar, overload

from msgspec.structs import replace

from grader.api.built_submission import BuiltSubmission
from grader.api.cases import Cases, Plan
from grader.api.code_for_checks import code_for_checks
from grader.api.console import Console
from grader.api.objects.conversation import Capture
from grader.api.objects.expectations import Expectations, with_cause
from grader.api.objects.object_run import ObjectRun
from grader.api.reference.recorded_cases import Reference
from grader.api.reference.reference_calls import expect_function, expect_object
from grader.api.reference.reference_output import OutputComparison, expect_as_recorded, observed_printing
from grader.api.remote import Remote
from grader.api.run_inputs import Files, contents, text_of, typed_lines, words
from grader.api.scorecard import Scene, Scorecard
from grader.api.some import Some, is_drawn
from grader.compare.scalars import Tolerance
from grader.compare.text_assertions import expect_text
from grader.compare.value_display import show
from grader.errors import GraderFault
from grader.languages.capabilities import ObjectCalls, require, spelling
from grader.running import fault_messages
from grader.running.chance import Chance, Outcome, derive, sweep
from grader.running.failures import Failure, ProgramFault, Thrown
from grader.running.run import Launch
from grader.source.code import Code
from grader.source.outline import Class, Field, Method

T = TypeVar("T")
MOST_LINGERS = 4000


class _Failed(NamedTuple):
    """What `once` remembers of work that failed."""

    error: AssertionError
    scene: Scene | None


class Program(Expectations):
    """A student's built program, which a check runs, calls and reads. Each check gets one of its own."""

    def __init__(self, built: BuiltSubmission, cases: Cases, scorecard: Scorecard) -> None:
        self.language = built.session.language.name
        self._built = built
        self._cases = cases
        self._scorecard = scorecard
        self._objects: ObjectRun | None = None
        self._reference = Reference(built, lambda: self._cases, self._start)

    @cached_property
    def code(self) -> Code:
        """The student's source, for questions about its design."""
        return code_for_checks(self._built)

    @property
    def _object_language(self) -> ObjectCalls:
        return require(self._built.session.language, ObjectCalls)

    @property
    def _tolerance(self) -> Tolerance:
        return self._built.tolerance

    def _as_failure(self, error: Exception) -> AssertionError | None:
        return self._scorecard.as_failure(error)

    # Cases

    @overload
    def each(self, items: Some) -> Iterator[Any]: ...

    @overload
    def each(self, items: Iterable[T]) -> Iterator[T]: ...

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        """Loop over cases. To shrink a failure the grader skips rounds, so no round may count on another's.

        Given a description from `some`, or a tuple that holds one, it loops over the cases recorded for that.
        """
        if isinstance(items, Some | tuple) and is_drawn(items):
            return (case for [case] in self._reference.cases({"each": True}, [items]))
        return self._cases.each(items)

    def pick(self, options: Sequence[T]) -> T:
        """One of the options, chosen by the seed. A failure shrinks towards the first."""
        return self._cases.pick(options)

    def chance(self) -> Chance:
        """A new chance on each call."""
        return self._cases.chance()

    def outcomes(
        self, observe: Callable[["Program", Chance], Outcome], expected: Collection[Outcome]
    ) -> dict[Outcome, Chance]:
        """Every outcome that chance can give, each with a chance that gives it. It stops at an unexpected one."""
        seed = self._built.seed
        return dict(
            self._once((observe, tuple(expected)), lambda: sweep(seed, lambda one: observe(self, one), expected))
        )

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """Do `work(program, *arguments)` once for all checks. Return plain values: objects end with their run."""
        return self._once((work, *arguments), lambda: work(self, *arguments))

    def fault_in(self, work: Callable[..., object], *arguments: Hashable) -> AssertionError | None:
        """The first failure of another check, or of `work(program, *arguments)`. It costs this check nothing."""

        def first_failure() -> AssertionError | None:
            scorecard, cases = Scorecard(), Cases(self._built.seed, work.__name__.replace("_", "-"), Plan())
            try:
                work(Program(self._built, cases, scorecard), *arguments)
            except Exception as error:
                scorecard.fail(error, cases.position, 0)
            return scorecard.failures[0].error if scorecard.failures else None

        return self._once(("fault in", work, *arguments), first_failure)

    def _once(self, key: object, work: Callable[[], T]) -> T:
        if key not in self._built.remembered:
            # Whichever check comes first, the work makes the same choices and leaves no trace on that check.
            session = self._built.session
            saved = self._cases, self._scorecard.scene, session.cpu_used
            self._cases, session.cpu_used = Cases(self._built.seed, "", Plan()), 0
            try:
                self._built.remembered[key] = work()
                self._scorecard.show(saved[1])
            except AssertionError as error:
                self._built.remembered[key] = _Failed(error, self._scorecard.scene)
            finally:
                self._cases, session.cpu_used = saved[0], saved[2]
        if isinstance(failed := self._built.remembered[key], _Failed):
            self._scorecard.show(failed.scene)
            raise failed.error
        self._scorecard.results.note()
        found: T = self._built.remembered[key]
        return found

    # Consoles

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
        launch = Launch(self._main(main), chance or usual, words(args, "args"), tuple(self._files(files).items()))
        self._scorecard.show(None)
        console = Console(self._built.dialogues, launch, lenient=lenient, ahead=ahead)
        self._scorecard.show(console)
        self._scorecard.results.note()
        if stdin is not None:
            console._pour(text_of(stdin, files, self._built.data))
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

    def _files(self, files: Files | None) -> dict[str, bytes]:
        given = contents(files, self._built.data)
        self._built.files_used.update(given)
        if self._built.suite:
            self._built.suite.offer_for_drawing(given)
        return given

    def _main(self, name: str | None) -> str:
        if main := name or self._built.main:
            return main
        raise GraderFault('The check runs the program, but assignment.toml has no `main = "..."`.')

    # As the reference does

    def prints_as_reference(
        self,
        *inputs: object,
        main: str | None = None,
        args: Iterable[object] = (),
        files: Files | None = None,
        stdin: str | None = None,
        writes: Iterable[str] = (),
        errors: bool = False,
        exit_code: bool = False,
        part_marks: bool = False,
    ) -> Any:
        """Fail unless it prints what the reference printed, turn by turn, and writes the files named as that did.

        Gives the `Console` of the last case that was played.
        """
        main, writes, console = self._main(main), words(writes, "writes"), None
        given = [list(inputs), args if isinstance(args, str | Some) else list(args), files]
        for lines, arguments, held in self._reference.cases({"main": main}, given):
            typed = typed_lines(lines, drawn=is_drawn(given))
            text = None if stdin is None else text_of(stdin, held, self._built.data)
            case = OutputComparison(
                main, typed, words(arguments, "args"), self._files(held), text, writes, errors, exit_code
            )
            start = partial(self.run, main=main, args=case.args, files=held, stdin=stdin, ahead=typed)
            expected = self._reference.recall(case.inputs, partial(observed_printing, case, start), shared=part_marks)
            console = expect_as_recorded(case, expected, start, self._built.strictness, part_marks=part_marks)
        return console

    def returns_as_reference(
        self,
        owner: str,
        function: str,
        *arguments: object,
        files: Files | None = None,
        argument_changes: str | None = None,
        **keywords: object,
    ) -> Any:
        """Start afresh, call a static function, and fail unless it returns and changes what the reference's did.

        Where that does both, `argument_changes` says whether the change is "required" or "ignored".
        """
        return expect_function(
            self._reference, owner, function, arguments, keywords, self._files(files), argument_changes
        )

    def acts_as_reference(
        self,
        name: str,
        /,
        *calls: object,
        new: Iterable[object] = (),
        after_each: Iterable[object] = (),
        argument_changes: str | None = None,
    ) -> None:
        """Make an object of the arguments `new`, and fail unless it answers each call as the reference's did."""
        self._declared(name)
        expect_object(self._reference, name, list(new), calls, list(after_each), argument_changes)

    # Objects

    def restart(self, chance: Chance | None = None, *, files: Files | None = None) -> None:
        """Start afresh: earlier objects and static state are gone."""
        show, results = self._scorecard.show, self._scorecard.results
        self._objects = ObjectRun(self._built, chance or self.chance(), self._files(files), show, results)
        self._scorecard.show(self._objects)

    def _start(self, chance: Chance | None, files: Files | None) -> ObjectRun:
        self.restart(chance, files=files)
        return self._live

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
        try:
            return work(*arguments)
        except AssertionError as error:
            if not objects.run.alive:
                raise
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

    # Source

    def field(self, owner: str, name: str) -> Field:
        """A field as the source declares it. If there is none, the check fails with the nearest match named."""
        declared = self._declared(owner)
        return self._member(declared.field(name), declared.fields, owner, "field", name)

    def method(self, owner: str, name: str) -> Method:
        declared = self._declared(owner)
        return self._member(declared.method(name), declared.methods, owner, "method", name)

    def _declared(self, name: str) -> Class:
        session = self._built.session
        session.locate(name, session.build.names)
        if found := self.code.find_class(name) or self._built.supplied.find_class(name):
            return found
        classes = [declared.name for outline in self.code.outlines for declared in outline.classes]
        raise fault_messages.missing("Your work", "class", name, name, classes)

    def _member(self, found: T | None, others: Iterable[Field | Method], owner: str, noun: str, name: str) -> T:
        if found is None:
            raise fault_messages.missing(owner, noun, self.spell(name), name, [other.name for other in others])
        return found

    # Feedback

    @contextmanager
    def part(self, points: float, cause: str = "") -> Iterator[None]:
        """Earn these of the check's points if nothing inside fails. The check goes on either way.

        `cause` is for a failure inside that names none. A crash keeps its own.
        """
        self._reference.new_part()
        try:
            yield
        except Exception as error:
            self._scorecard.fail(with_cause(error, cause), self._cases.position, points)
        else:
            self._scorecard.earn(points)
        self._reference.new_part()
        self._scorecard.show(None)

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

    def spell(self, member: str) -> str:
        """A member's or an exception's name as this student writes it: `playTurn` or `play_turn`."""
        return spelling(self._built.session.language, member)

    def show(self, value: object) -> str:
        """A value as this student would write it."""
        return show(value, self._object_language)
