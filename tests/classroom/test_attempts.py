"""Every attempt is kept with its time, and the one that counts is worked out from all of them."""

import os
import shutil
import subprocess
import zipfile

import pytest

from grader.classroom.graded_class import read_graded
from grader.classroom.markbook import Markbook
from grader.marking.history import Edit
from tests.classroom.course import BROKEN, RIGHT, SQUARES
from tests.intake.samples import write, zipped

POLICY = ("--due", "2026-10-05 23:59", "--time-zone", "UTC", "--late-penalty", "20")


def grade(course, name, files, *more, code=0):
    """Each download lies in a place of its own."""
    course.source = write(course.root / name, files)
    return course.grade("--jobs", 1, *more, code=code)


def blackboard(who, day, name="main.py"):
    return f"Lab_{who}_attempt_2026-10-0{day}-09-00-00_{name}"


def times(course, **days):
    rows = "".join(f"{who},2026-10-0{day} 09:00\n" for who, day in days.items())
    return "--times", write(course.root, {"times.csv": f"student,submitted at\n{rows}"}) / "times.csv"


def written(course, student):
    return {path.name: path.read_text() for path in (course.out / "written" / student).iterdir()}


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("ada/main.py", "ada/report.pdf"),
        (blackboard("ada", 5), blackboard("ada", 8, "report.pdf")),
        ("quill_41_901_main.py", "quill_LATE_41_905_report.pdf"),
    ],
)
def test_an_attempt_with_no_code_adds_its_written_work_and_makes_nothing_late(course, code, report):
    grade(course, "first", {code: RIGHT}, *POLICY)
    grade(course, "later", {report: "%PDF"})
    (row,) = course.table("grades.csv")
    assert (row["total"], written(course, row["student"]), course.runs()) == ("90", {"report.pdf": "%PDF"}, 1)
    assert "has no code, so it only adds report.pdf" in row["flags"]


def test_marks_that_were_made_without_the_report_are_flagged_when_it_comes(course):
    grade(course, "class", {"ada/main.py": RIGHT})
    course.enter("ada", {"mark: design (out of 10)": "0"})
    grade(course, "class", {"ada/report.pdf": "%PDF"})
    assert "marked_on_older_work" in course.result("ada").flag_kinds


@pytest.mark.parametrize(
    ("code", "report"),
    [
        ("ada/main.py", "ada/report.pdf"),
        ("ada/main.py", "bo/report.pdf"),
        ("Red/main.py", "bo/report.pdf"),
        ("red_41_901_main.py", "red_42_905_report.pdf"),
    ],
)
def test_a_group_keeps_its_code_whoever_adds_the_report(course, code, report):
    groups = "Group,Name,Login,Canvas user ID\nRed,Ada Quill,ada,41\nRed,Bo Reed,bo,42\n"
    grade(course, "first", {code: RIGHT}, "--groups", write(course.root, {"groups.csv": groups}) / "groups.csv")
    for name, files in (("later", {report: "%PDF"}), ("later", {}), ("first", {})):
        grade(course, name, files)
        rows = course.table("grades.csv")
        assert [(row["total"], written(course, row["student"])) for row in rows] == [("90", {"report.pdf": "%PDF"})] * 2


@pytest.mark.parametrize(
    ("older", "newer"),
    [(blackboard("ada", 1), blackboard("ada", 2)), ("quill_41_901_main.py", "quill_41_905_main.py")],
)
def test_older_work_never_replaces_newer(course, older, newer):
    grade(course, "later", {newer: RIGHT})
    grade(course, "first", {older: SQUARES})
    assert list(course.column("total").values()) == ["90"]
    course.grade("--attempt", "first")
    assert list(course.column("total").values()) == ["60"]


def test_without_times_a_download_that_was_read_before_is_the_older(course):
    for name, text in (("first", SQUARES), ("later", RIGHT), ("first", SQUARES)):
        grade(course, name, {"ada/main.py": text})
    assert (course.column("total"), "another download" in course.column("flags")["ada"]) == ({"ada": "90"}, True)
    assert 'no work of "bo"' in course.grade("--forget-attempts", "bo", code=2).err
    course.grade("--forget-attempts", "ada")
    assert (course.column("total"), "download" in course.column("flags")["ada"]) == ({"ada": "60"}, False)


