import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pexpect
import pytest

from tests.support import ROOT, run_grader, write_assignment

GAME = "random-guess-game"
SOLUTIONS = ROOT / "reference" / GAME
PYTHON = (SOLUTIONS / "python/solution/random_guess_game.py").read_text()
SWAPPED = PYTHON.replace("High", "\0").replace("Low", "High").replace("\0", "Low")


@pytest.fixture
def work(tmp_path):
    (tmp_path / "my work").mkdir()
    (tmp_path / "my work/random_guess_game.py").write_text(SWAPPED)
    return tmp_path / "my work"


def test_json_is_the_result_alone_and_the_same_every_time(work):
    first, second = (run_grader("check", GAME, work, "--json", "--seed", 3) for _ in range(2))
    result = json.loads(first.stdout)
    assert (first.returncode, first.stderr, first.stdout) == (1, "", second.stdout)
    expected = {"format": 1, "assignment": GAME, "student": "my work", "language": "python", "seed": 3, "score": 87}
    assert expected.items() <= result.items()
    assert result["isolation"] != "none"


def test_only_and_the_other_formats(work, tmp_path):
    page, junit = tmp_path / "out/page.html", tmp_path / "out/junit.xml"
    done = run_grader("check", GAME, work, "--only", "hint-text", "--html", page, "--junit", junit)
    assert (done.returncode, "10 / 10" in done.stdout, "\x1b" in done.stdout) == (0, True, False)
    assert "The hints are worded exactly" in page.read_text() and "<testcase" in junit.read_text()


def test_a_failure_prints_a_command_that_replays_it(work):
    feedback = run_grader("check", GAME, work).stdout
    words = shlex.split(feedback.partition("Run this case again: grader ")[2].splitlines()[0])
    again = run_grader(*words)
    assert (again.returncode, "> 6" in again.stdout, "The secret was 5" in again.stdout) == (1, True, True)
    played = run_grader(*words, "--interactive", typing="9\n5\n")
    assert played.stdout.count("Type in") == 2 and played.stdout.endswith("Game Over!\n")
    (work / "random_guess_game.py").write_text(PYTHON)
    mended = run_grader(*words)
    assert (mended.returncode, "passes now" in mended.stdout) == (0, True)


def test_watch_says_what_a_save_fixed(work):
    child = pexpect.spawn(sys.executable, ["-m", "grader", "check", GAME, str(work), "--watch"], timeout=120)
    child.expect("Watching")
    (work / "random_guess_game.py").write_text(PYTHON)
    child.expect("Watching")
    assert b"Each wrong guess gets the right hint" in child.before.partition(b"Since the last save")[2]
    child.sendintr()
    child.expect(pexpect.EOF)
    assert (child.wait(), b"Traceback" in child.before) == (130, False)


def test_a_hidden_check_gives_nothing_away(work, tmp_path):
    checks = """
        @check("Secret", points=1, hidden=True)
        def secret(program):
            assert program.run().send(4711) == "", "S3CRET"
        """
    write_assignment(tmp_path / "a", checks, 'main = "RandomGuessGame"')
    outputs = [tmp_path / "page.html", tmp_path / "junit.xml"]
    for options in (["--json"], ["--html", outputs[0], "--junit", outputs[1]]):
        shown = run_grader("check", tmp_path / "a", work, *options).stdout
        shown += "".join(path.read_text() for path in outputs if path.exists())
        assert "Secret" in shown and "4711" not in shown and "S3CRET" not in shown
    assert "S3CRET" in run_grader("check", tmp_path / "a", work, "--show-hidden").stdout
    assert run_grader("replay", tmp_path / "a", work, "secret").returncode == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "random-gues-game", "."], "Did you mean random-guess-game?"),
        (["check", GAME, "nowhere"], "no file or folder nowhere"),
        (["check", GAME, ".", "--only", "hints"], "Its checks are"),
        (["check"], "name the assignment"),
        (["replay", GAME, ".", "methods:zz"], "Copy it again"),
    ],
)
def test_a_wrong_call_gets_one_message(work, arguments, words):
    done = run_grader(*arguments, cwd=work)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_a_check_that_raises_exits_3_with_no_score(work, tmp_path):
    write_assignment(tmp_path / "a", '@check("Slips", points=1)\ndef slips(program): 1 / 0')
    done = run_grader("check", tmp_path / "a", work, "--json")
    assert (done.returncode, json.loads(done.stdout)["score"], "Traceback" in done.stderr) == (3, None, False)
    assert "Traceback" in run_grader("check", tmp_path / "a", work, "--debug").stderr


def test_without_a_jdk(work, tmp_path):
    bare = {"PATH": str(tmp_path), "JAVA_HOME": ""}
    done = run_grader("check", GAME, SOLUTIONS / "java/solution", env=bare)
    assert (done.returncode, done.stderr.count("\n"), "install a JDK" in done.stderr) == (2, 1, True)
    assert run_grader("check", GAME, work, env=bare).returncode == 1
    doctor = run_grader("doctor", env=bare).stdout
    assert "no  Java" in doctor and "ok  Python" in doctor and "In force: landlock" in doctor


def test_list():
    slugs = [line.split()[0] for line in run_grader("list").stdout.splitlines()]
    assert slugs == ["casino-42", "high-card", "person", GAME]


def test_help_imports_nothing_heavy():
    script = (
        "import sys, contextlib\nfrom grader.cli.main import main\nwith contextlib.suppress(SystemExit): main(['-h'])\n"
    )
    script += "assert not {'pytest', 'jinja2', 'msgspec', 'pexpect', 'tree_sitter', 'rich'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_an_installed_wheel_grades_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    solutions = {path.read_bytes() for path in (ROOT / "reference").glob("*/*/solution/**/*.*")}
    with zipfile.ZipFile(wheel) as packed:
        assert not [name for name in packed.namelist() if packed.read(name) in solutions and "/starter/" not in name]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel], check=True)
    # The dependencies are borrowed. A path in a .pth file brings no .pth files of its own, so the checkout stays out.
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copy(SOLUTIONS / "java/solution/RandomGuessGame.java", tmp_path)
    home = subprocess.check_output([python, "-c", "import grader; print(grader.__file__)"], cwd=tmp_path, text=True)
    done = subprocess.run(
        [tmp_path / "venv/bin/grader", "check", GAME, "RandomGuessGame.java"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert home.startswith(str(site))
    assert (done.returncode, "100 / 100" in done.stdout) == (0, True), done.stderr
