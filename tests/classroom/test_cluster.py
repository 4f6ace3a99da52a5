"""A real scheduler and real workers, on loopback."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from grader.workers import cluster
from tests.classroom.course import BROKEN, JAVA, RIGHT, SLOW, SQUARES, is_alive, until


class Dask:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        self.address = json.loads(card.read_text())["address"]
        self.workers = []

    def add_workers(self, *environments):
        for environment in environments:
            self.workers.append(self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment))
        log = self._folder / "dask.log"
        until(lambda: log.read_text().count("Registered to") == len(self.workers))

    def _start(self, role, *words, **environment):
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        with (self._folder / "dask.log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", role, *loopback, *words],
                cwd=self._folder,
                env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(self._folder), **environment},
                stdout=log,
                stderr=log,
            )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def dask(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


def test_a_cluster_gives_the_files_of_a_local_run_even_when_a_worker_is_killed(course, dask):
    course.hand_in(ada=RIGHT, bo=SLOW, cy=BROKEN, di=JAVA, ed=SQUARES, flo=RIGHT, gus=RIGHT, hal=SQUARES)
    course.grade()
    local = course.files()
    shutil.rmtree(course.out)
    dask.add_workers({}, {})
    (course.signs / "hold").touch()
    grader = course.start("--scheduler", dask.address)
    until(lambda: grader.poll() is not None or course.held())
    assert grader.poll() is None, grader.communicate()
    # From here on, workers have only what was sent to them.
    away = course.assignment.rename(course.root / "away")

    victim = next(worker for worker in dask.workers if worker.pid in course.held())
    hosts = psutil.Process(victim.pid).children(recursive=True)
    victim.kill()
    victim.wait()
    (course.signs / "hold").unlink()
    said = grader.communicate()[1]
    assert grader.returncode == 0, said
    assert course.files() == local
    survivor = psutil.Process(next(worker.pid for worker in dask.workers if worker is not victim))
    until(lambda: not any(map(is_alive, [*hosts, *survivor.children(recursive=True)])))

    away.rename(course.assignment)
    dask.add_workers({"GRADER_SANDBOX": "none"})
    assert "has isolation none, where this run uses" in course.grade("--scheduler", dask.address, code=2).err


@pytest.mark.full
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_no_workers_and_a_lost_scheduler_stop_the_run_clearly(course, dask, monkeypatch, how):
    course.hand_in(ada=RIGHT, bo=SLOW)
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0.5)
    assert "has no workers" in course.grade("--scheduler", dask.address, code=2).err
    dask.add_workers({})
    (course.signs / "hold").touch()
    grader = course.start("--scheduler", dask.address)
    until(course.held)
    dask.scheduler.send_signal(how)
    said = grader.communicate(timeout=60)[1]
    assert (grader.returncode, "no longer answers" in said, "Traceback" in said) == (2, True, False), said


@pytest.mark.parametrize("port", ["closed", pytest.param("silent", marks=pytest.mark.full)])
def test_an_unreachable_scheduler(course, port):
    course.hand_in(ada=RIGHT)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        if port == "silent":
            reserved.listen()
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        grader = course.start("--scheduler", address)
        said = grader.communicate(timeout=60)[1]
    assert said.startswith(f"grader: No Dask scheduler answers at {address}")
    assert (grader.returncode, said.count("\n"), course.out.exists()) == (2, 1, False), said
