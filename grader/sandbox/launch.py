"""Starting one process under a mechanism."""

import contextlib
import functools
import os
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from grader.sandbox import bubblewrap, seccomp
from grader.sandbox.limits import Limits
from grader.sandbox.syscalls import architecture
from grader.sandbox.visible_files import View, view_of

MB = 2**20
_PID_TO_COME = 0x7A5B3C1D
_Start = Callable[..., "subprocess.Popen[Any]"]


@dataclass(frozen=True)
class Isolation:
    name: str
    """As each Result states it: "bubblewrap", "landlock" or "none"."""
    landlock_abi: int | None = None
    """Use no more of Landlock than this version has, as an older kernel would."""


NO_ISOLATION = Isolation("none")


@dataclass(frozen=True)
class HostCommand:
    argv: tuple[str, ...]
    env: Mapping[str, str]
    """The whole environment, but for a home and a user: nothing of the grader's is inherited."""
    readable: tuple[Path, ...]
    """What the toolchain needs, beyond the system's own libraries."""
    forks: bool = False
    """The host forks once for each run."""
    starts_processes: bool = False
    """The host is our launcher, under which programs may start others. See process_sandbox.py."""
    traced: bool = False
    """The host itself starts programs, and so runs under that launcher. See traced_host.py."""
    fork_servers: object = None
    """The `ForkServers` that start it, if with one more argument it is such a server. See fork_server.py."""
    serves_hosts: bool = False
    """It is such a server."""


def launch(
    command: HostCommand,
    isolation: Isolation,
    limits: Limits,
    scratch: Path,
    stdin: int,
    stdout: int,
    programs: Path | None = None,
) -> subprocess.Popen[bytes]:
    """The process leads a new session. Where it is contained, it dies with the thread that calls this."""
    # Left alone, the C library reserves 64 MB of addresses for each thread, which a limit on them would count.
    env = {"MALLOC_ARENA_MAX": "1", **user_environment(str(scratch)), **command.env}
    if sys.platform == "win32":
        env.setdefault("SYSTEMROOT", os.environ.get("SYSTEMROOT", ""))
    start: _Start = functools.partial(
        subprocess.Popen, env=env, cwd=scratch, stdin=stdin, stdout=stdout, stderr=stdout, start_new_session=True
    )
    if isolation.name == "none":
        return start(command.argv)
    view = replace(view_of(command.argv[0], command.readable), programs=str(programs) if programs else None)
    if isolation.name == "bubblewrap":
        return _in_bubblewrap(start, command, limits, view, str(scratch))
    if isolation.name == "landlock":
        return _in_landlock(start, command, limits, view, str(scratch), isolation.landlock_abi)
    raise OSError(f"there is no isolation named {isolation.name!r}")


def user_environment(scratch: str) -> dict[str, str]:
    """A made-up user, whose home and temporary folder are the one folder that it may write to."""
    folders = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch)
    return folders | dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student")


def _in_bubblewrap(
    start: _Start, command: HostCommand, limits: Limits, view: View, scratch: str
) -> subprocess.Popen[bytes]:
    """Bubblewrap waits for its options, and meanwhile gets its limits from outside. That spares a fork of ours."""
    program = bubblewrap.program()
    with _pipe() as (filter_fd, filter_pipe), _pipe() as (options_fd, options_pipe):
        filter_pipe.write(_seccomp_filter(command, bubblewrap.HOST_PID))
        filter_pipe.close()
        options = bubblewrap.options(view, scratch, command.argv[0], None if command.serves_hosts else filter_fd)
        passed = (options_fd,) if command.serves_hosts else (filter_fd, options_fd)
        process = start([program, "--args", str(options_fd), "--", *command.argv], pass_fds=passed)
        try:
            _rlimit_setter(command, limits)(process.pid)
            # In one piece. Should it get none, its root stays empty and the command cannot start.
            options_pipe.write(b"".join(os.fsencode(option) + b"\0" for option in options))
        except BaseException:
            process.kill()
            process.wait()
            raise
    return process


def _in_landlock(
    start: _Start, command: HostCommand, limits: Limits, view: View, scratch: str, newest: int | None
) -> subprocess.Popen[bytes]:
    from grader.sandbox import landlock

    program = _seccomp_filter(command, _PID_TO_COME)
    set_ceilings = _rlimit_setter(command, limits)
    with landlock.ruleset(view, scratch, newest) as rules:
        restrict = landlock.restrictor(rules)

        def before_exec() -> None:
            # This is a fork of a process with threads: it imports nothing and takes no lock.
            set_ceilings(os.getpid())
            restrict(program.replace(struct.pack("=I", _PID_TO_COME), struct.pack("=I", os.getpid())))

        return start(command.argv, preexec_fn=before_exec)


def _seccomp_filter(command: HostCommand, pid: int) -> bytes:
    if command.serves_hosts:
        return b""
    if command.starts_processes:
        return seccomp.launcher_filter(architecture())
    return seccomp.host_filter(architecture(), pid=pid, forks=command.forks)


@contextlib.contextmanager
def _pipe() -> Iterator[tuple[int, BinaryIO]]:
    reader, writer = os.pipe()
    with open(reader, "rb"), open(writer, "wb") as pipe:
        yield reader, pipe


def _rlimit_setter(command: HostCommand, limits: Limits) -> Callable[[int], None]:
    """What the kernel holds by itself. Most lie well above Limits, so that the student hears of the limit first."""
    import resource

    wanted = {
        # A runtime reserves far more addresses than it uses.
        resource.RLIMIT_AS: (2 * limits.memory_mb + 2 * limits.threads + 2304) * MB,
        resource.RLIMIT_FSIZE: limits.disk_mb * MB + 1,
        resource.RLIMIT_CPU: int(2 * limits.total_cpu_seconds) + 60,
        # It counts every thread of the user's, in any program.
        resource.RLIMIT_NPROC: _threads_on_this_machine() + limits.threads + 4096,
        resource.RLIMIT_NOFILE: 1024,
        resource.RLIMIT_SIGPENDING: 1024,
        resource.RLIMIT_STACK: 8 * MB,
        # Too small for a file, and the one value that also stops a dump from being piped to a crash reporter.
        resource.RLIMIT_CORE: 1,
    }
    if command.starts_processes:
        del wanted[resource.RLIMIT_AS]  # Sanitizers and some runtimes reserve terabytes, and touch little of them.
    for kind, value in wanted.items():
        if (ours := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            wanted[kind] = min(value, ours)
    # A program may ask for a deeper stack, as in a terminal. What it uses of that is measured with its memory.
    most = wanted | {resource.RLIMIT_STACK: resource.getrlimit(resource.RLIMIT_STACK)[1]}

    def apply(pid: int) -> None:
        # Should the machine run short of memory, the kernel ends a host first.
        with contextlib.suppress(OSError), open(f"/proc/{pid}/oom_score_adj", "wb", buffering=0) as preference:
            preference.write(b"1000")
        for kind, value in wanted.items():
            resource.prlimit(pid, kind, (value, most[kind]))

    return apply


def _threads_on_this_machine() -> int:
    with open("/proc/loadavg", "rb") as load:
        return int(load.read().split()[3].partition(b"/")[2])
