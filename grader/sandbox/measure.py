"""What a host's processes use, seen from outside, where a student cannot forge it."""

import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

LISTS_CHILDREN = sys.platform == "linux" and os.path.exists("/proc/thread-self/children")
_UNSEEN_FILE_BYTES = 2 * 2**20
"""A removed file that is only mapped has a size that we cannot ask for. It counts as this."""


class Process(Struct, frozen=True):
    pid: int
    cpu_seconds: float
    """With that of the children it has waited for."""
    own_cpu_seconds: float
    memory_mb: float
    threads: int


def family(pid: int, *, every_thread: bool = False) -> list[Process]:
    """The process and those below it, parents first. Only with `every_thread` those that later threads started."""
    if sys.platform != "linux" or not LISTS_CHILDREN:
        return _family_by_psutil(pid)
    found = []
    waiting = [pid]
    while waiting:
        pid = waiting.pop(0)
        with contextlib.suppress(OSError, IndexError):
            fields = _status(f"/proc/{pid}")
            pages = int(fields[21]) or int(_status(_live_thread(pid))[21])
            cpu, own_cpu = (sum(map(int, fields[11:end])) / os.sysconf("SC_CLK_TCK") for end in (15, 13))
            found.append(Process(pid, cpu, own_cpu, pages * os.sysconf("SC_PAGE_SIZE") / 2**20, int(fields[17])))
            for thread in map(int, os.listdir(f"/proc/{pid}/task")) if every_thread else [pid]:
                waiting += children(thread)
    return found


def children(pid: int) -> list[int]:
    """The children of one thread. Linux only."""
    try:
        return list(map(int, _read(f"/proc/{pid}/task/{pid}/children").split()))
    except OSError:
        return []


def threads(pid: int) -> int:
    """In a few microseconds. Linux only."""
    try:
        return os.stat(f"/proc/{pid}/task").st_nlink - 2
    except OSError:
        return 0


def running(pid: int) -> bool:
    """False once it has ended, even if nobody has waited for it yet. Linux only."""
    try:
        fields = _status(f"/proc/{pid}")
        return fields[0] not in b"ZX" or int(fields[17]) > 1
    except (OSError, IndexError):
        return False


def wants_cpu(pid: int) -> bool:
    """Whether a thread of it runs, or would if the machine had time for it. False where there is no /proc."""
    try:
        return any(_status(f"/proc/{pid}/task/{one}")[0] in b"RDt" for one in os.listdir(f"/proc/{pid}/task"))
    except (OSError, IndexError):
        return os.path.isdir("/proc/self")  # One has just ended, and its parent is about to go on.


def removed_files_size(pids: Iterable[int], scratch: Path) -> int:
    """The disk space of files that they have removed and still hold. Linux only."""
    return sum({inode: size for pid in pids for inode, size in _removed_files(pid, scratch).items()}.values())


def _removed_files(pid: int, scratch: Path) -> dict[int, int]:
    sizes: dict[int, int] = {}
    with contextlib.suppress(OSError, IndexError):
        thread = _live_thread(pid)
        for name in os.listdir(f"{thread}/fd"):
            with contextlib.suppress(OSError):
                status = os.stat(f"{thread}/fd/{name}")
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
        if (folder := os.fsencode(scratch)) in (maps := _read(f"{thread}/maps")):
            for line in maps.split(b"\n"):
                if folder in line and line.endswith(b" (deleted)"):
                    sizes.setdefault(int(line.split()[4]), _UNSEEN_FILE_BYTES)
    return sizes


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)  # `open` would make twice the system calls, for each run.
    try:
        return b"".join(iter(lambda: os.read(descriptor, 65536), b""))
    finally:
        os.close(descriptor)


def _status(folder: str) -> list[bytes]:
    """The fields of `stat` after the name, which the program chooses and which may hold anything."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _live_thread(pid: int) -> str:
    """A process whose first thread has ended shows no memory and no files of its own."""
    if _status(f"/proc/{pid}")[0] != b"Z":
        return f"/proc/{pid}"
    return f"/proc/{pid}/task/{os.listdir(f'/proc/{pid}/task')[-1]}"


def _family_by_psutil(pid: int) -> list[Process]:
    import psutil

    found = []
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                cpu, memory = process.cpu_times(), process.memory_info().rss / 2**20
                found.append(Process(process.pid, sum(cpu[:4]), sum(cpu[:2]), memory, process.num_threads()))
    return found
