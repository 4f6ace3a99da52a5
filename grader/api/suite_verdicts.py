"""The checks that a course's own tests become. An author never calls these: assignment.toml names the suite."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from grader.api.program import Program
from grader.compare.text import lines
from grader.errors import GraderFault
from grader.intake.submission import SourceFile
from grader.running.failures import Failure
from grader.suites.input_output_files import Pair
from grader.suites.listing import Listed
from grader.suites.submission_tests import SuiteWork, Verdict


def passes(test: Listed, program: Program) -> None:
    with _suite_of(program) as suite:
        _deliver(suite.verdict(test), program)


def accepts(model: Sequence[SourceFile], program: Program) -> None:
    verdicts = _own_tests_on(model, program)
    if not verdicts:
        raise Failure("We found no test to run in your work. Check how your tests are named and marked.")
    _deliver(next(filter(None, verdicts), None), program)


def catches(faulty: Sequence[SourceFile], program: Program) -> None:
    verdicts = _own_tests_on(faulty, program)
    if not any(verdicts):
        raise Failure(
            "All your tests pass on this faulty solution. Add one that a correct solution passes, and this one fails.",
            cause="No test catches this fault.",
        )


def prints(pair: Pair, files: Mapping[str, bytes], program: Program) -> None:
    """As with `program < input`: it need not read all of it, and then meets its end."""
    typed = lines(pair.typed)
    console = program.run(args=pair.arguments, files=files, ahead=typed)
    for line in typed:
        if not console.waiting:
            break
        console.send(line)
    if console.waiting:
        console.close_input()
    console.expect_end()
    program.expect_text(console.output, pair.printed)


def _own_tests_on(solution: Sequence[SourceFile], program: Program) -> list[Verdict]:
    with _suite_of(program) as suite:
        try:
            return suite.own_tests_on(solution)
        except GraderFault as fault:  # Its words may come from a process that holds the solution.
            raise GraderFault("The test framework could not run the student's tests. --debug shows why.") from fault


@contextmanager
def _suite_of(program: Program) -> Iterator[SuiteWork]:
    """The time that the suite takes is not the check's own."""
    built = program._built
    assert built.suite
    built.session.listening = True
    try:
        yield built.suite
    finally:
        built.session.listening = False


def _deliver(verdict: Verdict, program: Program) -> None:
    if verdict:
        program._scorecard.show(verdict[1])
        raise verdict[0]
