"""The marks of every reference are the same under any seed, load, transport and toolchain."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.authoring.references import references_of
from grader.grading.engine import blank_result
from grader.grading.language_detection import detect
from grader.grading.scoring import Scoring
from tests.bundled.marks import SLOW_TO_GRADE, for_each_reference, kept_marks
from tests.languages.java.jdks import use_jdk_25
from tests.languages.python.releases import python_of
from tests.support import ROOT, grade, write_assignment

pytestmark = pytest.mark.full
SEEDS = range(1, 21)
GRADER = (sys.executable, "-m", "grader")


@for_each_reference()
def test_twenty_seeds(bundled_engine, marks_only, slug, reference):
    """A card game's faulty references share the seeds out, two each, unless EVERY_SEED is set."""
    engine, wrong = bundled_engine(slug), []
    assignment = engine.assignment
    index = references_of(assignment, reference.language).index(reference)
    shares = slug in SLOW_TO_GRADE and reference.kind == "faulty" and not os.environ.get("EVERY_SEED")
    blank, kept = blank_result(assignment, engine.options, reference.submission), kept_marks(assignment, reference)
    # One build and one host serve all its seeds, which is three times as quick.
    with engine.scoring(detect(assignment, reference.submission, None), 0) as first:
        for seed in SEEDS[index % 10 :: 10] if shares else SEEDS:
            result = engine._run_checks(blank, Scoring(replace(first.built, seed=seed), first.checks, first.timer))
            if {check.id: check.points for check in result.checks} != kept:
                wrong.append(f"seed {seed}: {[check.message for check in result.checks if check.message]}")
    assert wrong == []


def expect_kept_marks(folder, slug, languages, *options, grader=GRADER, **environment):
    """Grades all the references as one class."""
    assignment, expected = load_assignment(slug), {}
    for reference in (one for language in languages for one in references_of(assignment, language)):
        student = str(reference).replace("/", "-")
        expected[student] = kept_marks(assignment, reference)
        for file in reference.submission.files:
            (folder / slug / student / file.path).parent.mkdir(parents=True, exist_ok=True)
            (folder / slug / student / file.path).write_text(file.text, encoding="utf-8")
    command = [*grader, "grade", slug, folder / slug, "--out", folder / f"{slug}-results", *options]
    subprocess.run(command, env={**os.environ, **environment}, cwd=folder, check=True)
    results = [json.loads(path.read_bytes()) for path in folder.glob(f"{slug}-results/results/*.json")]
    assert {one["student"]: {check["id"]: check["points"] for check in one["checks"]} for one in results} == expected


@pytest.mark.long
def test_with_four_busy_loops(tmp_path):
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        expect_kept_marks(tmp_path, "random-guess-game", ["java", "python"], "--jobs", "6", "--seed", "21")
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@pytest.fixture
def jdk_25(monkeypatch):
    use_jdk_25(monkeypatch)


@pytest.mark.long
@pytest.mark.parametrize("slug", bundled_slugs())
def test_on_jdk_25_and_pipes(slug, jdk_25, tmp_path):
    expect_kept_marks(tmp_path, slug, ["java"], "--jobs", "1", GRADER_TRANSPORT="pipes")


def test_the_driver_on_jdk_25(jdk_25):
    tests = [f"tests/api/{name}.py" for name in ("test_chance", "test_console", "objects/test_objects", "test_scanner")]
    subprocess.run([sys.executable, "-m", "pytest", "-q", "-k", "not python", *tests], cwd=ROOT, check=True)


def test_a_compact_source_file_needs_the_release_that_has_them(jdk_25, tmp_path):
    files = {"Main.java": 'void main() { IO.println(IO.readln("? ") + "!"); }'}
    checks = '@check("Echoes", points=1)\ndef echoes(program): program.expect_text(program.output("a"), "? a!")'
    assert grade(write_assignment(tmp_path / "new", checks, 'main = "Main"\njava_release = 25'), files).score == 1
    assert grade(write_assignment(tmp_path / "old", checks), files).status == "build_failed"


@pytest.mark.long
@pytest.mark.parametrize(("version", "transport"), [("3.12", "pipes"), ("3.13", "pty")])
def test_on_later_pythons_installed_from_a_git_url(version, transport, tmp_path):
    subprocess.run([python_of(version), "-m", "venv", tmp_path], check=True)
    subprocess.run([tmp_path / "bin/pip", "install", "--quiet", f"git+{ROOT.as_uri()}"], check=True)
    grader, solution = tmp_path / "bin/grader", ROOT / "reference/random-guess-game/java/solution/RandomGuessGame.java"
    subprocess.run([grader, "check", "random-guess-game", solution], cwd=tmp_path, check=True)
    for slug in bundled_slugs():
        expect_kept_marks(tmp_path, slug, ["python"], "--jobs", "1", grader=[grader], GRADER_TRANSPORT=transport)
