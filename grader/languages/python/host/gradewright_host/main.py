"""The host's main loop. It serves one submission, each run in a fork of a process that never runs student code."""

from __future__ import annotations

import _thread
import binascii
import gc
import os
import sys
from os import _exit

from . import streams, terminal, threads
from .determinism import Determinism
from .jupyter import Jupyter
from .run import Run, RunEnded
from .ticker import tick_by_signal, tick_by_thread
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


def main() -> None:
    wire = Wire()
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (0, 1):
            msvcrt.setmode(descriptor, os.O_BINARY)
    build = wire.receive()[1]
    confine = _confinement(build) if build["forks"] else None
    run = _prepare(build, wire)
    by_thread = build["real_time"] or not confine
    # What a C library mutters there would pass for the program's output. The program's own errors go by `Streams`.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    gc.freeze()
    if confine is None:
        _serve(run, wire, by_thread=by_thread)
    while True:
        if (child := os.fork()) == 0:
            confine()
            _serve(run, wire, by_thread=by_thread)
        if status := os.waitpid(child, 0)[1]:
            wire.send("died", os.waitstatus_to_exitcode(status))
            wire.flush()


def _prepare(build: dict[str, Any], wire: Wire) -> Run:
    sys.path.pop()
    sys.argv = [""]
    determinism = Determinism(always_real=build["always_real"])
    run = Run(wire, build, determinism)
    terminal.furnish()
    run.streams.install()
    if build["in_jupyter"]:
        Jupyter().install()
    changes: dict[str, Callable[[Any], None]] = {
        "threading": lambda module: threads.size_stacks(module, run.allow_thread),
        "multiprocessing.pool": threads.pool_without_shared_memory,
        "logging": lambda module: streams.capture_logging(run.log, module),
        "getpass": streams.answer_passwords,
        "subprocess": terminal.ignore_screen_commands,
    }
    determinism.install(changes)
    if "libraries" in build:
        from .libraries import offer

        offer(build["libraries"])
    for name in build["preload"]:
        try:  # noqa: SIM105
            __import__(name)
        except Exception:
            pass  # The student's own import will say so.
    run.modules.install()
    return run


def _serve(run: Run, wire: Wire, *, by_thread: bool) -> NoReturn:
    try:
        run.clock.own_threads = int(by_thread)
        (tick_by_thread if by_thread else tick_by_signal)(run.tick)
        while True:
            wire.send("ready")
            while (request := wire.receive())[0] != "start":
                pass
            run.start(request[1])
            try:  # noqa: SIM105
                run.serve()
            except RunEnded:
                pass
            run.renew()  # Not before: the exception holds the frames of the run, and all that they hold.
    finally:
        _exit(1)


def _confinement(build: dict[str, Any]) -> Callable[[], None]:
    """Return the function with which each fork limits itself before it meets student code."""
    import resource

    install_filter = _filter_installer(binascii.a2b_base64(build["filter"])) if build["filter"] else None
    memory = (build["memory_mb"] + 64) << 20
    memory += (256 << 20) * bool(build.get("libraries", {}).get("preload"))  # What numpy reserves, and never uses.

    def confine() -> None:
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        if install_filter:
            install_filter()

    _thread.stack_size(threads.SMALL_STACK)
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
