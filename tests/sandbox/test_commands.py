"""The real commands: a class with troublemakers in it, a refusal, and a grader that is interrupted or killed."""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.sandbox.misbehaviour import (
    DAEMON,
    GREED,
    LANGUAGES,
    MEDDLING,
    SPYING,
    Act,
    greeting_assignment,
    main_file,
)
from tests.sandbox.targets import MECHANISMS, SECRET, Targets, alive, descendants, eventually
from tests.support import run_grader

HONEST = {
    "java": 'public class Main { public static void main(String[] a) { System.out.println("WORD"); } } // NUMBER',
    "python": "print('WORD')  # NUMBER",
}
SPIN = Act(
    """
    Files.writeString(Path.of("spinning"), "");
    long x = 1; for (long n = 0; n < 200_000_000_000L; n++) x = x * x + n; seen = x;
    """,
    "open('spinning', 'w').close()\nfor n in range(5_000_000_000): pass",
)


def hand_in(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def untimed(value):
    if isinstance(value, dict):
        return {name: untimed(inner) for name, inner in value.items() if "seconds" not in name}
    return list(map(untimed, value)) if isinstance(value, list) else value


def grade_class(assignment, source, out, mechanism):
    ran = run_grader("grade", assignment.folder, source, "--out", out, "--jobs", 2, env={"GRADER_SANDBOX": mechanism})
    assert ran.returncode == 0, ran.stderr
    return {path.stem: untimed(json.loads(path.read_text())) for path in (out / "results").glob("*.json")}


@pytest.mark.parametrize(
    ("mechanism", "honest", "troublemakers", "languages"),
    [
        ("landlock", 8, 6, ["python"]),
        *(pytest.param(mechanism, 80, 20, LANGUAGES, marks=pytest.mark.full) for mechanism in MECHANISMS),
    ],
)
def test_troublemakers_change_nothing_for_the_rest(mechanism, honest, troublemakers, languages, tmp_path):
    assignment = greeting_assignment(
        tmp_path / "assignment", threads=8, memory_mb=32, output_kb=8, disk_mb=1, cpu_seconds=0.5
    )
    source = tmp_path / "download"
    for number, language in zip(range(honest), itertools.cycle(languages)):
        text = HONEST[language].replace("WORD", "hello" if number % 3 else "hullo").replace("NUMBER", str(number))
        hand_in(source / f"s{number:03}", main_file(language, text))
    alone = grade_class(assignment, source, tmp_path / "alone", mechanism)
    assert {(result["score"], result["isolation"]) for result in alone.values()} == {(0, mechanism), (10, mechanism)}

    acts = [*(greed.act for greed in GREED.values()), *MEDDLING.values(), *SPYING.values(), DAEMON]
    with Targets() as targets:
        for number, act, language in zip(range(troublemakers), itertools.cycle(acts), itertools.cycle(languages)):
            hand_in(source / f"s{number * honest // troublemakers:03}x", act.files(language, targets.names))
        together = grade_class(assignment, source, tmp_path / "together", mechanism)
        assert not targets.touched()
    assert {student: together.pop(student) for student in alone} == alone
    assert [(result["status"], result["score"]) for result in together.values()] == [("graded", 0)] * troublemakers
    assert SECRET not in json.dumps(together)


def test_with_no_isolation_check_runs_and_grade_refuses_until_told(greeting, tmp_path):
    hand_in(tmp_path / "download/ada", main_file("python", "print('hello')"))
    none = {"GRADER_SANDBOX": "none"}
    checked = run_grader("check", greeting.folder, tmp_path / "download/ada", "--json", env=none)
    assert (checked.returncode, json.loads(checked.stdout)["isolation"]) == (0, "none")
    grade = ("grade", greeting.folder, tmp_path / "download", "--out", tmp_path / "out")
    refused = run_grader(*grade, env=none)
    assert refused.returncode == 2
    assert "--no-sandbox" in refused.stderr
    assert "WSL" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert run_grader(*grade, "--no-sandbox").returncode == 0
    assert json.loads((tmp_path / "out/results/ada.json").read_text())["isolation"] == "none"


@contextlib.contextmanager
def grader_at_work(verb, files, mechanism, folder):
    assignment = greeting_assignment(folder / "assignment", cpu_seconds=300, total_cpu_seconds=300)
    hand_in(folder / "download/ada", files)
    (folder / "tmp").mkdir()
    places = [folder / "download/ada"] if verb == "check" else [folder / "download", "--out", folder / "out"]
    with subprocess.Popen(
        [
            sys.executable,
            "-m",
            "grader",
            verb,
            assignment.folder,
            *places,
            *["--no-sandbox"] * (verb == "grade" and mechanism == "none"),
        ],
        env={**os.environ, "GRADER_SANDBOX": mechanism, "TMPDIR": str(folder / "tmp")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        # A shell leaves Ctrl-C ignored in a job that it runs in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        try:
            yield grader
        finally:
            grader.kill()


def leaves_nothing(grader, how, folder):
    started = descendants(grader.pid)
    try:
        if how == "Ctrl-C":
            os.killpg(grader.pid, signal.SIGINT)
        else:
            grader.kill()
        grader.wait(60)
        eventually(lambda: not any(map(alive, started)), seconds=15)
    finally:
        for process in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
    assert list((folder / "tmp").glob("gradewright-scratch-*")) == []


QUICK = {
    ("check", "kill -9", "python", "bubblewrap"),
    ("check", "kill -9", "python", "none"),
    ("check", "kill -9", "java", "landlock"),
    ("check", "Ctrl-C", "python", "landlock"),
    ("grade", "kill -9", "python", "landlock"),
    ("grade", "Ctrl-C", "python", "bubblewrap"),
}
ENDINGS = itertools.product(("check", "grade"), ("Ctrl-C", "kill -9"), LANGUAGES, [*MECHANISMS, "none"])


@pytest.mark.parametrize(
    ("verb", "how", "language", "mechanism"),
    [pytest.param(*case, marks=() if case in QUICK else pytest.mark.full) for case in ENDINGS],
)
def test_a_spinning_host_ends_with_the_grader(verb, how, language, mechanism, tmp_path):
    with grader_at_work(verb, SPIN.files(language), mechanism, tmp_path) as grader:
        eventually(lambda: list(tmp_path.glob("tmp/**/spinning")))
        leaves_nothing(grader, how, tmp_path)


@pytest.mark.full
def test_a_busy_compiler_ends_with_the_grader(tmp_path):
    nested = "java.util.List.of(" * 100 + "1" + ")" * 100  # Inferring its type takes the compiler very long.
    source = f"public class Main {{ public static void main(String[] a) {{ Object deep = {nested}; }} }}"

    def compiling():
        with contextlib.suppress(psutil.NoSuchProcess):
            compilers = [one for one in descendants(grader.pid) if "gradewright.Compiler" in one.cmdline()]
            return compilers and sum(compilers[0].cpu_times()[:2]) > 3

    with grader_at_work("check", main_file("java", source), "landlock", tmp_path) as grader:
        eventually(compiling)
        leaves_nothing(grader, "kill -9", tmp_path)
