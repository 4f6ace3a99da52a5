"""Holds a function, or an object's methods, to what the reference's returned, changed, printed and threw."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from grader.api.objects.conversation import Capture
from grader.api.objects.object_run import ObjectRun
from grader.api.objects.wire_values import snapshot
from grader.api.reference.recorded_cases import Reference
from grader.api.remote import Remote, Untransferable
from grader.api.some import is_drawn
from grader.compare.codec import loaded, stored
from grader.compare.collections import kind_of
from grader.compare.contrast import Contrast, contrast
from grader.compare.function_display import show_function
from grader.compare.recordings import digest
from grader.compare.text_assertions import expect_text
from grader.compare.value_display import show_call
from grader.compare.values import AnyObject, mismatch, scale_of
from grader.errors import GraderFault
from grader.running.chance import Chance
from grader.running.failures import Failure, Thrown

Answer = dict[str, Any]
"""Of one call: what it `returns` or `throws`, and perhaps what it `changes` and `prints`, and `within` how much.

Where it returns an object of the class under test, `then` holds that object's answers to the calls of `after_each`.
"""
Probes = Mapping[str, Sequence[object]]
"""For a class, the calls that show the state of one of its objects."""


@dataclass(frozen=True)
class ReferenceSummary:
    """What the reference's function or method does over all the cases of a check."""

    changes: frozenset[str] = frozenset()
    returns: bool = True
    scale: float = 1


@dataclass(frozen=True)
class Call:
    name: str
    """Of the function or method, as the student writes it."""
    usage: Callable[[], str]
    make: Callable[..., Any]
    """Takes the places of the arguments to watch."""
    arguments: Sequence[object] = ()

    @property
    def changeable(self) -> list[int]:
        return [
            index
            for index, one in enumerate(self.arguments)
            if isinstance(one, list | dict | set | deque) and kind_of(one) != "tuple"
        ]


class _ChangeRule:
    """This holds the author's word on whether a function that returns a value must also change its arguments."""

    def __init__(self, argument_changes: str | None) -> None:
        if argument_changes not in (None, "required", "ignored"):
            raise GraderFault(f'`argument_changes` is "required" or "ignored", not {argument_changes!r}.')
        self._stated = argument_changes
        self._returning: set[str] = set()
        self._changing: dict[str, str] = {}

    def observe(self, call: Call, *, returns: bool, changes: bool) -> None:
        """Stops a recording at a function of the model answer that does both, unless the author has said which."""
        if returns:
            self._returning.add(call.name)
        if changes:
            self._changing.setdefault(call.name, call.usage())
        if not self._stated and call.name in self._returning and call.name in self._changing:
            raise GraderFault(
                f"{call.name} returns a value, and also changes its argument, as in {self._changing[call.name]}. "
                'If students must make the same change, add `argument_changes="required"` to this call. '
                'If only the result counts, add `argument_changes="ignored"`.'
            )

    def applied(self, summary: ReferenceSummary) -> ReferenceSummary:
        """The changes are all that there is to a function that returns nothing, so there they always count."""
        is_ignored = self._stated == "ignored" and summary.returns
        return dataclasses.replace(summary, changes=frozenset()) if is_ignored else summary


def expect_function(
    reference: Reference,
    owner: str,
    function: str,
    arguments: Sequence[object],
    keywords: Mapping[str, object],
    files: Mapping[str, bytes],
    argument_changes: str | None,
) -> Any:
    """Gives what the student's returned, in the last case that was played."""
    subject, actual = {"call": f"{owner}.{function}"}, None
    rule = _ChangeRule(argument_changes)

    def started(given: Sequence[object], named: Mapping[str, object], chance: Chance | None) -> tuple[ObjectRun, Call]:
        objects = reference.start(chance, files)
        return objects, _method(objects, objects.find_class(owner), function, given, named)

    for given, named in reference.cases(subject, [list(arguments), dict(keywords)]):
        start = partial(started, given, named)
        case = subject | {"arguments": stored(list(given)), "files": {name: digest(one) for name, one in files.items()}}
        case |= {"keywords": stored(dict(named))} if named else {}
        expected = reference.recall(case, partial(_observed_function, start, rule))
        summary = rule.applied(reference.summary("call", subject["call"], _summary))
        # In a function that works in place, a result is neither asked for nor a fault.
        actual = _expect(*start(None), expected, summary, ignores_result=bool(summary.changes))
    return actual