def test_a_file_that_is_edited_in_place_and_put_back_counts_again(course):
    for text in (BROKEN, RIGHT, BROKEN):
        grade(course, "class", {"ada/main.py": text})
    assert course.column("total") == {"ada": "0"}
    course.grade(*POLICY, *times(course, ada=8))
    grade(course, "class", {"ada/main.py": SQUARES}, *times(course, ada=6))
    (course.source / "ada/main.py").unlink()
    course.grade()
    assert (course.column("total"), "holds no files" in course.column("flags")["ada"]) == ({"ada": "40"}, True)


def test_a_time_stays_with_its_attempt_though_the_same_times_file_is_given_again(course):
    given = times(course, ada=5, bo=5, cy=6, di=6)
    grade(course, "first", {f"{who}/main.py": SQUARES for who in ("ada", "bo", "cy", "di")}, *POLICY, *given)
    later = {"bo/main.py": RIGHT, "cy/main.py": RIGHT, "di/main.py": SQUARES, "di/report.pdf": "%PDF"}
    grade(course, "later", later, *given)
    assert course.column("total") == {"ada": "60", "bo": "90", "cy": "70", "di": "40"}
    assert [who for who, flags in course.column("flags").items() if "Lateness is unknown" in flags] == ["bo", "cy"]
    assert "a penalty may be missing, for: bo and cy" in course.command("export", course.out, "--to", "table").err
    grade(course, "last", {blackboard("ada", 7): RIGHT}, *given)
    assert course.column("total")["ada"] == "50"
    course.grade(*times(course, bo=8))
    assert course.column("total") == {"ada": "50", "bo": "30", "cy": "70", "di": "40"}
    course.grade("--attempt", "best")
    assert course.column("total")["bo"] == "60"
    course.grade("--times", "none", "--attempt", "none")
    assert course.column("total") == {"ada": "50", "bo": "90", "cy": "90", "di": "60"}


def test_a_row_that_is_taken_out_of_the_times_file_gives_the_downloads_time_back(course):
    files = {blackboard("ada", 7): RIGHT, blackboard("bo", 7): RIGHT}
    grade(course, "class", files, *POLICY, *times(course, ada=5, bo=5))
    course.grade(*times(course, bo=5))
    assert course.column("total") == {"ada": "50", "bo": "90"}


def test_a_mark_that_moves_says_whether_the_work_is_new_or_another_attempt_was_chosen(course):
    grade(course, "class", {blackboard("ada", 5): SQUARES})
    write(course.source, {blackboard("ada", 7): RIGHT})
    assert "ada: 60 -> 90 (the submission changed;" in course.grade().out
    assert "ada: 90 -> 60 (another attempt counts now;" in course.grade("--attempt", "first").out
    assert "ada: 60 -> 90 (another attempt counts now;" in course.grade("--attempt", "best").out
    assert "ada: 90 -> 60 (another attempt counts now;" in course.grade(*POLICY).out


def test_an_extension_on_the_desk_chooses_the_best_attempt_at_once(course):
    files = {blackboard("ada", 5): SQUARES, blackboard("ada", 7): RIGHT}
    files |= {blackboard("ada", day, f"day{day}.pdf"): "%PDF" for day in (5, 7)}
    grade(course, "class", files, "--attempt", "best", *POLICY)
    shutil.rmtree(course.source)
    book = Markbook(course.out)
    change = book.change([Edit("ada", "extension", 2)], by="Ann")
    assert (book.student("ada").files[0].text, list(written(course, "ada"))) == (RIGHT, ["day7.pdf"])
    assert read_graded(course.out).students[0].result.marking.total == 90
    book.change([Edit("ada", "total override", 5, book.work("ada"))], by="Ann")
    assert book.student("ada").stale == ()
    book.undo(change.number + 1, by="Ann")
    book.undo(change.number, by="Ann")
    assert (course.result("ada").marking.total, list(written(course, "ada"))) == (60, ["day5.pdf"])


