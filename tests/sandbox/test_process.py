"""Limits, and the end of a host. Each greedy script asks for a small, fixed amount above the limit."""

import os
import subprocess
import tempfile
import threading

import psutil
import pytest

from grader.errors import GraderFault
from grader.sandbox import measure
from grader.sandbox.isolation import NO_ISOLATION, Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import Contained, HostCommand
from tests.sandbox.scripts import FORKED, Script, attempt
from tests.sandbox.targets import MECHANISMS, alive, descendants, eventually

SMALL = Limits(disk_mb=1, threads=4, memory_mb=8)
THREADS = """
import threading
for _ in range(50):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
"""
REMOVED = """
held = [open(str(n), 'w+b', buffering=0) for n in range(6)]
for file in held:
    os.remove(file.name)
    file.write(bytes(500_000))
"""
MAPPED = """
for n in range(6):
    with open(str(n), 'w+b', buffering=0) as file:
        os.remove(file.name)
        file.write(bytes(500_000))
        libc.mmap(None, 4096, 1, 1, file.fileno(), 0)
"""
GREEDY = {
    "threads": (THREADS, "threads"),
    "memory": ("held = b'x' * 230 * 2**20", "memory_mb"),
    "one file": ("attempt('''open('f', 'wb').write(bytes(2**21))''')", "disk_mb"),
    "empty files": ("for n in range(300): open(str(n), 'w').close()", "disk_mb"),
    "removed files": (REMOVED, "disk_mb"),
    "removed, closed and mapped files": (MAPPED, "disk_mb"),
}

EVERY_START = MECHANISMS | FORKED
each_mechanism = pytest.mark.parametrize("isolation", EVERY_START.values(), ids=EVERY_START)
even_off = pytest.mark.parametrize("isolation", [*EVERY_START.values(), NO_ISOLATION], ids=[*EVERY_START, "none"])


@pytest.fixture
def started():
    """Lists this test's processes, leaving out the warm compilers of others."""
    earlier = set(descendants())
    return lambda: [process for process in descendants() if process not in earlier]


@pytest.mark.parametrize(("source", "limit"), GREEDY.values(), ids=GREEDY)
def test_a_greedy_host_is_stopped_unasked_and_the_limit_named(source, limit, started):
    with Script(source + "\nprint('done')", NO_ISOLATION) as script:
        assert script.line() == "done"
        assert script.host.breach() is None
    for isolation in EVERY_START.values():
        with Script(source, isolation, SMALL) as script:
            eventually(lambda: any(process.status() == psutil.STATUS_STOPPED for process in started()))
            assert script.host.breach(thorough=False) == limit


@each_mechanism
def test_the_kernel_refuses_a_huge_file_or_mapping(isolation):
    for source in (
        "open('sparse', 'wb').truncate(2**26)",
        "import mmap; mmap.mmap(-1, 2**32, flags=mmap.MAP_PRIVATE, prot=0)",
    ):
        source = f"try:\n    {source}\nfinally:\n    [os.remove(name) for name in os.listdir()]"
        assert attempt(source, NO_ISOLATION) == "done"
        assert attempt(source, isolation).startswith("refused")


@even_off
def test_files_that_a_check_supplies_are_not_the_students_use(isolation):
    with Script("input(); print(len(open('data/big', 'rb').read()))", isolation, SMALL) as script:
        script.host.reset_scratch({"data/big": bytes(2**21)})
        script.send("")
        assert script.line() == str(2**21)
        assert script.host.breach() is None
        assert script.host.read_scratch("data/big") == bytes(2**21)


@even_off
def test_usage_counts_a_run_while_it_lasts_and_after(isolation):
    source = """
import time
if not os.fork():
    held = b'x' * 50 * 2**20
    while time.process_time() < 0.2: pass
    print('busy'); input(); os._exit(0)
os.wait(); print('over')
"""
    with Script(source, isolation, forks=True) as script:
        assert script.line() == "busy"
        during = script.host.usage()
        by_psutil = measure._family_by_psutil(script.host._process.pid)
        script.send("")
        assert script.line() == "over"
        after = script.host.usage()
    # The kernel rounds each of its counters down to a hundredth.
    assert after.cpu_seconds + 0.025 >= during.cpu_seconds >= 0.17
    assert during.memory_mb > 50 > after.memory_mb
    assert sum(process.memory_mb for process in by_psutil) == pytest.approx(during.memory_mb, abs=5)


@even_off
def test_kill_leaves_no_process_folder_or_open_file(isolation, started):
    open_before = len(os.listdir("/proc/self/fd"))
    with Script("if not os.fork():\n    print('up')\n    while True: pass", isolation, forks=True) as script:
        script.line()
        processes = started()
        assert len(processes) >= 3
        if script.is_forked:  # Its server lives on, until the script is closed.
            processes = [psutil.Process(one.pid) for one in script.host.family()]
        script.host.kill()
        eventually(lambda: not any(map(alive, processes)))
        assert not script.host.scratch.exists()
        assert script.host.usage().cpu_seconds == 0
    assert started() == []
    assert len(os.listdir("/proc/self/fd")) == open_before


@each_mechanism
def test_a_host_can_be_killed_before_it_has_started(isolation, started):
    for _ in range(5):
        Script("", isolation).close()
    assert started() == []


@each_mechanism
def test_a_host_outlives_the_thread_that_asked_for_it(isolation):
    made = []

    def start():
        made.append(Script("print('up'); print(input())", isolation))
        made[0].line()

    thread = threading.Thread(target=start)
    thread.start()
    thread.join()
    with made[0] as script:
        eventually(lambda: not os.path.exists(f"/proc/self/task/{thread.native_id}"))
        script.send("still here")
        assert script.line() == "still here"


@pytest.mark.parametrize("name", ["bubblewrap", "moat"])
def test_a_mechanism_that_is_gone_is_a_fault_and_never_a_weaker_start(name, tmp_path, monkeypatch, started):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    command = HostCommand(("/bin/sh", "-c", f"echo > {tmp_path}/ran"), {}, ())
    with pytest.raises(GraderFault, match=name):
        Contained(command, Isolation(name), Limits(), subprocess.DEVNULL, subprocess.DEVNULL)
    assert os.listdir(tmp_path) == []
    assert started() == []
