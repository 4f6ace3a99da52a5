"""The host's main loop. It serves one submission, each run in a fork of a process that never runs student code."""

from __future__ import annotations

import gc
import os
import sys
from os import _exit

from . import streams, terminal, threads
from .confinement import confinement
from .determinism import Determinism
from .jupyter import Jupyter
from .patching import WorkingFolder
from .run import Run, RunEnded
from .ticker import tick_by_signal, tick_by_thread
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, NoReturn


def main() -> None:
    ahead = _serve_hosts(sys.argv[2]) if sys.argv[2:] else {}
    wire = Wire()
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (0, 1):
            msvcrt.setmode(descriptor, os.O_BINARY)
    build = wire.receive()[1]
    if any(name.partition(".")[0] in ("random", "secrets") for name in build["preload"]):
        sys.modules.update(ahead)
    confine = confinement(build) if build["forks"] else None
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


def _serve_hosts(isolation: str) -> dict[str, ModuleType]:
    """Be a fork server. Each new host returns, with `random` and its imports, should its program want them."""
    import resource  # noqa: F401

    known = set(sys.modules)
    with_hook, vars(os)["register_at_fork"] = os.register_at_fork, lambda **_: None
    import random  # noqa: F401  # Each fork would seed it anew, though the host answers for it.

    vars(os)["register_at_fork"] = with_hook

    ahead = {name: sys.modules.pop(name) for name in sorted(sys.modules.keys() - known)}
    from .fork_server import await_fork

    await_fork(in_namespaces=isolation == "bubblewrap")
    WorkingFolder.note()
    return ahead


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
