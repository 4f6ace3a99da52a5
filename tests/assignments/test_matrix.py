"""The marks of every reference are the same under any seed, load, transport and toolchain."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.grading.engine import Engine, Options
from grader.kit.references import not_passed, references_of
from grader.sandbox.isolation import choose_isolation
from tests.support import ROOT, grade, write_assignment

pytestmark = pytest.mark.full
slugs = pytest.mark.parametrize("slug", bundled_slugs())
LANGUAGES = ("java", "python")


def wrongly_marked(slug, languages=LANGUAGES, seeds=(0,)):
    assignment, wrong = load_assignment(slug), []
    references = [one for language in languages for one in references_of(assignment, language)]
    with Engine(assignment, Options()) as engine:
        for seed in seeds:
            engine.options = Options(seed, isolation=choose_isolation(required=True))
            for reference in references:
                result = engine.grade(reference.submission)
                if result.status != "graded" or not_passed(result) != reference.fails:
                    wrong.append(f"{reference}, seed {seed}: {result.status}, {sorted(not_passed(result))}")
    return wrong


@slugs
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("first", range(1, 21, 5))
def test_twenty_seeds(slug, language, first):
    assert wrongly_marked(slug, [language], range(first, first + 5)) == []


def test_with_four_busy_loops():
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        assert wrongly_marked("random-guess-game") == []
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@slugs
def test_on_pipes(slug, monkeypatch):
    monkeypatch.setenv("GRADER_TRANSPORT", "pipes")
    assert wrongly_marked(slug) == []


@pytest.fixture
def jdk_25(monkeypatch):
    homes = [os.environ.get("JDK_25"), *Path("/usr/lib/jvm").glob("*25*")]
    assert any(homes), "Install JDK 25, or set JDK_25 to its folder."
    monkeypatch.setenv("JAVA_HOME", str(next(filter(None, homes))))


@slugs
def test_on_jdk_25(slug, jdk_25):
    assert wrongly_marked(slug, ["java"]) == []


def test_the_driver_on_jdk_25(jdk_25):
    tests = ["tests/driver/test_chance.py", "tests/driver/test_console.py", "tests/driver/test_objects.py"]
    subprocess.run([sys.executable, "-m", "pytest", "-q", "-k", "not python", *tests], cwd=ROOT, check=True)


def test_a_compact_source_file_needs_the_release_that_has_them(jdk_25, tmp_path):
    files = {"Main.java": 'void main() { IO.println(IO.readln("? ") + "!"); }'}
    checks = '@check("Echoes", points=1)\ndef echoes(program): program.expect_text(program.output("a"), "? a!")'
    assert grade(write_assignment(tmp_path / "new", checks, 'main = "Main"\njava_release = 25'), files).score == 1
    assert grade(write_assignment(tmp_path / "old", checks), files).status == "build_failed"


@pytest.mark.parametrize("version", ["3.12", "3.13"])
def test_on_later_pythons_installed_from_a_git_url(version, tmp_path):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [os.environ.get(f"PYTHON_{version.replace('.', '_')}"), *pyenv.glob(f"versions/{version}.*/bin/python")]
    python = next(filter(None, found), None) or shutil.which(f"python{version}")
    assert python, f"Install Python {version}, or name it in PYTHON_{version.replace('.', '_')}."
    subprocess.run([python, "-m", "venv", tmp_path], check=True)
    subprocess.run([tmp_path / "bin/pip", "install", "--quiet", f"git+{ROOT.as_uri()}"], check=True)
    solution = ROOT / "reference/random-guess-game/java/solution/RandomGuessGame.java"
    subprocess.run([tmp_path / "bin/grader", "check", "random-guess-game", solution], cwd=tmp_path, check=True)
    for slug in bundled_slugs():
        verify = ["verify", ROOT / "assignments" / slug, "--language", "python", "--seeds", "1", "--jobs", "1"]
        subprocess.run([tmp_path / "bin/grader", *verify], cwd=tmp_path, check=True)
