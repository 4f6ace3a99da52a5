"""Which system calls a host may make, as programs for the kernel's seccomp filter.

It is a list of what is allowed, so a call that a later kernel adds is refused. One policy serves both mechanisms and
every Landlock version: a submission behaves alike under each, and what the oldest Landlock misses is closed here.
"""

import errno
import functools
import struct
from collections.abc import Iterable, Mapping

from grader.sandbox.syscalls import Architecture

Instructions = list[bytes]

_LOAD, _AND, _JUMP_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16

_FREE = """
    read write futex mprotect munmap close fstat newfstatat stat lstat statx lseek brk mremap madvise msync mincore
    pread64 pwrite64 readv writev preadv pwritev sendfile fadvise64 ftruncate flock dup dup2 dup3 close_range pipe pipe2
    access faccessat faccessat2 getdents getdents64 getcwd chdir fchdir readlink readlinkat statfs fstatfs umask creat
    mkdir mkdirat rmdir unlink unlinkat rename renameat link linkat symlink symlinkat
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom shutdown getsockname getpeername getsockopt
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait rt_sigsuspend sigaltstack restart_syscall
    pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups getrusage getrlimit
    setrlimit uname sysinfo getrandom getcpu sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max membarrier rseq set_robust_list set_tid_address arch_prctl
    execve wait4 waitid exit exit_group
"""
# Refused as "not permitted", which reads better than the "not implemented" of all that is not named.
_FORBIDDEN = "socket connect bind vfork setsid setpgid ptrace tkill truncate mknod mknodat setpriority"
# These report success and do nothing. Landlock does not confine them, yet a library's "copy this file" makes them.
_IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat fsync fdatasync"
# Libraries carry on after "not supported". Space taken by fallocate would escape the limit on a file's size.
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
"""

# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX: nothing that changes a terminal or a file.
_IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# TCSETS and TCSETS2, each in its three forms. The only terminal that a program under the launcher has is its own.
_TERMINAL_SETTINGS = (0x5402, 0x5403, 0x5404, 0x402C542B, 0x402C542C, 0x402C542D)
# Duplicates, flags and locks. Not F_SETOWN, which signals any process, nor leases, which stall one.
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030)
# PR_SET_NAME, PR_GET_NAME, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS
_PRCTLS = (15, 16, 22, 38)
_PR_SET_PDEATHSIG, _SIGKILL, _SIGCHLD = 1, 9, 17
_CLONE_THREAD = 0x100 | 0x400 | 0x800 | 0x10000  # One memory, one table of files, one set of handlers, one process.
_CLONE_BOOKKEEPING = 0x200 | 0x40000 | 0x80000 | 0x100000 | 0x200000 | 0x400000 | 0x1000000
_CLONE_VM_AND_VFORK = 0x100 | 0x4000
_PR_SET_CHILD_SUBREAPER, _NO_RANDOM_ADDRESSES, _ASK_TRACER = 36, 0x40000, 0x7FF00000
_O_ACCMODE, _O_CREAT, _O_TRUNC = 0o3, 0o100, 0o1000
_MAP_SHARED_ANONYMOUS = 0x21
_AF_UNIX = _SOCK_STREAM = 1
_WORD = 0xFFFFFFFF
_AT_FDCWD = -100 & _WORD
PATH_CALLS = {
    **dict.fromkeys(("open", "creat", "stat", "lstat", "statfs", "access", "readlink", "execve"), (0,)),
    **dict.fromkeys(("chdir", "mkdir", "rmdir", "unlink"), (0,)),
    **dict.fromkeys(("openat", "newfstatat", "statx", "faccessat", "faccessat2", "readlinkat"), (1,)),
    **dict.fromkeys(("mkdirat", "unlinkat"), (1,)),
    **dict.fromkeys(("rename", "link", "symlink"), (0, 1)),
    **dict.fromkeys(("renameat", "renameat2", "linkat"), (1, 3)),
    "symlinkat": (0, 2),
}
"""The allowed calls that take a path, and which of their arguments are paths."""


def _instruction(operation: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, if_true, if_false, value)


def _allow() -> Instructions:
    return [_instruction(_RETURN, 0x7FFF0000)]


def _fail(error: int = errno.EPERM) -> Instructions:
    return [_instruction(_RETURN, 0x00050000 | error)]


def _if_argument_in(argument: int, values: Iterable[int], then: Instructions, mask: int = _WORD) -> Instructions:
    """Runs `then` if the argument's low half, all that the kernel reads of an int, is among `values`."""
    code = [_instruction(_LOAD, _ARGUMENTS_AT + 8 * argument)]
    if mask != _WORD:
        code.append(_instruction(_AND, mask))
    return code + _if_value_in(list(values), then)


def _if_value_in(values: list[int], then: Instructions) -> Instructions:
    jumps = [
        _instruction(_JUMP_EQUAL, value, later, 0 if later else len(then))
        for later, value in zip(reversed(range(len(values))), values, strict=True)
    ]
    return jumps + then if values else []


def _compile(architecture: Architecture, rules: Mapping[str, Instructions], otherwise: Instructions) -> bytes:
    code = [
        _instruction(_LOAD, _ARCHITECTURE_AT),
        _instruction(_JUMP_EQUAL, architecture.audit, 1, 0),
        _instruction(_RETURN, 0x80000000),  # The same numbers mean other calls in 32-bit mode: end the process.
        _instruction(_LOAD, _NUMBER_AT),
    ]
    for names, verdict in rules.items():
        numbers = [number for name in names.split() if (number := architecture.numbers[name]) is not None]
        code += _if_value_in(numbers, verdict)
    return b"".join(code + otherwise)


