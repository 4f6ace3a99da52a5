"""Containment with no helper program and no namespace: the new process restricts itself before it becomes the host."""

import contextlib
import ctypes
import dataclasses
import functools
import os
import struct
import sys
from collections.abc import Callable, Iterator

from grader.sandbox.syscalls import Call
from grader.sandbox.visible_files import DEVICES, View, inside

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICE_OR_SOCKET = 1 << 6 | 1 << 9 | 1 << 11
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_PR_SET_SECUREBITS, _ROOT_IS_ORDINARY = 28, 0b11
_CAPABILITY_VERSION = 0x20080522


class Kernel:
    """The C library's entry points, looked up ahead: between fork and exec, the loader's lock may be held."""

    def __init__(self) -> None:
        library = ctypes.CDLL(None, use_errno=True)
        self._functions = {name: library[name] for name in ("syscall", "prctl", "capset")}

    def call(self, name: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char]) -> int:
        widened = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
        answer: int = self._functions[name](*widened)
        if answer < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return answer


def version() -> int:
    """Raises OSError where the kernel has no Landlock."""
    return Kernel().call("syscall", _CREATE_RULESET, 0, 0, 1)


@contextlib.contextmanager
def ruleset(view: View, scratch: str, newest: int | None) -> Iterator[int]:
    """Yields a descriptor with the rules for one host, in no version of Landlock after `newest`."""
    kernel, abi = Kernel(), min(version(), newest or sys.maxsize)
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    tcp = 0b11 if abi >= 4 else 0
    sockets_and_signals = 0b11 if abi >= 6 else 0
    attributes = struct.pack("=QQQ", handled, tcp, sockets_and_signals)
    rules = kernel.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)

    own = {scratch: handled & ~_MAKE_DEVICE_OR_SOCKET & ~(0 if view.programs else _EXECUTE)}
    if view.programs:
        own[view.programs] = _READ_DIR | _READ_FILE | _EXECUTE
        own[f"{view.programs}/tmp"] = own[scratch]
    try:
        for path, rights in [*_lasting_grants(dataclasses.replace(view, programs=None)), *own.items()]:
            _grant(kernel, rules, path, rights)
        yield rules
    finally:
        os.close(rules)


def restricting(rules: int) -> Call:
    return ("syscall", _RESTRICT_SELF, rules, 0)


def restrictor(rules: int) -> Callable[[bytes], None]:
    """Returns what the new process calls, with its seccomp program. Only a fork server has none."""
    kernel = Kernel()

    def restrict(program: bytes) -> None:
        kernel.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        with contextlib.suppress(OSError):  # Else root's every exec looks like a gain, which resets `personality`.
            kernel.call("prctl", _PR_SET_SECUREBITS, _ROOT_IS_ORDINARY, 0, 0, 0)
        # With no new privileges, not even root gets these back at exec.
        kernel.call("capset", ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION, 0)), bytes(24))
        kernel.call("prctl", _PR_SET_PDEATHSIG, 9, 0, 0, 0)
        kernel.call(*restricting(rules))
        if not program:
            return
        code = ctypes.create_string_buffer(program)
        kernel.call("prctl", _PR_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, ctypes.addressof(code)), 0, 0)

    return restrict


def _grant(kernel: Kernel, rules: int, path: str, rights: int) -> None:
    try:
        handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except (FileNotFoundError, PermissionError):
        return
    try:
        kernel.call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, handle), 0)
    finally:
        os.close(handle)


@functools.lru_cache(maxsize=16)
def _lasting_grants(view: View) -> tuple[tuple[str, int], ...]:
    return tuple(_grants(view))


def _grants(view: View) -> Iterator[tuple[str, int]]:
    for device in DEVICES:
        yield device, _READ_FILE | (_WRITE_FILE if device == os.devnull else 0)
    for path in view.readable:
        if os.path.isdir(path):
            yield path, _READ_DIR
        for part in _entries_not_hidden(path, view.hidden):
            yield part, _READ_FILE | _EXECUTE


def _entries_not_hidden(path: str, hidden: tuple[str, ...]) -> Iterator[str]:
    """Landlock cannot take back part of a folder, so one that holds something hidden is granted entry by entry."""
    within = tuple(folder for folder in hidden if inside(folder, path))
    if not within:
        yield path
        return
    with os.scandir(path) as entries:
        parts = [entry.path for entry in entries if entry.path not in within and not entry.is_symlink()]
    for part in parts:
        yield from _entries_not_hidden(part, within)
