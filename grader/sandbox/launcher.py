"""The first process in a sandbox where processes may start. It starts each program, and traces all its processes.

A new process or thread stands still until we have counted it, so a program that forks for ever is stopped at the limit,
as root too. Should we die, the kernel kills every process that we trace. This file runs inside the sandbox, on the
standard library alone, and imports little so that it starts quickly.
"""

from __future__ import annotations

import _socket
import ctypes
import marshal
import os
import struct
import sys

_CONTINUE, _EVENT_MESSAGE, _GET_REGISTERS, _SET_REGISTERS, _SEIZE = 7, 0x4201, 0x4204, 0x4205, 0x4206
_TRACE_FORK_VFORK_CLONE_EXEC_SECCOMP_AND_KILL_ON_EXIT = 0x2 | 0x4 | 0x8 | 0x10 | 0x80 | 0x100000
_EVENTS_OF_NEW_TASKS, _EVENT_EXEC, _EVENT_SECCOMP = (1, 2, 3), 4, 7
_ANY_CHILD_OR_THREAD = 0x40000000
_PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _NO_RANDOM_ADDRESSES = 22, 36, 0x40000
_SIGKILL, _IGNORED_BY_PYTHON = 9, (13, 25)
_NOBODY = 0x7FFFFFFF
_COMPLAINTS = 200
"""A descriptor above all others, on which a child says why its program did not start."""
_ARGUMENTS, _TGKILL = {"x86_64": ((14, 13, 12, 7), 234), "aarch64": ((0, 1, 2, 3), 131)}[os.uname().machine]
_libc = ctypes.CDLL(None, use_errno=True)


def _call(name: str, *arguments: int) -> bool:
    return bool(getattr(_libc, name)(*map(ctypes.c_long, arguments)) >= 0)


