"""One assignment in C and a declared language, from its recording to a kit, a mend and a cluster."""

import re
import shutil

import pytest

from grader.result import Result
from tests.authoring.drafts import write
from tests.classroom.test_cluster import dask  # noqa: F401
from tests.support import run_grader

SETTINGS = """title = "Sum"\nmain = "Sum"\nlanguages = ["c", "perl"]\nmemory_points = 2
[language.perl]\nsuffixes = [".pl"]\nrun = ["perl", "{main}"]\n"""
CHECKS = """from grader import check, some
@check("Adds", points=6)
def adds(program): program.prints_as_reference(*some.list_of(some.integer(1, 9), longest=2), 0)
@check("Adds large numbers", points=2, hidden=True)
def large(program): program.prints_as_reference(70000, 80000, 0)
"""
C = """#include <stdio.h>
int main(void) { int n, sum = 0; while (printf("? "), scanf("%d", &n), n) sum += n; printf("%d\\n", sum); }"""
PERL = 'my $sum = 0; while (print("? ") && (my $n = 0 + <STDIN>)) { $sum += $n } print "$sum\\n";'
FAULT = '[subtracts]\nedits = [["+=", "-="]]\nfails = ["adds", "large", "no-memory-errors"]'
WORK = {"ada/sum.c": C.replace(" = 0", ""), "ben/sum.pl": PERL.replace("+=", "="), "cy/sum.c": C.replace("= 0;", "= 0")}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    solutions = {"reference/c/solution/sum.c": C, "reference/perl/solution/sum.pl": PERL}
    write(folder / "task", {"assignment.toml": SETTINGS, "checks.py": CHECKS, **solutions})
    for language in ("c", "perl"):
        write(folder / "task/reference" / language, {"faulty.toml": FAULT})
    write(folder / "class", WORK)
    recorded = run_grader("verify", "task", "--record", "--jobs", 1, "--seeds", 1, cwd=folder)
    assert recorded.returncode == 0, recorded.stdout + recorded.stderr
    return folder


def graded(course, out, *options):
    done = run_grader("grade", "task", "class", "--out", out, *options, cwd=course)
    assert done.returncode == 0, done.stderr
    return [Result.from_json(path.read_bytes()) for path in sorted(course.glob(f"{out}/results/*.json"))]


@pytest.mark.full
def test_a_kit_checks_memory_and_replays_a_case(course):
    assert (done := run_grader("release", "task", "--out", "kit", cwd=course)).returncode == 0, done.stderr
    assert "no value yet" in run_grader("check", "kit", "class/ada", cwd=course).stdout
    report = run_grader("check", "kit", "class/ben", "--language", "perl", cwd=course).stdout
    command = re.search(r"grader (replay .*)", report)[1].split()
    assert "> 0" in run_grader(*command, cwd=course).stdout


@pytest.mark.full
def test_a_class_is_graded_mended_and_sent_to_a_cluster(course, dask):  # noqa: F811
    local = graded(course, "out", "--jobs", 1)
    assert [(one.language, one.score) for one in local] == [("c", 8), ("perl", 0), ("c", 0)]
    dask.add_workers({})
    assert graded(course, "far", "--scheduler", dask.address) == local
    assert run_grader("mend", "out", "cy", "--deduct", 1, cwd=course).returncode == 0
    shutil.copy(course / "task/reference/c/solution/sum.c", next(course.glob("out/**/cy*/sum.c")))
    assert graded(course, "out", "--jobs", 1)[2].marking.total == 9