def expect_object(
    reference: Reference,
    name: str,
    new: list[object],
    calls: Sequence[object],
    after_each: Sequence[object],
    argument_changes: str | None,
) -> None:
    template, rule = [new, list(calls)], _ChangeRule(argument_changes)
    for arguments, asked in reference.cases({"class": name}, template):
        steps = [step for call in asked for step in (call, *after_each)] or list(after_each)
        case = {
            "class": name,
            "new": stored(list(arguments)),
            "calls": stored(list(asked)),
            "after each": stored(list(after_each)),
        }
        play = partial(_calls, reference, name, arguments, steps)
        names = [_step_name(step) for step in steps]
        observe = partial(_observed_object, play, names, rule, {name: after_each}, may_skip=is_drawn(template))
        answers = reference.recall(case, observe)["answers"]
        every = reference.summary("class", name, _method_summaries)
        for (objects, call), answer in zip(
            play(None, [bool(answer) for answer in answers]), filter(None, answers), strict=False
        ):
            summary = rule.applied(every.get(answer["of"], ReferenceSummary()))
            result = _expect(objects, call, answer, summary, ignores_result=is_drawn(template))
            for step, later in zip(after_each, answer.get("then", ()), strict=False):
                summary = rule.applied(every.get(_step_name(step), ReferenceSummary()))
                _expect(objects, _step(objects, result, step), later, summary, ignores_result=is_drawn(template))


def _calls(
    reference: Reference,
    name: str,
    arguments: Sequence[object],
    steps: Sequence[Any],
    chance: Chance | None,
    kept: Sequence[bool],
) -> Iterator[tuple[ObjectRun, Call]]:
    """The constructor's, and then each step's that is kept. Each is to be made before the next is asked for."""
    objects, made = reference.start(chance, None), []
    usage = partial(show_call, name, arguments, {}, objects.language)
    yield (
        objects,
        Call(f"The {name} constructor", usage, lambda _: made.append(objects.new(name, tuple(arguments), {}))),
    )
    for step, keep in zip(steps, kept[1:], strict=False):
        if keep and made:
            yield objects, _step(objects, made[0], step)


def _step(objects: ObjectRun, subject: Remote, step: Any) -> Call:
    if callable(step):
        noun = {list: "Going through {}", str: "The text of {}"}.get(
            step, f"{show_function(step).replace('{', '{{').replace('}', '}}')} of {{}}"
        )
        return Call(noun.format(f"a {subject._type}"), lambda: noun.format(repr(subject)), lambda _: step(subject))
    method, *arguments = [step] if isinstance(step, str) else step
    return _method(objects, subject, method, arguments, {})


def _step_name(step: Any) -> str:
    if callable(step) or isinstance(step, str):
        return show_function(step) if callable(step) else step
    if isinstance(step, list | tuple) and step and isinstance(step[0], str):
        return step[0]
    raise GraderFault(f'A call is a name such as "pop", a tuple such as ("push", 5) or a function, not {step!r}.')


def _method(
    objects: ObjectRun, subject: Remote, name: str, arguments: Sequence[object], keywords: Mapping[str, object]
) -> Call:
    spelt = objects.member_name(name)
    usage = partial(show_call, spelt, arguments, keywords, objects.language)
    make = partial(objects.call, subject, name, tuple(arguments), keywords)
    return Call(spelt, usage, make, [*arguments, *keywords.values()])


# Recording


def _observed(objects: ObjectRun, call: Call, rule: _ChangeRule, probes: Probes | None) -> Answer:
    """With no `probes`, an object of the program's own cannot be recorded."""
    keep = partial(stored, objects=probes is not None)
    try:
        with _captured(objects) as heard:
            result = call.make(call.changeable)
            after = {index: snapshot(objects.argument(index)) for index in call.changeable}
            before = dict(objects.before)
            result = snapshot(result)
    except Thrown as thrown:
        if thrown.findings and objects.language.throws(thrown.findings[0].source):
            return {"throws": thrown.types[0]}
        raise
    if isinstance(result, Untransferable):
        raise GraderFault(f"{call.usage()} returns {result}.")
    changes = {str(index): keep(now) for index, now in after.items() if mismatch(before[index], now)}
    rule.observe(call, returns=result is not None, changes=bool(changes))
    steps = probes.get(result._type, ()) if probes and isinstance(result, Remote) else ()
    then = [_observed(objects, _step(objects, result, step), rule, {}) for step in steps]
    more = {"changes": changes, "prints": heard.output if result is None else "", "then": then}
    return {"returns": keep(result)} | {name: value for name, value in more.items() if value}


def _observed_function(start: Callable[[Chance], tuple[ObjectRun, Call]], rule: _ChangeRule, chance: Chance) -> Answer:
    return _observed(*start(chance), rule, None)


