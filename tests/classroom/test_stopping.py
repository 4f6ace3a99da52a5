"""However a run is stopped, it leaves no process, and the same command finishes the job."""

import errno
import itertools
import os
import resource
import shutil
import signal
import time

import psutil
import pytest

from grader.classroom.graded_class import read_graded
from grader.errors import UsageError
from tests.classroom.course import FATAL, JAVA, RIGHT, SLOW, SQUARES, is_alive, until


def unbroken(course):
    course.grade()
    files = course.files()
    shutil.rmtree(course.out)
    return files


def test_a_worker_that_dies_is_replaced_and_an_error_is_tried_again(course):
    course.hand_in(ada=RIGHT, bo=FATAL, cy=RIGHT)
    (course.signs / "fatal").write_text("always")
    assert "bo has no score" in course.grade(code=3).err
    assert (course.column("score"), course.column("total")["bo"]) == ({"ada": "90", "bo": "", "cy": "90"}, "")
    assert course.runs() == 4
    (course.signs / "fatal").write_text("once")
    assert "bo: no score -> 90 (error -> graded)" in course.grade().out
    assert course.runs() == 2


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_no_process_and_resumes(course, how, code):
    course.hand_in(ada=JAVA, bo=SLOW, cy=SQUARES)
    whole = unbroken(course)
    (course.signs / "hold").touch()
    grader = course.start(start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    try:
        records = course.out / ".gradewright" / "students"
        until(lambda: course.held() and len(list(records.glob("*"))) == 2)
        if how == signal.SIGINT:
            assert "Another grader" in course.grade(code=2).err
        started = psutil.Process(grader.pid).children(recursive=True)
    finally:
        os.killpg(grader.pid, how)
    assert "Traceback" not in grader.communicate()[1]
    assert grader.returncode == code
    assert len(started) >= 4
    until(lambda: not any(map(is_alive, started)))
    with pytest.raises(UsageError, match="not finished"):
        read_graded(course.out)
    (course.signs / "hold").unlink()
    course.runs()
    course.grade()
    assert (course.files(), course.runs()) == (whole, 1)


def test_a_disk_that_fills_at_any_write(course, monkeypatch):
    (course.source / "ada").mkdir()
    (course.source / "bo").mkdir()
    whole, replace = unbroken(course), os.replace
    for room in itertools.count():
        writes = itertools.count()

        def fill(draft, path, writes=writes, room=room):
            if course.out in type(course.out)(path).parents and next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            replace(draft, path)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", fill)
            ran = course.command(*course.words())
        if ran.code == 0:
            break
        assert (ran.code, "No space left" in ran.err) == (2, True)
        course.grade()
        assert course.files() == whole
        shutil.rmtree(course.out)
    assert room >= len(whole) - 1


@pytest.mark.full
def test_a_write_that_is_cut_short_leaves_no_half_file(course):
    course.hand_in(ada=RIGHT)
    whole = unbroken(course)
    limit = len(whole["reports/ada.html"]) - 1
    course.grade()
    (course.out / "reports" / "ada.html").unlink()
    grader = course.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "ada.html: File too large" in grader.communicate()[1]
    assert not (course.out / "reports" / "ada.html").exists()
    course.grade()
    assert course.files() == whole


@pytest.mark.full
def test_kill_after_kill_ends_in_the_same_files(course):
    course.hand_in(**{f"s{number}": (RIGHT, SQUARES, JAVA)[number % 3] for number in range(30)})
    whole = unbroken(course)
    for tenths in itertools.count(1):
        grader = course.start()
        time.sleep(tenths / 10)
        grader.kill()
        grader.communicate()
        if grader.returncode == 0:
            break
        assert grader.returncode == -signal.SIGKILL
    assert course.files() == whole
