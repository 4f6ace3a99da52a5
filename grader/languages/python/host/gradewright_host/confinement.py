"""The limits that a fork puts on itself before it meets student code."""

from __future__ import annotations

import _thread
import binascii
import sys
from os import _exit

from . import threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SET_SECCOMP, _FILTER_MODE = 22, 2


def confinement(build: dict[str, Any]) -> Callable[[], None]:
    """Return the function that each run's fork calls."""
    import resource

    install_filter = filter_installer(binascii.a2b_base64(build["filter"])) if build["filter"] else None
    memory = (build["memory_mb"] + 64) << 20
    memory += (256 << 20) * bool(build.get("libraries", {}).get("preload"))  # What numpy reserves, and never uses.

    def confine() -> None:
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        if install_filter:
            install_filter()

    _thread.stack_size(threads.SMALL_STACK)
    return confine


def filter_installer(program: bytes) -> Callable[[], None]:
    """Return a function that adds a seccomp program to the process, or else ends it."""
    import ctypes

    prctl, word = ctypes.pythonapi.prctl, ctypes.c_size_t
    described = (ctypes.c_char_p * 2)(ctypes.c_char_p(len(program) // 8), program)  # It stands for a struct sock_fprog.
    arguments = (_SET_SECCOMP, word(_FILTER_MODE), described, word(0), word(0))

    def install() -> None:
        if prctl(*arguments) != 0:
            _exit(1)

    return install
