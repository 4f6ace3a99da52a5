"""What every kind of check needs of a program: cases, parts, shared work, and the source."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple, Self, TypeVar, overload

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Cases, Plan
from grader.api.code_for_checks import code_for_checks
from grader.api.objects.object_run import ObjectRun
from grader.api.reference.recorded_cases import Reference
from grader.api.run_inputs import Files, contents
from grader.api.scorecard import Judge, Scene, Scorecard
from grader.api.some import Some, is_drawn
from grader.compare.scalars import Tolerance
from grader.compare.value_display import show
from grader.errors import GraderFault
from grader.languages.capabilities import ObjectCalls, require, spelling
from grader.running import fault_messages
from grader.running.chance import RAREST, Chance, Outcome, sweep
from grader.running.failures import Failure
from grader.source.code import Code
from grader.source.interfaces import ancestors
from grader.source.outline import Class, Field, Method

T = TypeVar("T")


class _Failed(NamedTuple):
    """What `once` remembers of work that failed."""

    error: AssertionError
    scene: Scene | None


class ProgramCore:
    """The base of `Program`, which holds the state of one attempt at a check."""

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
        self, observe: Callable[[Self, Chance], Outcome], expected: Collection[Outcome], *, rarest: float = RAREST
    ) -> dict[Outcome, Chance]:
        """Every outcome that chance can give, each with a chance that gives it. It stops at an unexpected one.

        `rarest` is how likely the rarest one is in a right program. It decides how long we look for a missing one.
        """
        if not 1e-5 <= rarest <= 1:
            raise GraderFault(f"`rarest` is a probability from 0.00001 to 1, as in rarest=1 / 36. It is {rarest!r}.")
        seed, session = self._built.seed, self._built.session
        key = (observe, tuple(expected), rarest, seed, self._built.extras)

        def swept() -> dict[Outcome, Chance]:
            if session.is_plain and key in session.sweeps:
                return dict(session.sweeps[key])
            found = sweep(seed, lambda one: observe(self, one), expected, lambda: session.may_use_chance, rarest)
            if session.is_beyond_doubt:
                session.sweeps[key] = found
            return found

        return dict(self._once((observe, tuple(expected), rarest), swept))

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """Do `work(program, *arguments)` once for all checks. Return plain values: objects end with their run."""
        return self._once((work, *arguments), lambda: work(self, *arguments))

    def fault_in(self, work: Callable[..., object], *arguments: Hashable) -> AssertionError | None:
        """The first failure of another check, or of `work(program, *arguments)`. It costs this check nothing."""
        return next(iter(self._faults_of((work, *arguments))), None)

    def _faults_of(self, judge: Judge) -> tuple[AssertionError, ...]:
        work, *arguments = judge

        def failures() -> tuple[AssertionError, ...]:
            scorecard, cases = Scorecard(), Cases(self._built.seed, work.__name__.replace("_", "-"), Plan())
            try:
                work(type(self)(self._built, cases, scorecard), *arguments)
            except Exception as error:
                scorecard.fail(error, cases.position, 0)
            return tuple(failure.error for failure in scorecard.failures)

        return self._once(("faults of", *judge), failures)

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

    # Runs

    def restart(self, chance: Chance | None = None, *, files: Files | None = None) -> None:
        """Start afresh: earlier objects and static state are gone."""
        self._start(chance, files)

    def _start(self, chance: Chance | None, files: Files | None) -> ObjectRun:
        show, results = self._scorecard.show, self._scorecard.results
        self._objects = ObjectRun(self._built, chance or self.chance(), self._files(files), show, results)
        self._scorecard.show(self._objects)
        return self._objects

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

    # Source

    def field(self, owner: str, name: str, type: str | None = None) -> Field:
        """A field as that class or an ancestor declares it. Fails if there is none, or if it has another type."""
        declared = self._declared(owner)
        above, _ = ancestors(declared, self.code.classes)
        found = next(filter(None, (one.field(name) for one in (declared, *above))), None)
        field = self._member(found, declared.fields, owner, "field", name)
        if type and field.type and field.type.rpartition(".")[2] != type:
            message = f"{field.name} should have the type {type}, but it has {field.type}."
            raise Failure(message, cause=f"{field.name} does not have the type {type}.")
        return field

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
    def part(
        self, points: float, cause: str = "", *, rests_on: Iterable[Callable[..., object] | Judge] = ()
    ) -> Iterator[None]:
        """Earn these of the check's points if nothing inside fails. The check goes on either way.

        `cause` is for a failure inside that names none. A crash keeps its own. `rests_on` names checks, or functions
        that other parts call, whose mistakes would show here too. Such a mistake is charged there alone.
        """
        judges = _judges(rests_on)
        self._scorecard.rested_on += judges
        self._reference.new_part()
        try:
            yield
        except Exception as error:
            self._scorecard.fail(_with_cause(error, cause), self._cases.position, points, judges)
        else:
            self._scorecard.earn(points)
        self._reference.new_part()
        self._scorecard.show(None)

    def spell(self, member: str) -> str:
        """A member's or an exception's name as this student writes it: `playTurn` or `play_turn`."""
        return spelling(self._built.session.language, member)

    def show(self, value: object) -> str:
        """A value as this student would write it."""
        return show(value, self._object_language)


def _judges(rests_on: Iterable[Callable[..., object] | Judge]) -> list[Judge]:
    judges = [] if callable(rests_on) else [one if isinstance(one, tuple) else (one,) for one in rests_on]
    if callable(rests_on) or not all(one and isinstance(one[0], FunctionType) for one in judges):
        raise GraderFault(
            "`rests_on` is a list of checks or functions, without quotes. Give a function's arguments in a tuple, "
            "as in rests_on=[deposits, (holds, 250)]."
        )
    return judges


def _with_cause(error: Exception, cause: str) -> Exception:
    """A failed `assert`, or a Failure that names no cause, gets this one."""
    if cause and type(error) is AssertionError:
        return Failure(str(error), cause=cause).with_traceback(error.__traceback__)
    if type(error) is Failure:
        error.cause = error.cause or cause
    return error
