"""Serves one submission: run after run, each in a fork of a process that never runs student code."""

from __future__ import annotations

import binascii
import gc
import os
import sys
from os import _exit

from .chance import steer
from .clock import make_virtual
from .modules import Modules
from .run import Over, Run
from .streams import capture_logging
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

FLUSH_SECONDS = 0.02


def main() -> None:
    wire = Wire()
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (0, 1):
            msvcrt.setmode(descriptor, os.O_BINARY)
    build = wire.receive()[1]
    wire.buffered = forks = build["forks"]
    confine = _confinement(build, wire) if forks else None
    run = _prepare(build, wire)
    if confine is None:
        _serve(run, wire)
    gc.freeze()
    while True:
        if (child := os.fork()) == 0:
            confine()
            _serve(run, wire)
        if status := os.waitpid(child, 0)[1]:
            wire.send("died", os.waitstatus_to_exitcode(status))
            wire.flush()


def _prepare(build: dict[str, Any], wire: Wire) -> Run:
    sys.path.pop()
    sys.argv = [""]
    modules = Modules(build)
    run = Run(wire, modules, self_contained=build["self_contained"])
    steer(run.chance)
    for name in build["preload"]:
        try:  # noqa: SIM105
            __import__(name)
        except Exception:
            pass  # The student's own import will say so.
    make_virtual(run.clock)
    capture_logging(run.log)
    run.streams.install()
    modules.install()
    return run


def _serve(run: Run, wire: Wire) -> NoReturn:
    try:
        while True:
            wire.send("ready")
            while (request := wire.receive())[0] != "start":
                pass
            run.start(request[1])
            try:
                run.serve()
            except Over:
                run.renew()
    finally:
        _exit(1)


def _confinement(build: dict[str, Any], wire: Wire) -> Callable[[], None]:
    """What each fork does to itself before it meets student code."""
    import resource

    signal = __import__("_signal")  # `signal` builds enums, which is slow.
    install_filter = _filter_installer(binascii.a2b_base64(build["filter"])) if build["filter"] else None
    memory = (build["memory_mb"] + 64) << 20

    def confine() -> None:
        signal.signal(signal.SIGALRM, wire.flush_on_alarm)
        signal.setitimer(signal.ITIMER_REAL, FLUSH_SECONDS, FLUSH_SECONDS)
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        if install_filter:
            install_filter()

    __import__("_thread").stack_size(1 << 20)
    return confine


def _filter_installer(program: bytes) -> Callable[[], None]:
    import ctypes

    class FilterProgram(ctypes.Structure):
        _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = (ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong)
    described = FilterProgram(len(program) // 8, program)
    set_seccomp, filter_mode = 22, 2

    def install() -> None:
        if prctl(set_seccomp, filter_mode, ctypes.addressof(described), 0, 0) != 0:
            _exit(1)

    return install
