"""Builds source text with the real compiler and sandbox, and gives it to a test as a check would get it."""

from contextlib import contextmanager

from grader.api.case_choices import Cases, Plan
from grader.api.program import Program
from grader.api.scorecard import Scorecard
from grader.grading.engine import Engine, Options
from grader.grading.language_detection import detect
from grader.sandbox.isolation import choose_isolation
from tests.support import submission, write_assignment

NOTHING = '@check("Runs", points=1)\ndef runs(program): program.run()'
SETTINGS = 'main = "Main"\nlanguages = ["c", "cpp"]\n[limits]\ncpu_seconds = 0.3\n'
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "time", "unistd"))


def engine_in(folder, settings=SETTINGS, checks=NOTHING, isolation=None):
    options = Options(isolation=isolation or choose_isolation(required=True), debug=True)
    return Engine(write_assignment(folder, checks, settings), options)


def c_main(body, before=""):

    return {"main.c": f"{HEADERS}{before}int main(int argc, char **argv) {{ {body} }}"}


@contextmanager
def program_of(engine, files):
    with engine.built(detect(engine.assignment, submission(files), None)) as built:
        assert not built.session.build.errors
        yield Program(built, Cases(0, "test", Plan()), Scorecard())


def defects_of(program):
    found = program._built.session.memory_errors()
    return [(one.cause, one.findings[0].source.strip()) for one in found]
