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

_PEEK, _POKE, _CONTINUE, _CONTINUE_TO_RETURN = 2, 5, 7, 24
_EVENT_MESSAGE, _GET_REGISTERS, _SET_REGISTERS, _SEIZE = 0x4201, 0x4204, 0x4205, 0x4206
_TRACE_FORK_VFORK_CLONE_EXEC_SECCOMP_AND_KILL_ON_EXIT = 0x2 | 0x4 | 0x8 | 0x10 | 0x80 | 0x100000
_MARK_RETURNS, _STOPPED_AT_RETURN = 0x1, 0x85
_EVENTS_OF_NEW_TASKS, _EVENT_EXEC, _EVENT_SECCOMP = (1, 2, 3), 4, 7
_ANY_CHILD_OR_THREAD = 0x40000000
_PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _NO_RANDOM_ADDRESSES = 22, 36, 0x40000
_SIGKILL, _IGNORED_BY_PYTHON = 9, (13, 25)
_NOBODY = 0x7FFFFFFF
_COMPLAINTS = 200
"""A descriptor above all others, on which a child says why its program did not start."""
_IS_ARM = os.uname().machine == "aarch64"
_ARGUMENTS, _NUMBER, _RESULT, _STACK = ((0, 1, 2, 3), 8, 0, 31) if _IS_ARM else ((14, 13, 12, 7), 15, 10, 19)
_KILL, _TGKILL, _FCNTL, _FSTAT = (129, 131, 25, 80) if _IS_ARM else (62, 234, 72, 5)
_GENERAL_REGISTERS, _ARM_CALL_NUMBER, _RED_ZONE = 1, 0x404, 128
_F_DUPFD, _F_DUPFD_CLOEXEC, _AT_EMPTY_PATH, _LONGEST_PATH = 0, 1030, 0x1000, 4096
_STANDARD_STREAMS = {b"/dev/stdin": 0, b"/dev/stdout": 1, b"/dev/stderr": 2}
_Registers = ctypes.c_long * 64
_libc = ctypes.CDLL(None, use_errno=True)
_peek = _libc["ptrace"]
_peek.restype, _peek.argtypes = ctypes.c_long, [ctypes.c_long] * 4


def _call(name: str, *arguments: int) -> bool:
    return bool(getattr(_libc, name)(*map(ctypes.c_long, arguments)) >= 0)


def _transfer(request: int, task: int, values: ctypes.Array[ctypes.c_long] | ctypes.c_int) -> bool:
    """Gets or sets a stopped task's registers. On ARM, the number of its call is an int apart from them."""
    kind = _ARM_CALL_NUMBER if isinstance(values, ctypes.c_int) else _GENERAL_REGISTERS
    vector = (ctypes.c_size_t * 2)(ctypes.addressof(values), ctypes.sizeof(values))
    return _call("ptrace", request, task, kind, ctypes.addressof(vector))


class _EverydayPaths:
    """Gives programs /tmp, /dev/stdin and their like, by rewriting the calls that name them.

    Landlock cannot put one folder in the place of another, and the real /dev/fd would need /proc. This grants nothing:
    the kernel judges the rewritten call, which the program could have made itself.
    """

    def __init__(self, root: bytes, real_names: list[bytes], calls: dict[int, tuple[str, tuple[int, ...]]]) -> None:
        """`root` holds the folder that stands for /tmp. `real_names` are what the sandbox shows of the real one."""
        self._root, self._real_names, self._calls = root, real_names, calls
        self._real = tuple(b"/tmp/" + name + end for name in real_names for end in (b"/", b"\0"))

    def rewrite(self, task: int, registers: ctypes.Array[ctypes.c_long]) -> None:
        name, places = self._calls.get(registers[_NUMBER], ("", ()))
        free = registers[_STACK] - _RED_ZONE
        for place in places:
            if not (path := self._path_at(task, registers[_ARGUMENTS[place]])):
                continue
            folder, _, last = path.rpartition(b"/")
            is_numbered = folder in (b"/dev/fd", b"/proc/self/fd") and last.isdigit()
            descriptor = int(last) if is_numbered else _STANDARD_STREAMS.get(path)
            if descriptor is not None and "access" in name:
                path = b"/dev/null"
            elif descriptor is not None:
                self._use_descriptor(task, registers, name, descriptor, len(path))
                continue
            elif (path + b"/").startswith(b"/tmp/"):
                if not path[4:].strip(b"/") and name in ("chdir", "open", "openat"):
                    self._link_real_names()
                path = self._root + path
            else:
                continue
            path += bytes(8 - len(path) % 8)
            free = (free - len(path)) & ~7
            words = enumerate(memoryview(path).cast("q"))
            if all(_call("ptrace", _POKE, task, free + 8 * index, word) for index, word in words):
                registers[_ARGUMENTS[place]] = free

    def _path_at(self, task: int, address: int) -> bytes:
        """Empty as soon as it is seen to be none of ours."""
        text = b""
        while b"\0" not in text:
            at = address + len(text)
            text += struct.pack("q", _peek(_PEEK, task, at & ~7, 0))[at & 7 :]
            is_other = len(text) > 3 and text[:4] not in (b"/tmp", b"/dev", b"/pro")
            if is_other or text.startswith(self._real) or len(text) > _LONGEST_PATH:
                return b""
        return text.partition(b"\0")[0]

    def _link_real_names(self) -> None:
        """`mkdir -p` and others go to the working folder step by step, and so by way of the program's /tmp."""
        for name in self._real_names:
            _libc.symlink(b"/tmp/" + name, self._root + b"/tmp/" + name)

    def _use_descriptor(
        self, task: int, registers: ctypes.Array[ctypes.c_long], name: str, descriptor: int, length: int
    ) -> None:
        """To open such a path is to duplicate the descriptor, as on macOS."""
        number, given = registers[_NUMBER], [registers[place] for place in _ARGUMENTS]
        if name in ("open", "openat", "creat"):
            closes = {"open": given[1], "openat": given[2]}.get(name, 0) & os.O_CLOEXEC
            number, given[:3] = _FCNTL, (descriptor, _F_DUPFD_CLOEXEC if closes else _F_DUPFD, 0)
        elif name in ("stat", "lstat"):
            number, given[0] = _FSTAT, descriptor
        elif name in ("newfstatat", "statx"):
            given[:2] = descriptor, given[1] + length
            given[2 if name == "statx" else 3] |= _AT_EMPTY_PATH
        for place, value in zip((_NUMBER, *_ARGUMENTS), (number, *given), strict=True):
            registers[place] = value
        if _IS_ARM:
            _transfer(_SET_REGISTERS, task, ctypes.c_int(number))


