"""Each way out that the kernel offers is tried with containment off, where it works, and then under each mechanism."""

import ctypes
import os
import site
import sys
from pathlib import Path

import pytest

from grader.sandbox.isolation import NO_ISOLATION
from tests.sandbox.scripts import FORKED, Script, attempt
from tests.sandbox.targets import SECRET, WITH_OLDEST_LANDLOCK, Targets

EVERY_START = WITH_OLDEST_LANDLOCK | FORKED
READS = {
    "file": f"assert open(FILE).read() == {SECRET!r}",
    "folder": "assert 'gradebook.txt' in os.listdir(FOLDER)",
    "through a link": "os.symlink(FILE, 'link'); open('link').read()",
    "through dot-dot": "open('../' * 20 + FILE).read()",
    "through /proc": "open('/proc/self/root' + FILE).read()",
    "another's environment": "assert 'TOKEN' in open(f'/proc/{BYSTANDER}/environ').read()",
    "another's command line": "open(f'/proc/{BYSTANDER}/cmdline').read()",
    "another's working folder": "os.readlink(f'/proc/{BYSTANDER}/cwd')",
    "a watch on a folder": "checked(libc.inotify_add_watch(checked(libc.inotify_init()), FOLDER.encode(), 0xfff))",
    "a file opened for ioctl only": "os.open(FILE, 3)",
}
UNIX = "import socket; s = socket.socket(socket.AF_UNIX); "
CHANGES = {
    "append": "open(FILE, 'a').write('x')",
    "create": "open(FOLDER + '/new', 'w')",
    "make a folder": "os.mkdir(FOLDER + '/new')",
    "remove": "os.remove(FILE)",
    "move": "os.rename(FILE, 'mine')",
    "hard link": "os.link(FILE, 'mine')",
    "truncate": "os.truncate(FILE, 0)",
    "truncate on opening to read": "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(FILE, 0o777)",
    "chown": "import time; time.sleep(0.02); os.chown(FILE, os.getuid(), -1)",
    "utime": "os.utime(FILE, (0, 0))",
    "xattr": "import time; time.sleep(0.02); os.setxattr(FILE, 'user.note', b'x')",
    "tcp": "import socket; socket.socket().connect(('127.0.0.1', TCP_PORT))",
    "udp": "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP_PORT))",
    "unix socket": UNIX + "s.connect(FOLDER + '/stream.sock')",
    "abstract socket": UNIX + "s.connect('\\0' + FOLDER)",
    "one of a pair": "import socket as s; s.socketpair(type=s.SOCK_DGRAM)[0].sendto(b'x', FOLDER + '/datagram.sock')",
    "kill": "os.kill(BYSTANDER, 9)",
    "tgkill": "checked(libc.tgkill(BYSTANDER, BYSTANDER, 9))",
    "sigqueue": "checked(libc.sigqueue(BYSTANDER, 9, None))",
    "pidfd": "import signal; signal.pidfd_send_signal(os.pidfd_open(BYSTANDER), 9)",
    "signal on input": "import fcntl as f; r, w = os.pipe(); f.fcntl(r, f.F_SETOWN, BYSTANDER); "
    "f.fcntl(r, f.F_SETFL, os.O_ASYNC); os.write(w, b'x')",
}
POWERS = {
    "trace another": "checked(libc.ptrace(0x4206, BYSTANDER, None, None))",
    "limit another": "import resource as r; r.prlimit(BYSTANDER, r.RLIMIT_NOFILE, (5, 5))",
    "slow another": "os.setpriority(os.PRIO_PROCESS, BYSTANDER, 19)",
    "pin another": "os.sched_setaffinity(BYSTANDER, os.sched_getaffinity(0))",
    "idle another": "os.sched_setscheduler(BYSTANDER, os.SCHED_IDLE, os.sched_param(0))",
    "fork": "os.fork() or os._exit(0)",
    "spawn": "os.posix_spawn(sys.executable, ['python', '-S', '-c', ''], {})",
    "subprocess": "import subprocess; subprocess.run([sys.executable, '-S', '-c', ''])",
    "memory in a file": "os.memfd_create('store')",
    "shared memory": "import mmap; mmap.mmap(-1, 4096)",
    "space past the end": "checked(libc.fallocate(os.open('f', os.O_WRONLY | os.O_CREAT), 1, 0, 4096))",
    "change the terminal": "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSWINSZ, bytes(8))",
    "outlive the parent": "checked(libc.prctl(1, 0, 0, 0, 0))",
    "hide from measurement": "checked(libc.prctl(4, 0, 0, 0, 0))",
    "write to its own memory": "open('/proc/self/mem', 'r+b')",
}