def test_of_attempts_that_lateness_takes_to_zero_the_one_that_marks_will_favour_is_chosen(course):
    files = {blackboard("ada", 6): SQUARES, blackboard("ada", 9): RIGHT}
    grade(course, "class", files, "--attempt", "best", *POLICY[:-1], "65")
    book = Markbook(course.out)
    assert (book.student("ada").files[0].text, course.column("total")) == (SQUARES, {"ada": "0"})
    book.change([Edit("ada", "mark: design", 10, book.work("ada"))], by="Ann")
    assert (book.student("ada").stale, book.student("ada").result.marking.total) == ((), 5)


def test_attempts_follow_a_student_who_is_renamed(course):
    grade(course, "first", {"quill_41_901_main.py": RIGHT, "quill_41_902_a.pdf": "%PDF"}, "--attempt", "best")
    grade(course, "later", {"marsh_41_905_main.py": SQUARES})
    course.grade()
    assert (course.column("total"), written(course, "marsh_41")) == ({"marsh_41": "90"}, {"a.pdf": "%PDF"})


def test_the_seed_and_the_language_are_remembered(course):
    grade(course, "class", {"ada/main.py": RIGHT}, "--seed", 7, "--language", "Java")
    assert "Graded with --seed 7 --language java." in course.grade().out
    assert (course.result("ada").seed, course.column("total")) == (7, {"ada": "0"})
    course.grade("--seed", "none", "--language", "none")
    assert (course.result("ada").seed, course.column("total")) == (0, {"ada": "90"})
    assert "not a whole number" in course.grade("--seed", "x", code=2).err


def test_only_the_subfolder_is_read(course):
    term = {"hw1/main.py": SQUARES, "hw1/one.pdf": "1", "hw2/main.py": RIGHT, "hw2/two.pdf": "2"}
    grade(course, "first", {f"ed/{path}": text for path, text in term.items()})
    files = {f"ada/{path}": text for path, text in term.items()} | {"ada/old/hw1/main.py": RIGHT}
    files |= {"bo.zip": zipped({f"repo/{path.upper()}": text for path, text in term.items()})}
    files |= {"cy/hw1.zip": zipped({"main.py": SQUARES}), "di/hw2/main.py": RIGHT}
    assert "has a folder hw7" in grade(course, "class", files, "--subfolder", "hw7", code=2).err
    assert "leaves" in course.grade("--subfolder", "../hw1", code=2).err
    for more in (["--subfolder", "./hw1/"], []):
        course.grade(*more)
        assert course.column("total") == {"ada": "60", "bo": "60", "cy": "60", "di": "0", "ed": "60"}
    assert (written(course, "ada"), "no folder hw1" in course.column("flags")["di"]) == ({"one.pdf": "1"}, True)
    course.grade("--subfolder", "hw2")
    assert course.column("total") == {"ada": "90", "bo": "90", "cy": "0", "di": "90", "ed": "90"}


def test_giving_a_subfolder_later_makes_no_second_attempt_of_work_that_lacks_it(course):
    grade(course, "class", {"ada/hw1/main.py": RIGHT, "bo/main.py": RIGHT})
    assert "several attempts" not in course.grade("--subfolder", "hw1").out
    assert not any("attempts" in str(note) for note in course.result("bo").notes)
    assert "no folder hw1" in course.column("flags")["bo"]


def test_without_a_subfolder_the_task_that_fits_is_graded_but_of_two_versions_the_later(course):
    files = {f"ada/hw{n}/main.py": RIGHT if n == 2 else f"print({n * 100})\n" for n in range(1, 6)}
    for who, (earlier, later) in {"bo": ("v1", "v2"), "cy": ("lab3", "lab3 (1)"), "di": ("lab3", "lab3 2")}.items():
        files |= {f"{who}/{earlier}/main.py": RIGHT, f"{who}/{later}/main.py": SQUARES}
    grade(course, "class", files)
    assert course.column("total") == {"ada": "90", "bo": "60", "cy": "60", "di": "60"}
    assert "graded hw2/main.py" in course.column("flags")["ada"]