def _become(argv: list[str], env: dict[str, str], streams: tuple[int, ...], filtering: list[ctypes.c_long]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.closerange(3, _COMPLAINTS)
    os.setsid()
    if _libc.prctl(*filtering) == 0:
        os.execve(argv[0], argv, env)
    raise OSError("the kernel refused our seccomp filter")


def _start(argv: list[str], env: dict[str, str], streams: tuple[int, ...], seccomp_filter: bytes) -> int:
    """The child goes on only once it is traced. Raises OSError if it cannot be, or the program cannot start."""
    (go, say_go), (complaints, complain) = os.pipe(), os.pipe()
    code = ctypes.create_string_buffer(seccomp_filter)
    program = (ctypes.c_size_t * 2)(len(seccomp_filter) // 8, ctypes.addressof(code))
    filtering = list(map(ctypes.c_long, (_PR_SET_SECCOMP, 2, ctypes.addressof(program), 0, 0)))
    # Each page that the child touches is copied. With one thread, it has no need of the upkeep that `os.fork` does.
    if (pid := _libc.fork()) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    if not pid:
        try:
            os.close(say_go)
            os.dup2(complain, _COMPLAINTS, inheritable=False)
            if os.read(go, 1):
                _become(argv, env, streams, filtering)
        except OSError as error:
            os.write(_COMPLAINTS, str(error).encode())
        finally:
            os._exit(127)
    traced = _call("ptrace", _SEIZE, pid, 0, _TRACE_FORK_VFORK_CLONE_EXEC_SECCOMP_AND_KILL_ON_EXIT)
    os.write(say_go, b"." * traced)
    for descriptor in (go, say_go, complain, *streams):
        os.close(descriptor)
    complaint = os.read(complaints, 1000).decode(errors="replace")
    os.close(complaints)
    if complaint or not traced:
        os.waitpid(pid, 0)
        raise OSError(complaint or "this machine does not let a process trace its own children")
    return int(pid)


def _amend_call(task: int, tasks: set[int]) -> None:
    """A signal for anything but the run's own processes is readdressed to one that cannot exist.

    A new file is made runnable, since a linker's later `chmod` has no effect.
    """
    argument = _event_subject(task)
    registers = (ctypes.c_long * 64)()
    vector = (ctypes.c_size_t * 2)(ctypes.addressof(registers), ctypes.sizeof(registers))
    if _call("ptrace", _GET_REGISTERS, task, 1, ctypes.addressof(vector)):
        value = ctypes.c_int(registers[_ARGUMENTS[argument]]).value
        if not argument and (value == 0 or abs(value) in tasks):
            return
        registers[_ARGUMENTS[argument]] = value | 0o100 if argument else _NOBODY
        if _call("ptrace", _SET_REGISTERS, task, 1, ctypes.addressof(vector)):
            return
    _call("kill", task, _SIGKILL)


def _event_subject(task: int) -> int:
    """The new task of a fork, the id that a thread had before its exec, or what the filter says of a call."""
    subject = ctypes.c_ulong()
    _call("ptrace", _EVENT_MESSAGE, task, 0, ctypes.addressof(subject))
    return subject.value


def _is_ours(task: int) -> bool:
    """False if it has ended and been collected already: events do not arrive in order."""
    try:
        os.waitid(os.P_PID, task, os.WEXITED | os.WNOHANG | os.WNOWAIT | _ANY_CHILD_OR_THREAD)
    except ChildProcessError:
        return False
    return True


def _is_process(task: int) -> bool:
    return _call("syscall", _TGKILL, task, task, 0)


def _supervise(first: int, most: dict[str, int]) -> str:
    """Waits until the first process has ended, and ends the others. Gives its status, and any limit that was passed."""
    tasks, processes, status, limit = {first}, {first}, None, ""
    while True:
        try:
            task, state = os.waitpid(-1, _ANY_CHILD_OR_THREAD)
        except ChildProcessError:
            return f"ended {status} {limit}"
        was_ending, event = status is not None or bool(limit), state >> 16
        if not os.WIFSTOPPED(state):
            tasks.discard(task)
            processes.discard(task)
            status = os.waitstatus_to_exitcode(state) if task == first else status
        else:
            new = [task, *filter(_is_ours, [_event_subject(task)] if event in _EVENTS_OF_NEW_TASKS else [])]
            processes.update(one for one in new if one not in tasks and _is_process(one))
            tasks.update(new)
            if event == _EVENT_EXEC and (former := _event_subject(task)) != task:
                tasks.discard(former)
            if event == _EVENT_SECCOMP:
                _amend_call(task, tasks)
        counts = {"processes": len(processes), "threads": len(tasks)}
        limit = limit or next((name for name, count in counts.items() if count > most[name]), "")
        if status is None and not limit:
            if os.WIFSTOPPED(state):
                _call("ptrace", _CONTINUE, task, 0, 0 if event else os.WSTOPSIG(state))
        else:
            for one in tasks & {task} if was_ending else tasks:
                _call("kill", one, _SIGKILL)


def main() -> None:
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 0)
    _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # So that an orphan stays where it is measured.
    _call("personality", _NO_RANDOM_ADDRESSES)  # Each program inherits it. Some containers refuse this.
    for signal in _IGNORED_BY_PYTHON:
        _call("signal", signal, 0)
    channel.sendall(b"ready\n")
    while True:
        header, rights, _, _ = channel.recvmsg(4, _socket.CMSG_SPACE(12))
        if not header:
            return
        request = channel.recv(int.from_bytes(header, sys.byteorder), _socket.MSG_WAITALL)
        argv, env, seccomp_filter, most = marshal.loads(request)
        try:
            first = _start(argv, env, struct.unpack("3i", rights[0][2]), seccomp_filter)
        except OSError as error:
            channel.sendall(f"{error}\n".encode())
            continue
        channel.sendall(b"started\n")
        channel.sendall(_supervise(first, most).encode() + b"\n")


if __name__ == "__main__":
    main()
