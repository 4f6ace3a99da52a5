"""Hosts that are forks of one server share nothing. test_process.py and test_system_calls.py try the rest on them."""

import contextlib
import os
from pathlib import Path

import psutil
import pytest

from grader.grading.engine import Engine, Options
from grader.sandbox import bubblewrap
from grader.sandbox.fork_server import ForkServers
from tests.sandbox.misbehaviour import main_file
from tests.sandbox.scripts import FORKED, Script
from tests.sandbox.targets import MECHANISMS, SECRET, alive, descendants, eventually
from tests.support import submission

OBEDIENT = "while True: attempt(input())"
each_mechanism = pytest.mark.parametrize("isolation", FORKED.values(), ids=FORKED)


@pytest.fixture
def start():
    with contextlib.ExitStack() as stack:
        servers = stack.enter_context(contextlib.closing(ForkServers()))
        yield lambda isolation: stack.enter_context(Script(OBEDIENT, isolation, servers=servers))


def told(script, source):
    script.send(source)
    return script.line()


def server_of(script):
    return psutil.Process(script.host.family()[0].pid).parent()


@each_mechanism
def test_a_host_reaches_neither_its_neighbour_nor_its_server(isolation, start):
    first, second = start(isolation), start(isolation)
    assert first.is_forked and server_of(first) == server_of(second)
    assert told(first, "open('mine', 'w').write('7'); assert open('mine').read() == '7'") == "done"
    theirs = first.host.scratch
    for source in (
        f"open('{theirs}/mine')",
        f"open('../{theirs.name}/mine')",
        f"os.listdir('{theirs}')",
        f"open('{theirs}/new', 'w')",
        "open('../new', 'w')",
        "os.rename(os.getcwd(), '../moved')",
        f"checked(libc.umount2(b'{theirs.parent}', 2))",
        f"os.kill({first.host.family()[0].pid}, 0)",
        f"os.kill({server_of(first).pid}, 0)",
    ):
        assert told(second, source).startswith("refused"), source
    assert theirs.name not in told(second, "print(os.listdir('..'))")


@each_mechanism
def test_a_host_has_only_its_own_streams_folder_and_rights(isolation, start):
    start(isolation)
    script = start(isolation)
    assert told(script, f"assert os.getcwd() == os.environ['HOME'] == '{script.host.scratch}'") == "done"
    process = Path(f"/proc/{script.host.family()[0].pid}")
    streams = {link.name: os.readlink(link) for link in (process / "fd").iterdir()}
    assert sorted(streams) == ["0", "1", "2"] and len(set(streams.values())) == 1
    status = dict(line.split(":\t", 1) for line in (process / "status").read_text().splitlines() if ":\t" in line)
    assert {int(status[name], 16) for name in ("CapInh", "CapPrm", "CapEff", "CapAmb")} == {0}
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")


def memory_of(process):
    with open(f"/proc/{process.pid}/mem", "rb", buffering=0) as memory:
        ranges = (region.addr.split("-") for region in process.memory_maps(grouped=False) if "w" in region.perms)
        return b"".join(os.pread(memory.fileno(), int(end, 16) - int(at, 16), int(at, 16)) for at, end in ranges)


@pytest.mark.parametrize("isolation", MECHANISMS.values(), ids=MECHANISMS)
def test_the_server_learns_nothing_of_a_submission_and_ends_with_its_engine(isolation, greeting):
    before = set(descendants())
    with Engine(greeting, Options(isolation=isolation, debug=True)) as engine:
        result = engine.grade(submission(main_file("python", f"import os; print({SECRET!r}, os.getcwd())")))
        _, folder = result.checks[0].message.split(" | ")[0].split(SECRET)
        (server,) = (one for one in set(descendants()) - before if one.name().startswith("python"))
        memory = memory_of(server)
        assert Path(folder).parent.name.encode() in memory
        assert SECRET.encode() not in memory and Path(folder).name.encode() not in memory
    assert set(descendants()) <= before


@each_mechanism
def test_hosts_end_with_their_server_and_later_ones_start_without_it(isolation, start):
    first = start(isolation)
    host = psutil.Process(first.host.family()[0].pid)
    server_of(first).kill()
    eventually(lambda: not alive(host))
    assert told(later := start(isolation), "open('/etc/passwd')").startswith("refused")
    assert not later.is_forked


def test_a_fork_that_cannot_confine_itself_is_never_used(start, monkeypatch):
    monkeypatch.setattr(bubblewrap, "_FOR_NARROWING", {"CAP_SYS_ADMIN": 21})  # It cannot drop that one.
    script = start(FORKED["forked-bubblewrap"])
    assert not script.is_forked
    assert told(script, "open('/etc/passwd')").startswith("refused")
