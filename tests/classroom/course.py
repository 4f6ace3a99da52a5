"""A made-up course with a tiny assignment, graded by the real command."""

import contextlib
import csv
import io
import os
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil

from grader.cli.main import main
from grader.result import Result

SETTINGS = """
title = "Doubling"
main = "Main"
languages = ["python", "java"]
[[manual]]
id = "design"
title = "Design"
points = 10
"""
# A check runs in the worker, so it can keep a tally, and stop or hold its worker when a program prints the word.
CHECKS = """
import os, pathlib, signal, time
from grader import check

SIGNS = pathlib.Path({signs!r})

@check("It doubles", points=60)
def doubles(program):
    said = program.output(2).split()
    with (SIGNS / "runs").open("a") as runs:
        print(os.getpid(), file=runs)
    if "fatal" in said and (SIGNS / "fatal").exists():
        if (SIGNS / "fatal").read_text() == "once":
            (SIGNS / "fatal").unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    while "slow" in said and (SIGNS / "hold").exists():
        (SIGNS / f"holding-{{os.getpid()}}").touch()
        time.sleep(0.02)
    assert said[-1] == "4", "Twice 2 is 4."

@check("It doubles more", points=30, hidden=True)
def doubles_more(program):
    assert program.output(21).split()[-1] == "42", "The secret case is 21."
"""
RIGHT = "print(int(input()) * 2)\n"
SQUARES = "print(int(input()) ** 2)\n"
BROKEN = "print(int(input()) * 2\n"
FATAL = 'print("fatal")\n' + RIGHT
SLOW = 'print("slow")\n' + RIGHT
JAVA = """public class Main {
    public static void main(String[] args) {
        System.out.println(new java.util.Scanner(System.in).nextInt() * 2);
    }
}
"""


@dataclass
class Ran:
    code: int
    out: str
    err: str


class Course:
    def __init__(self, root):
        self.root = root
        self.assignment, self.source, self.out, self.signs = (root / n for n in ("doubling", "class", "out", "signs"))
        for folder in (self.assignment, self.source, self.signs):
            folder.mkdir()
        (self.assignment / "assignment.toml").write_text(SETTINGS)
        (self.assignment / "checks.py").write_text(CHECKS.format(signs=str(self.signs)))

    def hand_in(self, **programs):
        for student, text in programs.items():
            (self.source / student).mkdir(exist_ok=True)
            (self.source / student / ("Main.java" if "public class" in text else "main.py")).write_text(text)

    def words(self, *more):
        return ["grade", self.assignment, self.source, "--out", self.out, "--jobs", 2, *more]

    def command(self, *words):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main([str(word) for word in words])
        return Ran(code, out.getvalue(), err.getvalue())

    def grade(self, *more, code=0):
        ran = self.command(*self.words(*more))
        assert ran.code == code, ran.err
        return ran

    def start(self, *more, env=None, **options):
        command = [sys.executable, "-m", "grader", *map(str, self.words(*more))]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(command, env={**os.environ, **(env or {})}, text=True, **streams)

    def runs(self):
        """How many programs were run since this was last asked."""
        tally = self.signs / "runs"
        count = len(tally.read_text().split()) if tally.exists() else 0
        tally.unlink(missing_ok=True)
        return count

    def held(self):
        """The process ids of the workers that a slow program holds."""
        return [int(sign.name.partition("-")[2]) for sign in self.signs.glob("holding-*")]

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name):
        return {row["student"]: row[name] for row in self.table("grades.csv")}

    def result(self, file):
        return Result.from_json((self.out / "results" / f"{file}.json").read_bytes())

    def enter(self, student, cells):
        rows = [{**row, **cells} if row["student"] == student else row for row in self.table("marks.csv")]
        with (self.out / "marks.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list({heading: None for row in rows for heading in row}))
            writer.writeheader()
            writer.writerows(rows)

    def files(self):
        return {str(path.relative_to(self.out)): path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


def until(happened, seconds=60):
    deadline = time.monotonic() + seconds
    while not happened():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