def _allow_threads() -> Instructions:
    return _if_argument_in(0, [_CLONE_THREAD], _allow(), _WORD & ~_CLONE_BOOKKEEPING)


def _allow_fork(more_flags: int) -> Instructions:
    """No flag may make a namespace, or hide the child from its tracer."""
    return _if_argument_in(0, [_SIGCHLD], _allow(), _WORD & ~(0x200000 | 0x1000000 | more_flags))


def _open(flags: int) -> Instructions:
    # Before its third version, Landlock lets "read only, but empty it first" through. It never sees access mode 3.
    unconfined = (_O_TRUNC, _O_ACCMODE, _O_ACCMODE | _O_TRUNC)
    return _if_argument_in(flags, unconfined, _fail(errno.EACCES), _O_ACCMODE | _O_TRUNC) + _allow()


@functools.cache
def host_filter(architecture: Architecture, *, pid: int, forks: bool) -> bytes:
    """For a whole host, whose own process id is `pid`."""
    own = {
        "clone": _allow_threads() + (_allow_fork(0) if forks else []) + _fail(),
        "fork": _allow() if forks else _fail(),
        "kill tgkill": _if_argument_in(0, [pid], _allow()) + _fail(),
    }
    return _compile(architecture, own | _common_rules(), _fail(errno.ENOSYS))


@functools.cache
def launcher_filter(architecture: Architecture) -> bytes:
    """For the launcher, which runs no student's code. Each program that it starts adds `traced_filter`."""
    own = {
        "clone": _allow_threads() + _allow_fork(_CLONE_VM_AND_VFORK) + _fail(),
        "fork vfork kill tgkill ptrace setsid setpgid getsid getpgid recvmsg capget": _allow(),
        "setresuid setresgid": _fail(0),  # make resets them to what they are, for each command.
        "ioctl": _if_argument_in(1, _TERMINAL_SETTINGS, _allow()) + _common_rules()["ioctl"],
        "personality": _if_argument_in(0, [_NO_RANDOM_ADDRESSES, _WORD], _allow()) + _fail(),
        "prctl": _if_argument_in(0, [_PR_SET_CHILD_SUBREAPER], _allow()) + _common_rules()["prctl"],
    }
    rules = {names: verdict for names, verdict in _common_rules().items() if names not in own}
    return _compile(architecture, own | rules, _fail(errno.ENOSYS))


@functools.cache
def traced_filter(architecture: Architecture, *, shows_paths: bool = False) -> bytes:
    """A program under the launcher traces nothing. The launcher sees each of its signals, and each file it creates.

    With `shows_paths`, it also sees each call that takes a path.
    """
    on_path = [_instruction(_RETURN, _ASK_TRACER | 1)] if shows_paths else _allow()

    def creating(flags: int) -> Instructions:
        """The launcher is told which argument is the mode."""
        return _if_argument_in(flags, [_O_CREAT], [_instruction(_RETURN, _ASK_TRACER | flags + 1)], _O_CREAT) + on_path

    rules = {"ptrace": _fail(), "kill tgkill": [_instruction(_RETURN, _ASK_TRACER)]}
    rules |= {"openat": creating(2), "open": creating(1)}
    if shows_paths:  # The C library's `fstat` is one of the first two, with a descriptor and no path.
        rules |= {
            "newfstatat statx": _if_argument_in(0, [_AT_FDCWD], on_path) + _allow(),
            " ".join(PATH_CALLS): on_path,
        }
    return _compile(architecture, rules, _allow())


def _common_rules() -> dict[str, Instructions]:
    """Where two rules name a call, the first holds."""
    die_with_parent = _if_argument_in(0, [_PR_SET_PDEATHSIG], _if_argument_in(1, [_SIGKILL], _allow()) + _fail())
    stream_pair = _if_argument_in(0, [_AF_UNIX], _if_argument_in(1, [_SOCK_STREAM], _allow(), 0xF) + _fail())
    return {
        _FREE: _allow(),
        # Shared memory stays allocated when it is no longer mapped, where no limit would count it.
        "mmap": _if_argument_in(3, [_MAP_SHARED_ANONYMOUS], _fail(), _MAP_SHARED_ANONYMOUS) + _allow(),
        "openat": _open(2),
        "open": _open(1),
        "ioctl": _if_argument_in(1, _IOCTLS, _allow()) + _fail(errno.ENOTTY),
        "fcntl": _if_argument_in(1, _FCNTLS, _allow()) + _fail(),
        "prlimit64": _if_argument_in(0, [0], _allow()) + _fail(),
        "prctl": _if_argument_in(0, _PRCTLS, _allow()) + die_with_parent + _fail(errno.EINVAL),
        # Event loops need a connected pair. A pair of datagram sockets could send to any address.
        "socketpair": stream_pair + _fail(),
        # Any flag but "do not replace" and "exchange" would make a device file.
        "renameat2": _if_argument_in(4, [0, 1, 2], _allow()) + _fail(errno.EINVAL),
        # "Set the time to now" has to fail: `touch` takes success to mean that the file is there.
        # For a file that is open already, it is.
        "utimensat": _if_argument_in(1, [0], _fail(0)) + _if_argument_in(2, [0], _fail()) + _fail(0),
        _FORBIDDEN: _fail(),
        _IGNORED: _fail(0),
        _UNSUPPORTED: _fail(errno.EOPNOTSUPP),
    }


def run_filter(architecture: Architecture) -> bytes:
    """What the child of a host that forks adds to `host_filter`. Short, as the kernel compiles it for each run."""
    return _compile(architecture, {"clone": _allow_threads() + _fail(), "fork execve kill tgkill": _fail()}, _allow())
