"""A made-up class with something to mark, and two ways to reach its desk."""

import contextlib
import csv
import io
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from grader.cli.main import main
from grader.desk.anonymity import student_key
from grader.desk.app import desk_app
from grader.desk.state import Desk

SETTINGS = """
title = "Doubling"
main = "Main"
languages = ["python", "java"]
[[manual]]
id = "design"
title = "Design"
points = 6
[[manual]]
id = "style"
title = "Style"
points = 4
"""
CHECKS = """
from grader import Failure, check

@check("It doubles", points=70)
def doubles(program):
    assert program.output(2).split()[-1] == "4", "Twice 2 is 4."

@check("It doubles more", points=20)
def doubles_more(program):
    if program.output(21).split()[-1] != "42":
        raise Failure("Twice 21 is 42.", cause="The number is squared, not doubled.")
"""
RIGHT = "# By Ada Oak\nnumber = int(input())\ntwice = number * 2\nprint(twice)\n"
SQUARES = "number = int(input())\nprint(number**2)\n"
UNCLOSED = "number = int(input())\nprint(number * 2  # twice (as asked)\n"
SCRIPT = "</textarea></script><script>window.hit=1</script><img src=x onerror='window.hit=1'>"
EVE = "Eve <img src=x onerror=window.hit=1>"
STUDENTS = {
    "Ada Oak": {"main.py": RIGHT},
    "Ben Elm": {"main.py": SQUARES},
    "Cy Ash": {"main.py": f"# Mine\n{SQUARES}"},
    "Dee Fir": {"main.py": UNCLOSED},
    EVE: {
        "main.py": f'# {SCRIPT}\nprint("{SCRIPT}")\n',
        "design.txt": SCRIPT,
        "page.html": SCRIPT,
        "report.pdf": "%PDF-1.4",
    },
}


@dataclass
class Course:
    root: Path
    assignment: Path

    @staticmethod
    def new(root):
        course = Course(root, root / "doubling")
        course.assignment.mkdir()
        (course.assignment / "assignment.toml").write_text(SETTINGS)
        (course.assignment / "checks.py").write_text(CHECKS)
        for student, files in STUDENTS.items():
            course.hand_in(student, files)
        course.grade()
        return course

    @property
    def out(self):
        return self.root / "out"

    def hand_in(self, student, files):
        (self.root / "class" / student).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (self.root / "class" / student / name).write_text(text, encoding="utf-8")

    def grade(self, *more):
        with contextlib.redirect_stdout(io.StringIO()):
            words = ["grade", self.assignment, self.root / "class", "--out", self.out, "--jobs", 1, *more]
            assert main([str(word) for word in words]) == 0

    def column(self, sheet, heading):
        with (self.out / sheet).open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row[heading] for row in csv.DictReader(file)}

    def report(self, student):
        return (self.out / "reports" / f"{student}.html").read_text(encoding="utf-8")


def at(student, page=""):
    return f"students/{student_key(student)}{page}"


class Session:
    """One marker's requests, with forms that know of every change so far unless they are told otherwise."""

    def __init__(self, desk, marker):
        self.desk, self.book, self.base = desk, desk.book, f"/{marker.secret}/"
        self.client = desk_app(desk).test_client()

    @staticmethod
    def open(folder):
        desk = Desk(folder)
        return Session(desk, desk.markers.instructor)

    def colleague(self, name):
        assert self.post("markers/add", marker=name).status_code == 200
        return Session(self.desk, self.desk.markers.all[-1])

    def get(self, path, **options):
        return self.client.get(self.base + path, **options)

    def post(self, path, headers=None, **form):
        return self.client.post(self.base + path, data={"seen": self.book.version, **form}, headers=headers)

    def act(self, student, page, **form):
        return self.post(at(student, page), **{"work": self.book.work(student), **form})

    def total(self, student):
        return self.book.student(student).result.marking.total

    def goes_to(self, path):
        key = re.search(r"students/(\w+)", self.get(path).location)
        return key and next(row.student for row in self.book.rows() if student_key(row.student) == key[1])


class RunningDesk:
    def __init__(self, folder, *words):
        command = [sys.executable, "-m", "grader", "review", str(folder), "--port", "0", "--no-browser", *words]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        found = re.search(r"http://\S+:(\d+)/\w+/", self.process.stdout.readline())
        assert found, self.process.communicate()[1]
        self.link, self.port = found[0], int(found[1])

    def kill(self):
        self.process.kill()
        self.process.communicate()
