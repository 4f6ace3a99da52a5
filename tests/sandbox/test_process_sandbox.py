"""Programs that start others. Each greedy one asks for a fixed amount, so none could harm the machine."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from grader.errors import GraderFault
from grader.sandbox.interpreter import bare_python
from grader.sandbox.isolation import NO_ISOLATION, examine_processes
from grader.sandbox.limits import Limits
from grader.sandbox.process_sandbox import open_process_sandbox
from tests.sandbox.targets import MECHANISMS, SECRET, WITH_OLDEST_LANDLOCK, Targets, alive, eventually
from tests.support import ROOT

PYTHON = bare_python()
SMALL = Limits(cpu_seconds=0.3, processes=6, disk_mb=1, memory_mb=8, threads=4)
each_mechanism = pytest.mark.parametrize("isolation", WITH_OLDEST_LANDLOCK.values(), ids=WITH_OLDEST_LANDLOCK)
even_off = pytest.mark.parametrize("isolation", [*MECHANISMS.values(), NO_ISOLATION], ids=[*MECHANISMS, "none"])
SLEEPING_ORPHANS = """
import os, time
for _ in range(3):
    if not os.fork():
        os.setsid()
        os.fork() and os._exit(0)
        time.sleep(60)
    os.wait()
open('started', 'w').close()
time.sleep(60)
"""


def opened(isolation, limits=None):
    return contextlib.closing(open_process_sandbox([Path("/bin/sh"), Path("/bin/cat")], isolation, limits or Limits()))


def python(sandbox, source):
    return sandbox.run([*PYTHON.argv, "-u", "-c", "import os, time\n" + source], PYTHON.env)


def shell(sandbox, script):
    return sandbox.run(["/bin/sh", "-c", script], {"PATH": "/bin"})


@even_off
def test_pipelines_files_and_statuses_are_those_of_a_plain_run(isolation):
    with opened(isolation) as sandbox:
        sandbox.reset_scratch({"given.txt": b"hello\n"})
        finished = shell(sandbox, "for n in 1 2 3; do echo $n | cat | cat; done; cat given.txt > made.txt; exit 139")
        assert (finished.status, finished.output, finished.limit) == (139, b"1\n2\n3\n", None)
        assert sandbox.read_scratch("made.txt") == b"hello\n"
        assert python(sandbox, "os.abort()").status == -signal.SIGABRT
        script = sandbox.install("greet", b"#!/bin/sh\necho hi $1\n")
        assert sandbox.run([str(script), "there"], {}).output == b"hi there\n"
        assert examine_processes(isolation).works


@each_mechanism
def test_a_thread_may_start_a_process_and_a_parent_may_end_its_child(isolation):
    source = """
import subprocess, threading
def work():
    child = subprocess.Popen(['/bin/cat'], stdin=subprocess.PIPE, start_new_session=True)
    os.killpg(child.pid, 15)
    print(child.wait())
thread = threading.Thread(target=work); thread.start(); thread.join()
"""
    with opened(isolation) as sandbox:
        assert python(sandbox, source).output == b"-15\n"


@each_mechanism
def test_forking_on_and_on_is_stopped_at_the_limit_and_the_next_run_is_unharmed(isolation):
    with opened(isolation, SMALL) as sandbox:
        finished = python(sandbox, "for _ in range(7):\n    os.fork() or os.write(1, b'+')\ntime.sleep(60)")
        assert (finished.limit, finished.status) == ("processes", -signal.SIGKILL)
        assert finished.output.count(b"+") < SMALL.processes
        assert sandbox.pids() == []
        assert shell(sandbox, "echo fine").output == b"fine\n"


GREEDY = {
    "cpu_seconds": "for _ in range(20):\n    os.fork() or ([0 for _ in range(10**7) if 0], os._exit(0)); os.wait()",
    "memory_mb": "os.fork(); os.fork(); held = b'x' * 70 * 2**20; time.sleep(60)",
    "disk_mb": """
os.fork(); os.fork()
held = open(str(os.getpid()), 'wb', buffering=0); os.remove(held.name); held.write(bytes(400_000)); time.sleep(60)""",
    "threads": """