def _observed_object(
    play: Callable[..., Iterator[tuple[ObjectRun, Call]]],
    names: Sequence[str],
    rule: _ChangeRule,
    probes: Probes,
    chance: Chance,
    *,
    may_skip: bool,
) -> Answer:
    """A drawn call on which the reference crashes, with no `raise` of its own, is outside the task, and is left out."""
    kept = [True] * (len(names) + 1)
    while True:
        answers: list[Answer | None] = [None] * len(kept)
        places = (place for place, keep in enumerate(kept) if keep)
        try:
            for (objects, call), place in zip(play(chance, kept), places, strict=False):
                answers[place] = {"of": ["", *names][place], **_observed(objects, call, rule, probes)}
            return {"answers": answers}
        except Thrown as thrown:
            if not may_skip or not place or thrown.is_missing:
                raise
            kept[place] = False


def _summary(answers: Sequence[Answer]) -> ReferenceSummary:
    results = [answer.get("returns") for answer in answers]
    changes = [answer.get("changes", {}) for answer in answers]
    changed = frozenset(index for one in changes for index in one)
    return ReferenceSummary(changed, any(result is not None for result in results), scale_of([results, changes]))


def _method_summaries(cases: Sequence[Answer]) -> dict[str, ReferenceSummary]:
    answers = [answer for case in cases for answer in case["answers"] if answer]
    return {name: _summary([one for one in answers if one["of"] == name]) for name in {one["of"] for one in answers}}


# Grading


def _expect(
    objects: ObjectRun, call: Call, expected: Answer, summary: ReferenceSummary, *, ignores_result: bool
) -> Any:
    """With `ignores_result`, nothing is asked of the result of what never has one in the reference."""
    if "throws" in expected:
        return _expect_throw(objects, call, expected["throws"])
    tolerance = dataclasses.replace(objects.tolerance, scale=summary.scale, absolute=expected.get("within", 0))
    changed = [index for index in call.changeable if str(index) in summary.changes]
    with _captured(objects) as heard:
        result = call.make([index for index in changed if str(index) not in expected.get("changes", {})])
        after, before = {index: snapshot(objects.argument(index)) for index in changed}, dict(objects.before)
        wanted = loaded(expected["returns"])
        # The student's class may be iterable where the reference's is not.
        actual = result if isinstance(wanted, AnyObject) and isinstance(result, Remote) else snapshot(result)
    if (summary.returns or not ignores_result) and (found := mismatch(wanted, actual, tolerance)):
        raise _wrong_result(call, contrast(wanted, actual, found, objects.language, tolerance), actual, heard.output)
    for index, now in after.items():
        wanted = loaded(expected["changes"][str(index)]) if str(index) in expected.get("changes", {}) else before[index]
        if found := mismatch(wanted, now, tolerance):
            said = contrast(wanted, now, found, objects.language, tolerance)
            which = "its argument" if len(call.arguments) == 1 else f"argument number {index + 1}"
            message = f"{call.usage()} should leave {which} as {said.expected}, but it left it as {said.actual}."
            if not summary.returns and not mismatch(wanted, actual, tolerance):
                message += " Change the one that you are given, instead of returning a new one."
            raise Failure(message + said.detail, cause=f"{call.name} does not leave {which} as it should.")
    if "prints" in expected:
        try:
            expect_text(heard.output, expected["prints"], tolerance.strictness, f"What {call.usage()} prints")
        except Failure as failure:
            failure.expected = None
            raise
    return result


def _wrong_result(call: Call, said: Contrast, actual: object, printed: str) -> Failure:
    is_method = call.name.isidentifier()
    should, did = ("return", "returned") if is_method else ("give", "gave")
    message = f"{call.usage()} should {should} {said.expected}, but it {did} {said.actual}.{said.detail}"
    if actual is None and printed.strip():
        message += " It printed something, but printing a value does not return it."
        return Failure(message, cause=f"{call.name} prints instead of returning.")
    return Failure(message, cause=f"{call.name} {said.cause if is_method else 'gives a wrong value'}.")


def _expect_throw(objects: ObjectRun, call: Call, name: str) -> None:
    should, cause = f"{call.usage()} should throw {name}", f"{call.name} does not throw {name} where it should."
    try:
        result = snapshot(call.make(()))
    except Thrown as thrown:
        if thrown.is_missing:
            raise
        if name not in thrown.types:
            # The usual advice is for an exception that nobody meant to throw.
            findings = [replace(finding, advice="") for finding in thrown.findings]
            message = f"{should}, but it threw {thrown.types[0]}."
            raise Thrown(thrown.types, thrown.text, message, findings, cause) from None
    else:
        instead = "nothing was thrown" if result is None else f"it returned {objects.show(result)}"
        raise Failure(f"{should}, but {instead}.", cause=cause)


@contextmanager
def _captured(objects: ObjectRun) -> Iterator[Capture]:
    objects.captures.append(heard := Capture())
    try:
        yield heard
    finally:
        objects.captures.pop()
