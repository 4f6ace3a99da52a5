"""Sees from outside whether a program waits for input, in any language. Linux shows each thread's system call."""

import contextlib
import os
import platform
import struct
from typing import Literal

from grader.sandbox import measure

Waiting = Literal["no", "yes", "or a timer"]
_CALLS = {
    "x86_64": {0: "read", 19: "read", 7: "poll", 271: "ppoll", 23: "select", 270: "select", 232: "epoll", 281: "epoll"},
    "aarch64": {63: "read", 65: "read", 73: "ppoll", 72: "select", 22: "epoll"},
}.get(platform.machine(), {})
_NEGATIVE = 1 << 31


def can_be_seen() -> bool:
    with contextlib.suppress(OSError):
        if int(_read("/proc/sys/kernel/yama/ptrace_scope")) > 1:  # Then not even a parent may look.
            return False
    return bool(_CALLS) and os.path.exists("/proc/self/syscall")


class Watcher:
    """A watcher looks at one run. Nearly every run is a single thread, whose files in /proc it keeps open."""

    def __init__(self, first_pid: int, terminal: os.stat_result) -> None:
        self._pid, self._terminal = first_pid, terminal
        self._task = f"/proc/{first_pid}/task/{first_pid}"
        self._files: dict[str, int] = {}

    def waits(self) -> Waiting:
        try:
            if (call := self._read("syscall")).startswith(b"running"):
                return "no"
            fields = self._read("stat").rpartition(b")")[2].split(None, 18)
            if fields[0] == b"S" and fields[17] == b"1" and measure.LISTS_CHILDREN and not self._read("children"):
                return _answer(self._task, call.split(), self._terminal)
            return _family_waits(self._pid, self._terminal)
        except (FileNotFoundError, ProcessLookupError, PermissionError):  # A process is ending.
            return "no"

    def _read(self, name: str) -> bytes:
        if name not in self._files:
            self._files[name] = os.open(f"{self._task}/{name}", os.O_RDONLY)
        return os.pread(self._files[name], 4096, 0)

    def close(self) -> None:
        while self._files:
            os.close(self._files.popitem()[1])


def _family_waits(first_pid: int, terminal: os.stat_result) -> Waiting:
    """It waits if one thread is blocked on the terminal, and all others are asleep at the same moment."""
    if not (calls := _blocked_calls(first_pid)):
        return "no"
    answers = {_answer(task, call.split(), terminal) for task, call in calls.items()} - {"no"}
    if answers and len(calls) > 1:  # One thread may have woken another between two of our looks.
        turns = [_read(f"{task}/schedstat") for task in calls]
        if _blocked_calls(first_pid) != calls or turns != [_read(f"{task}/schedstat") for task in calls]:
            return "no"
    return "yes" if "yes" in answers else "or a timer" if answers else "no"


def _blocked_calls(first_pid: int) -> dict[str, bytes] | None:
    calls, pids = {}, [first_pid]
    for pid in pids:
        for thread in os.listdir(f"/proc/{pid}/task"):
            task = f"/proc/{pid}/task/{thread}"
            state = _read(f"{task}/stat").rpartition(b")")[2].split()[0]
            if state == b"Z":
                continue
            calls[task] = _read(f"{task}/syscall")
            if state != b"S" or calls[task].startswith(b"running"):
                return None
            pids += measure.children(int(thread))
    return calls


def _answer(task: str, call: list[bytes], terminal: os.stat_result) -> Waiting:
    kind, arguments = _CALLS.get(int(call[0])), [int(word, 16) for word in call[1:]]
    watched, has_timer = [], False
    if kind == "read":
        watched = arguments[:1]
    elif kind == "epoll":
        rows = [row.split() for row in _read(f"{task}/fdinfo/{arguments[0]}").splitlines() if row.startswith(b"tfd:")]
        watched, has_timer = [int(row[1]) for row in rows if int(row[3], 16) & 1], not arguments[3] & _NEGATIVE
    elif kind in ("poll", "ppoll"):
        entries = struct.iter_unpack("ihh", _read(f"{task}/mem", arguments[0], 8 * min(arguments[1], 64)))
        watched = [descriptor for descriptor, events, _ in entries if events & 1]
        has_timer = not arguments[2] & _NEGATIVE if kind == "poll" else bool(arguments[2])
    elif kind == "select" and arguments[1]:
        watched, has_timer = [0] * (_read(f"{task}/mem", arguments[1], 1)[0] & 1), bool(arguments[4])
    for descriptor in watched:
        with contextlib.suppress(FileNotFoundError):
            if os.path.samestat(os.stat(f"{task}/fd/{descriptor}"), terminal):
                return "or a timer" if has_timer else "yes"
    return "no"


def _read(path: str, offset: int = 0, size: int = 65536) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.pread(descriptor, size, offset)
    finally:
        os.close(descriptor)