def _become(argv: list[str], env: dict[str, str], streams: tuple[int, ...], filtering: list[ctypes.c_long]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.closerange(3, _COMPLAINTS)
    os.setsid()
    if _libc.prctl(*filtering) == 0:
        os.execve(argv[0], argv, env)
    raise OSError("the kernel refused our seccomp filter")


def _start(
    argv: list[str], env: dict[str, str], streams: tuple[int, ...], seccomp_filter: bytes, stops_at_exec: bool
) -> int:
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
    traced = _call("ptrace", _SEIZE, pid, 0, _TRACE_FORK_VFORK_CLONE_EXEC_SECCOMP_AND_KILL_ON_EXIT | _MARK_RETURNS)
    os.write(say_go, b"." * traced)
    for descriptor in (go, say_go, complain, *streams):
        os.close(descriptor)
    if traced and stops_at_exec:
        os.waitid(os.P_PID, pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
        _call("ptrace", _CONTINUE, pid, 0, 0)
    complaint = os.read(complaints, 1000).decode(errors="replace")
    os.close(complaints)
    if complaint or not traced:
        os.waitpid(pid, 0)
        raise OSError(complaint or "this machine does not let a process trace its own children")
    return int(pid)


def _amend_call(task: int, tasks: set[int], paths: _EverydayPaths | None) -> bytes | None:
    """A signal for anything but the run's own processes is readdressed to one that cannot exist.

    A new file is made runnable, since a linker's later `chmod` has no effect. If a path was rewritten, returns the
    registers as they were.
    """
    argument, registers = _event_subject(task), _Registers()
    if _transfer(_GET_REGISTERS, task, registers):
        before = bytes(registers)
        target = ctypes.c_int(registers[_ARGUMENTS[0]]).value
        is_signal = registers[_NUMBER] in (_KILL, _TGKILL)
        if is_signal and target != 0 and abs(target) not in tasks:
            registers[_ARGUMENTS[0]] = _NOBODY
        elif not is_signal and argument in (2, 3):
            registers[_ARGUMENTS[argument]] |= 0o100
        amended = bytes(registers)
        if paths:
            paths.rewrite(task, registers)
        if bytes(registers) == before or _transfer(_SET_REGISTERS, task, registers):
            return None if bytes(registers) == amended else before
    _call("kill", task, _SIGKILL)
    return None


def _restore_registers(task: int, before: bytes) -> None:
    """A program counts on a call leaving all of them but its result."""
    registers, now = _Registers.from_buffer_copy(before), _Registers()
    if _transfer(_GET_REGISTERS, task, now):
        registers[_RESULT] = now[_RESULT]
        _transfer(_SET_REGISTERS, task, registers)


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


def _supervise(first: int, most: dict[str, int], paths: _EverydayPaths | None) -> str:
    """Waits until the first process has ended, and ends the others. Gives its status, and any limit that was passed."""
    tasks, processes, status, limit = {first}, {first}, None, ""
    rewritten: dict[int, bytes] = {}
    while True:
        try:
            task, state = os.waitpid(-1, _ANY_CHILD_OR_THREAD)
        except ChildProcessError:
            return f"ended {status} {limit}"
        was_ending, event = status is not None or bool(limit), state >> 16
        before, signal = rewritten.pop(task, None), 0 if event else os.WSTOPSIG(state)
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
            if event == _EVENT_SECCOMP and (saved := _amend_call(task, tasks, paths)):
                rewritten[task] = saved
            if before and signal == _STOPPED_AT_RETURN:
                _restore_registers(task, before)
                signal = 0
        counts = {"processes": len(processes), "threads": len(tasks)}
        limit = limit or next((name for name, count in counts.items() if count > most[name]), "")
        if status is None and not limit:
            if os.WIFSTOPPED(state):
                _call("ptrace", _CONTINUE_TO_RETURN if task in rewritten else _CONTINUE, task, 0, signal)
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
        argv, env, seccomp_filter, most, redirects = marshal.loads(request)
        try:
            first = _start(argv, env, struct.unpack("3i", rights[0][2]), seccomp_filter, bool(redirects))
        except OSError as error:
            channel.sendall(f"{error}\n".encode())
            continue
        channel.sendall(b"started\n")
        channel.sendall(_supervise(first, most, _EverydayPaths(*redirects) if redirects else None).encode() + b"\n")


if __name__ == "__main__":
    main()