def git(folder, *words, day=1):
    when = f"2026-10-0{day}T09:00:00Z"
    environment = {"PATH": os.environ["PATH"], "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.edu", *map(str, words)]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def repository(folder, commits):
    git(write(folder, {}), "init")
    for day, files in commits.items():
        git(write(folder, files), "add", "-A")
        git(folder, "commit", "-m", "Work", day=day)
    return folder


def test_as_of_grades_the_last_commit_in_time_and_runs_nothing_of_the_repositorys(course):
    commits = {3: {"main.py": BROKEN}, 4: {"main.py": SQUARES, ".gitattributes": "* export-ignore filter=x diff=x\n"}}
    ada = repository(course.source / "ada", commits | {7: {"main.py": RIGHT}})
    git(ada, "gc")
    repository(course.source / "bo", {8: {"main.py": RIGHT}})
    course.hand_in(cy=RIGHT)
    sign = course.signs / "ran"
    for setting in ("core.fsmonitor", "core.pager", "filter.x.smudge", "diff.x.textconv", "core.alternateRefsCommand"):
        git(ada, "config", setting, f"touch {sign}")
    write(ada, {".git/hooks/post-checkout": f"#!/bin/sh\ntouch {sign}\n"})
    (ada / ".git/hooks/post-checkout").chmod(0o755)
    course.grade()
    assert "--time-zone" in course.grade("--as-of", "2026-10-05", code=2).err
    for more in (["--as-of", "2026-10-05", "--time-zone", "UTC"], []):
        assert "Commit dates are the student's own" in course.grade(*more).out
        assert (course.column("total"), sign.exists()) == ({"ada": "60", "bo": "0", "cy": "90"}, False)
    course.enter("ada", {"extension": "3 days"})
    course.grade()
    said = course.command("export", course.out, "--to", "table").err
    assert ("later commits of: ada" in said, "in spite of --as-of: cy" in said) == (True, True)
    course.source = shutil.make_archive(course.root / "zipped", "zip", course.source)
    course.grade("--as-of", "2026-10-03 12:00")
    assert course.result("ada").status == "build_failed"
    course.grade("--as-of", "none")
    assert course.column("total") == {"ada": "90", "bo": "90", "cy": "90"}


def test_as_of_needs_clones_with_their_history(course):
    course.hand_in(cy=RIGHT)
    assert "holds none" in course.grade("--as-of", "2026-10-05 23:59Z", code=2).err
    origin = repository(course.root / "origin", {4: {"main.py": RIGHT}, 7: {"main.py": SQUARES}})
    git(course.source, "clone", "--depth", 1, origin.as_uri(), "ada")
    assert "--unshallow" in course.grade("--as-of", "2026-10-05 23:59Z", code=3).err
    git(course.source / "ada", "fetch", "--unshallow")
    course.grade()
    assert course.column("total") == {"ada": "90", "cy": "90"}


def test_an_anonymous_sakai_download_goes_back_as_a_zip(course):
    who = "0a1b2c3d-aaaa-4bbb-8ccc-000000000001 anonymous"
    sheet = f'"Lab","SCORE"\n""\n"Display ID","ID","Last Name","First Name","grade"\n"{who}","{who}","anon","anon",""\n'
    grade(course, "class", {f"Lab/{who}/Submission attachment(s)/main.py": RIGHT, "Lab/grades.csv": sheet})
    ran = course.command("export", course.out, "--to", "sakai", "--into", course.source / "Lab/grades.csv")
    assert "Upload All" in ran.err
    with zipfile.ZipFile(course.out / "export/sakai.zip") as archive:
        assert archive.read("Doubling/grades.csv").decode().splitlines()[3] == f'"{who}","{who}","anon","anon","90"'