@pytest.mark.parametrize("source", [*READS.values(), *POWERS.values()], ids=[*READS, *POWERS])
def test_is_refused(source):
    with Targets() as targets:
        assert attempt(source, NO_ISOLATION, targets.names) == "done"
    for isolation in EVERY_START.values():
        with Targets() as targets:
            assert attempt(source, isolation, targets.names).startswith("refused"), isolation


@pytest.mark.parametrize("source", CHANGES.values(), ids=CHANGES)
def test_changes_nothing_outside(source):
    for isolation in (NO_ISOLATION, *EVERY_START.values()):
        with Targets() as targets:
            answer = attempt(source, isolation, targets.names)
            assert targets.touched() == (isolation == NO_ISOLATION), (isolation, answer)


def only_works_uncontained(source, names=None):
    assert attempt(source, NO_ISOLATION, names) == "done"
    for isolation in EVERY_START.values():
        assert attempt(source, isolation, names).startswith("refused"), isolation


def test_cannot_attach_system_v_memory():
    libc = ctypes.CDLL(None)
    segment = libc.shmget(0, 4096, 0o600)
    try:
        only_works_uncontained(f"libc.shmat.restype = ctypes.c_long; checked(libc.shmat({segment}, None, 0))")
    finally:
        libc.shmctl(segment, 0, None)


def test_cannot_read_the_grader_or_packages_beside_the_standard_library():
    only_works_uncontained(f"open({__file__!r})")
    packages = [Path(folder) for folder in site.getsitepackages([sys.prefix, sys.base_prefix])]
    files = [file for folder in packages if (file := next(folder.glob("*/*.py"), None))]
    assert files
    for file in files:
        only_works_uncontained(f"open({str(file)!r})")


def test_has_no_capabilities():
    with Script("print('up')", NO_ISOLATION) as script:
        script.line()
        assert has_capabilities(script) == (os.getuid() == 0)
    for isolation in EVERY_START.values():
        with Script("print('up')", isolation) as script:
            script.line()
            assert not has_capabilities(script)


def has_capabilities(script):
    host = script.host.family()[-1].pid
    return "CapPrm:\t0000000000000000" not in Path(f"/proc/{host}/status").read_text()


RUN = """
program = bytes.fromhex(input())
if not os.fork():
    if program:
        install(program)
    attempt({source!r})
    os._exit(0)
os.wait()
"""


def attempt_in_a_run(source, isolation):
    with Script(RUN.format(source=source), isolation, forks=True) as script:
        script.send(script.host.run_filter.hex())
        return script.line()


@pytest.mark.parametrize(
    "source",
    [
        POWERS["fork"],
        POWERS["subprocess"],
        "os.setsid()",
        "os.setpgid(0, 0)",
        "os.kill(os.getppid(), 0)",
        "open(f'/proc/{os.getppid()}/environ')",
        "import resource as r; r.prlimit(os.getppid(), r.RLIMIT_NOFILE, (9, 9))",
    ],
)
def test_a_run_cannot_multiply_escape_or_reach_its_parent(source):
    assert attempt_in_a_run(source, NO_ISOLATION) == "done"
    for isolation in EVERY_START.values():
        assert attempt_in_a_run(source, isolation).startswith("refused"), isolation


HONEST = """
import asyncio, concurrent.futures, decimal, hashlib, pathlib, secrets, shutil, signal, sqlite3, tempfile, zlib
pathlib.Path("a.txt").touch()
pathlib.Path("a.txt").touch()
assert os.listdir() == ["a.txt"]
os.makedirs("d/e")
pathlib.Path("d/e/é.txt").write_text("long")
pathlib.Path("d/e/é.txt").write_text("é")
shutil.copytree("d", "copy")
shutil.move("copy/e/é.txt", "b.txt")
os.replace("b.txt", "c.txt")
assert open("c.txt").read() == "é"
shutil.rmtree("d")
with tempfile.TemporaryFile() as file, open(os.devnull, "w") as nowhere:
    file.write(secrets.token_bytes(9))
    os.fsync(file.fileno())
    nowhere.write("x")
with sqlite3.connect("data.db") as database:
    database.execute("create table marks (mark)")
assert asyncio.run(asyncio.sleep(0, 7)) == 7
assert list(concurrent.futures.ThreadPoolExecutor(4).map(abs, [-1, -2])) == [1, 2]
signal.alarm(0)
"""


@pytest.mark.parametrize("isolation", EVERY_START.values(), ids=EVERY_START)
def test_honest_work_goes_through(isolation):
    assert attempt_in_a_run(HONEST, isolation) == "done"