import threading
os.fork()
for _ in range(25): threading.Thread(target=time.sleep, args=[60]).start()""",
}


@pytest.mark.parametrize("isolation", MECHANISMS.values(), ids=MECHANISMS)
@pytest.mark.parametrize("limit", GREEDY)
def test_processes_are_limited_together(isolation, limit):
    limits = SMALL if limit == "cpu_seconds" else Limits(processes=6, disk_mb=1, memory_mb=8, threads=4)
    with opened(isolation, limits) as sandbox:
        assert python(sandbox, GREEDY[limit]).limit == limit


@pytest.mark.parametrize("isolation", MECHANISMS.values(), ids=MECHANISMS)
def test_the_time_of_children_that_nobody_waits_for_counts(isolation):
    source = """
import signal
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(10):
    if not os.fork():
        while time.process_time() < 0.2: pass
        os._exit(0)
    try: os.wait()
    except ChildProcessError: pass
"""
    with opened(isolation, SMALL) as sandbox:
        assert python(sandbox, source).limit == "cpu_seconds"


@each_mechanism
@pytest.mark.parametrize("ending", ["first process ends", "stop", "close"])
def test_no_process_outlives_the_run(isolation, ending):
    with opened(isolation) as sandbox, open(os.devnull, "r+b") as nothing:
        sandbox.start([*PYTHON.argv, "-c", SLEEPING_ORPHANS], PYTHON.env, *[nothing.fileno()] * 3)
        eventually(lambda: sandbox.read_scratch("started") is not None)
        processes = list(map(psutil.Process, sandbox.pids()))
        assert len(processes) == 4
        if ending == "first process ends":
            processes[0].terminate()
            assert sandbox.wait(30) == -signal.SIGTERM
        else:
            getattr(sandbox, ending)()
        assert not any(map(alive, processes))


@pytest.mark.parametrize("name", MECHANISMS)
def test_no_process_or_folder_outlives_a_killed_grader(name):
    source = f"""
import time
from grader.sandbox import interpreter, launch, limits, process_sandbox
python = interpreter.bare_python()
sandbox = process_sandbox.open_process_sandbox([], launch.Isolation({name!r}), limits.Limits())
sandbox.start([*python.argv, "-c", {SLEEPING_ORPHANS!r}], python.env, 0, 2, 2)
while sandbox.read_scratch("started") is None: time.sleep(0.01)
print(sandbox.install("program", b""), *sandbox.pids(), flush=True)
time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE, cwd=ROOT, text=True) as grader:
        program, *pids = grader.stdout.readline().split()
        processes = [psutil.Process(int(pid)) for pid in pids]
        grader.kill()
    assert len(processes) == 4
    eventually(lambda: not any(map(alive, processes)) and not os.path.exists(program))


@each_mechanism
def test_a_child_is_as_contained_as_a_host(isolation):
    acts = [
        "open(FILE).read()",
        "open(FOLDER + '/new', 'w')",
        "open(PROGRAM, 'w')",
        "__import__('socket').create_connection(('127.0.0.1', TCP_PORT))",
        "os.kill(BYSTANDER, 15)",
        "os.kill(LAUNCHER, 0)",
        "open(f'/proc/{LAUNCHER}/mem', 'rb')",
        "__import__('ctypes').CDLL(None).ptrace(0x4206, LAUNCHER, 0, 0) and open('')",
    ]
    with Targets() as targets, opened(isolation) as sandbox:
        names = {**targets.names, "PROGRAM": str(sandbox.install("program", b""))}
        source = f"""
globals().update({names!r}, LAUNCHER=os.getppid())
for act in {acts!r}:
    if not os.fork():
        try: exec(act)
        except OSError: print('refused')
        os._exit(0)
    os.wait()
"""
        assert python(sandbox, source).output.decode().split() == ["refused"] * len(acts)
        assert targets.bystander.poll() is None
        assert not targets.files_changed()
        assert SECRET.encode() not in shell(sandbox, f"cat {targets.file}").output


@even_off
def test_a_program_that_cannot_start_is_our_fault(isolation):
    with opened(isolation) as sandbox, pytest.raises(GraderFault, match="No such file"):
        sandbox.run(["/bin/there-is-no-such-program"], {})


@each_mechanism
def test_addresses_are_the_same_in_every_run(isolation):
    with opened(isolation) as sandbox:
        assert len({python(sandbox, "print(id([]), id(None))").output for _ in range(3)}) == 1
