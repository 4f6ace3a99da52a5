"""What a student is told when a test of their own fails on the model answer.

That test ran beside the model answer, and could have put its source into any text. So none of the run's text is shown:
only lines of the student's own file, chosen by their numbers.
"""

from grader.languages.suites import UNBUILT
from grader.result import Step
from grader.running.failures import Failure, RanAway
from grader.suites.events import End
from grader.suites.failure_context import SuiteScene
from grader.suites.session import Outcome, SuiteSession

_OPENING = "One of your tests fails on a correct solution"


def own_test_failure(outcome: Outcome, session: SuiteSession) -> tuple[Failure, SuiteScene]:
    bare = SuiteScene((Step("remark", "one of your tests"),), 1)
    if not isinstance(outcome, End):
        limit = isinstance(outcome.fault, RanAway)
        return Failure(f"{_OPENING}: it {'runs into a limit' if limit else 'ends the whole program'}."), bare
    thrown, origins = outcome.exception, session.built.test_origins
    for index, error in enumerate(session.built.unbuilt):
        if thrown and thrown.message == f"{UNBUILT}{index}":
            said = f"{error.source.strip()}\n  {error.message}"  # The compiler spoke before any test ran.
            return Failure(f"One of your tests does not compile with a correct solution.\n  {said}"), bare
    how = "what it asserts is not so" if outcome.assertion else "it stops with an exception"
    failure = Failure(f"{_OPENING}: {how}. Compare what it expects with the task.")
    places = [(origins[origin], line) for origin, line, _ in (thrown.frames if thrown else ()) if origin in origins]
    steps: list[Step] = []
    for file, line in reversed(places[:3]):
        for row in file.text.split("\n")[max(line, 1) - 1 : line]:
            steps += [Step("remark", f"{file.path}, line {line}"), Step("call", row.strip()[:200])]
    return failure, SuiteScene(tuple(steps), len(steps) - 1) if steps else bare
