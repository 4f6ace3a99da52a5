"""Textbook programs do under the grader what they do under `java`."""

import os
import subprocess
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest

from grader.api.case_choices import Cases, Plan
from grader.api.program import Program
from grader.api.scorecard import Scorecard
from grader.grading.engine import Engine, Options
from grader.grading.language_detection import detect
from grader.intake.submission import SourceFile, Submission
from grader.languages.java.build.jdk import find_jdk
from grader.running.chance import Chance
from grader.sandbox.isolation import choose_isolation
from tests.differential.harness import graded, output_of_steps, plainly, samples
from tests.languages.java.jdks import use_jdk_25
from tests.support import write_assignment

HERE = Path(__file__).parent
USUAL = [one for name in ("first_year", "second_year") for one in samples(HERE / f"java/{name}.txt", "Main.java")]
NEWEST = samples(HERE / "java/java_25.txt", "Main.java")
QUICK = {
    "menu-with-exit",
    "messages-of-exceptions",
    "prints-a-stack-trace",
    "every-way-to-ask-the-year",
    "csv-in-a-folder",
    "counts-its-own-lines",
    "forgets-to-close",
    "names-of-threads",
    "daemon-that-saves",
    "worker-outlives-a-handled-exception",
    "saves-on-the-way-out",
    "kitchen-timer",
    "crowd-that-naps",
    "standard-descriptors-as-text",
    "standard-descriptors-as-bytes",
    "standard-streams-as-files",
}
CHECKS = '@check("Unused", points=1)\ndef unused(program): program.run()'


class Trial:
    """One JDK, with the samples compiled for `java` and an engine to grade them."""

    def __init__(self, folder, chosen, stack):
        self._jdk, self._classes = find_jdk(), folder / "classes"
        for sample in chosen:
            for name, text in _sources(sample).items():
                (self._classes / sample.name / name).parent.mkdir(parents=True, exist_ok=True)
                (self._classes / sample.name / name).write_text(text, encoding="utf-8")
        compile_each = [self._jdk.tool("java"), "-XX:TieredStopAtLevel=1", HERE / "CompileEach.java", self._classes]
        subprocess.run(compile_each, check=True)
        assignment = write_assignment(folder / "course", CHECKS, f'main = "Main"\njava_release = {self._jdk.feature}')
        self._engine = stack.enter_context(Engine(assignment, Options(isolation=choose_isolation(required=True))))

    def expect_the_same(self, sample, folder):
        """Twice in a quick host, so that anything left over from a run shows, once in a plain one, and then traced."""
        account = [f"-Duser.home={folder}", "-Duser.name=student", "-Duser.country=US", "-Djava.awt.headless=true"]
        class_path = f"{self._classes / sample.name}{os.pathsep}."
        java = [self._jdk.tool("java"), "-XX:+UseSerialGC", *account, "-cp", class_path, "Main"]
        expected = plainly(java, sample, folder)
        with self._engine.built(detect(self._engine.assignment, _submission(sample), None)) as quick:
            assert not quick.session.build.errors
            plain = replace(quick, session=quick.session.plain())
            with closing(plain.session.host):
                for seed, built in enumerate([quick, quick, plain]):
                    program = Program(built, Cases(0, "test", Plan()), Scorecard())
                    assert graded(program, sample, chance=Chance(seed)) == expected
                assert output_of_steps(program, sample) == expected.output


def _sources(sample):
    return {name: text for name, text in sample.files.items() if name.endswith(".java")}


def _submission(sample):
    data = {name: text.encode() for name, text in sample.files.items() if name not in _sources(sample)}
    return Submission("sample", tuple(SourceFile(*source) for source in _sources(sample).items()), data=data)


@pytest.fixture(scope="module")
def trial_of(tmp_path_factory):
    trials = {}

    def trial(chosen):
        key = (find_jdk(), chosen[0].name)
        if key not in trials:
            trials[key] = Trial(tmp_path_factory.mktemp("trial"), chosen, stack)
        return trials[key]

    with ExitStack() as stack:
        yield trial


COMMONEST = [sample for sample in USUAL if sample.name in QUICK]
OTHERS = [sample for sample in USUAL if sample.name not in QUICK]


@pytest.mark.parametrize("sample", COMMONEST, ids=lambda sample: sample.name)
def test_a_common_habit(trial_of, sample, tmp_path):
    trial_of(COMMONEST).expect_the_same(sample, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("sample", OTHERS, ids=lambda sample: sample.name)
def test_a_textbook_program(trial_of, sample, tmp_path):
    trial_of(OTHERS).expect_the_same(sample, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("sample", NEWEST + COMMONEST, ids=lambda sample: sample.name)
def test_on_jdk_25(trial_of, sample, tmp_path, monkeypatch):
    use_jdk_25(monkeypatch)
    trial_of(NEWEST + COMMONEST).expect_the_same(sample, tmp_path)
