"""What a student is told about a test that did not pass."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent, indent

from grader.compare.scalars import Tolerance
from grader.compare.tables import Table, table_difference
from grader.compare.text import difference, lines
from grader.languages.capabilities import outlines_of
from grader.languages.registry import suite_support
from grader.languages.suites import UNBUILT
from grader.phrasing import listed
from grader.result import Finding, Step
from grader.running import fault_messages
from grader.running.events import ExceptionReport
from grader.running.failures import Failure, ProgramFault
from grader.source.outline import Method, Outline
from grader.suites.events import End, Forgery
from grader.suites.failure_context import SuiteScene
from grader.suites.listing import Listed
from grader.suites.session import WHO, Outcome, Stopped, SuiteSession, place_of

MOST_TEST_LINES = 25
MOST_OUTPUT_LINES = 20
MOST_STEPS = 130
LONGEST_VALUE = 400
FORGERIES: dict[Forgery, str] = {
    "equals_everything": "A result of this work is equal to everything, so comparing it shows nothing.",
    "altered_framework": "This work alters the test framework or the tests, so a pass shows nothing.",
    "passed_a_planted_test": "With this work, a test that cannot pass was reported as passed, so a pass shows nothing.",
    "changed_files": "This work changes files that belong to the tests, so a pass shows nothing.",
}


def explain(
    outcome: Outcome | None, test: Listed, session: SuiteSession, tests: Sequence[Outline]
) -> tuple[Failure, SuiteScene]:
    """`tests` are the outlines of the files of tests. The outcome may be that of something that `test` belongs to."""
    failure, scene = _explain_outcome(outcome, test.file, session, tests)
    if outcome and (at := place_of(outcome)).key != test.key:
        failure.share = 0
        if not at.group:
            case = "" if getattr(at, "mask", "") else f", {at.name.rpartition('::')[2][:200]},"
            _open_with(failure, f"With your code this test has one more case{case} and that one fails.")
        elif test.key in session.lost_afterwards:
            _open_with(failure, "This test passed, but a check that follows it and the tests beside it failed.")
    return failure, scene


def forged(forgery: Forgery, test: Listed, changed: Sequence[str]) -> tuple[Failure, SuiteScene]:
    message = f"This test earns no points. {FORGERIES[forgery]}"
    message += f" Leave {listed([path[:200] for path in changed])} unchanged." if changed else ""
    return Failure(message, cause=FORGERIES[forgery]), _scene_without_source(test.file)


def _open_with(failure: Failure, sentence: str) -> None:
    failure.message = f"{sentence}\n{failure.message}"
    failure.args = (failure.message,)


def _scene_without_source(file: str) -> SuiteScene:
    return SuiteScene((Step("remark", f"a test in {file}"),), 1)


def _explain_outcome(
    outcome: Outcome | None, file: str, session: SuiteSession, tests: Sequence[Outline]
) -> tuple[Failure, SuiteScene]:
    bare = _scene_without_source(file)
    if isinstance(outcome, Stopped):
        return outcome.fault, bare
    if outcome is None:
        if errors := [error for error in session.built.unbuilt if error.path == file] or session.built.unbuilt:
            return _compile_failure(errors[0]), bare
        message = "This test was not found with your code in place, though it is with the model answer."
        return Failure(f"{message} Its cases may come from something that your code provides."), bare
    if outcome.mask:
        return Failure(outcome.mask[:3000], share=outcome.share or 0), bare
    if outcome.steps is not None:
        told = [_describe_difference(*outcome.compared, texts=outcome.texts)] if outcome.compared else []
        steps = [Step(kind, _without_varying_parts(text, session)) for kind, text in outcome.steps[:MOST_STEPS]]
        message = _without_varying_parts("\n".join([*told, outcome.reason[:3000]]).strip(), session)
        return Failure(message), SuiteScene(tuple(steps), len(steps)) if steps else bare
    printed = [
        Step("output", line[:200])
        for line in lines(_without_varying_parts(outcome.output, session))[:MOST_OUTPUT_LINES]
    ]
    printed[:0] = [Step("remark", "it printed")] * bool(printed)
    if outcome.status == "passed":
        failure = Failure("The test gave only part of its points.", share=outcome.share or 0)
        return failure, SuiteScene((*bare.shown, *printed), len(printed) + 1)
    if outcome.status == "skipped" or not outcome.exception:
        reason = f" ({_without_varying_parts(outcome.reason, session).rstrip('.')})" if outcome.reason else ""
        message = f"This test was skipped{reason}. It runs on the model answer, and a skipped test earns no points."
        return Failure(message, cause="A test was skipped."), bare
    marked = re.search(f"{UNBUILT}([0-9]{{1,5}})", outcome.exception.message)
    if marked and (errors := session.built.unbuilt[int(marked[1]) :]):
        return _compile_failure(errors[0]), bare
    source, failed_at = _test_lines(outcome, outcome.exception, session, tests)
    steps = [*source, *printed]
    failure = _failure(outcome, outcome.exception, session, [step.text for step in source if step.kind == "call"])
    failure.share = outcome.share or 0
    if outcome.subtest:
        _open_with(failure, f"The subtest {_without_varying_parts(outcome.subtest, session)[:300]} failed.")
    return failure, SuiteScene(tuple(steps), failed_at) if source else SuiteScene((*bare.shown, *steps), len(steps) + 1)


def _failure(end: End, thrown: ExceptionReport, session: SuiteSession, source: Sequence[str]) -> Failure:
    build, wording = session.built.build, suite_support(session.language.name).WORDING
    called = _last_called_function(source, outlines_of(session.language, build.sources))
    if end.timed_out:
        return ProgramFault(
            "timeout", f"{WHO} took longer than this test allows: {_without_varying_parts(thrown.message, session)}"
        )
    if not end.assertion:
        if any(origin in build.origins for origin, _, _ in thrown.frames):
            return fault_messages.thrown(thrown, WHO, build, session.language)
        said = (
            _without_varying_parts(thrown.message[:500], session).partition(" (")[0]
            if "Import" in thrown.types[0]
            else _without_varying_parts(thrown.message[:500], session)
        )
        message = f"The test could not use your code as it meant to, and stopped with {thrown.types[0][:200]}: {said}"
        advice = "Compare the names, the parameters and what is returned with what the test uses."
        cause = f"The tests cannot use the code: {thrown.types[0][:200]}: {said.partition(chr(10))[0]}"
        return ProgramFault(thrown.types[0][:200], f"{message}\n{advice}", called, cause=cause)
    reason = f"{_without_varying_parts(end.reason, session).strip()}\n" if end.reason.strip() else ""
    told = next(
        filter(
            None,
            (
                pattern.fullmatch(_without_varying_parts(thrown.message[:3000], session))
                for pattern in wording.differences
            ),
        ),
        None,
    )
    if end.tables and (in_a_cell := _cell_difference(*end.tables)):
        message = in_a_cell
    elif end.compared:
        message = reason + _describe_difference(
            *(_without_varying_parts(one, session) for one in end.compared), texts=end.texts
        )
    elif told and told["expected"] != told["actual"]:
        message = f"{told['reason'].strip()}\n".lstrip() + _describe_difference(
            told["expected"], told["actual"], texts=False
        )
    else:
        said = "\n".join(_without_varying_parts(thrown.message, session).strip("\n").split("\n")[:30])
        message = f"The test failed:\n{indent(said, '  ')}" if said else "The test failed on the line that is marked."
    return Failure(message, called)


def _cell_difference(expected: Table, actual: Table, relative: float, absolute: float) -> str | None:
    return table_difference(expected, actual, Tolerance(truth_is_number=True, absolute=absolute, relative=relative))


def _describe_difference(expected: str, actual: str, *, texts: bool) -> str:
    if texts and expected.strip() and actual.strip() and (found := difference(expected, actual)):
        return f"The text is not what the test expects. {found.message_with('actual')}"
    if texts:
        expected, actual = (f'"{text}"'.replace("\n", "\\n") for text in (expected, actual))
    same = next((at for at, pair in enumerate(zip(expected, actual, strict=False)) if pair[0] != pair[1]), 0)
    start = max(0, same - 60) if max(len(expected), len(actual)) > LONGEST_VALUE else 0
    shown = [
        (
            "..." * bool(start) + text[start : start + LONGEST_VALUE] + "..." * (len(text) > start + LONGEST_VALUE)
        ).replace("\n", "\n" + " " * 12)
        for text in (expected, actual)
    ]
    return f"The result is not what the test expects.\n  expected: {shown[0]}\n  actual:   {shown[1]}"


def _compile_failure(error: Finding) -> Failure:
    said = " ".join(error.message.split()[:60])
    return ProgramFault(
        "unbuilt",
        f"This test does not compile with your code.\n  {error.source.strip()}\n{indent(error.message, '  ')}\n"
        "Check the names, the parameters and the return types of what this line uses, and that none of it is private.",
        cause=f"A test does not compile with the code: {said.partition(' location:')[0]}",
    )


def _test_lines(
    end: End, thrown: ExceptionReport, session: SuiteSession, tests: Sequence[Outline]
) -> tuple[list[Step], int]:
    if end.shown:
        steps = [Step("call", line[:200]) for line in end.shown.split("\n")[-MOST_TEST_LINES:]]
        return steps, max((at for at, step in enumerate(steps) if step.text.startswith(">>>")), default=0)
    origins = session.built.test_origins
    places = [(origins[origin], line) for origin, line, _ in thrown.frames if origin in origins]
    if not places:
        return [], 0
    file, line = places[-1]
    rows = file.text.split("\n")
    methods = [method for outline in tests if outline.file.path == file.path for method in methods_of(outline)]
    span = min((method.span for method in methods if line in method.span), key=len, default=range(line, line + 1))
    first, last = max(span.start, line - MOST_TEST_LINES), line
    while first < line and suite_support(session.language.name).WORDING.marker.fullmatch(rows[first - 1]):
        first += 1
    while last + 1 < min(span.stop, line + 8) and _goes_on(rows[line - 1 : last], rows[last]):
        last += 1
    shown = dedent("\n".join(rows[first - 1 : last])).split("\n")
    steps = [Step("remark", f"{file.path}, line {first}"), *(Step("call", row[:200]) for row in shown)]
    return steps, line - first + 1


def _goes_on(statement: Sequence[str], following: str) -> bool:
    text = "".join(statement)
    return text.count("(") > text.count(")") or following.lstrip().startswith(".")


def methods_of(outline: Outline) -> Iterator[Method]:
    yield from outline.functions
    yield from (method for declared in outline.classes for method in declared.methods)


def _last_called_function(source: Sequence[str], outlines: Sequence[Outline]) -> list[Finding]:
    """Where no frame is the student's, point at what of theirs the test called last."""
    own = {method.name: (one.file, method) for one in outlines for method in methods_of(one) if not method.constructor}
    for row in reversed(source):
        for name in re.findall(r"(\w+)\s*\(", row):
            if name in own:
                file, method = own[name]
                return [file.finding(method.line, f"The test calls {name}")]
    return []


def _without_varying_parts(text: str, session: SuiteSession) -> str:
    """The text without what differs from one run to the next."""
    for pattern, shown in suite_support(session.language.name).WORDING.unsteady:
        text = pattern.sub(shown, text)
    return text
