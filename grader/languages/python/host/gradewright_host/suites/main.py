"""The host of test suites. It imports the framework and the libraries once, and runs each suite in a fork.

It may serve a whole class, so a fork never touches the channel to the grader: all that it says is passed on as text.
"""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
from os import _exit

from ..cells import Progress
from ..confinement import confinement
from ..determinism import SuiteDeterminism
from ..jupyter import Jupyter
from ..libraries import offer
from ..terminal import furnish
from ..tracer import SuiteTracer
from .processes import Supervisor
from .runner import run_suite, warm_up
from .unguarded_modules import UnguardedModules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, BinaryIO, NoReturn

LONGEST_LINE = 3 << 20
WHERE_SECONDS = 0.25


class Channel:
    """Lines of JSON, on descriptors of its own, so that 0, 1 and 2 are the framework's to capture."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming: BinaryIO = os.fdopen(incoming, "rb")
        self.outgoing: BinaryIO = os.fdopen(outgoing, "wb")

    def send(self, *frame: object) -> None:
        self.outgoing.write(f"\0{json.dumps(frame)}\n".encode())
        self.outgoing.flush()

    def receive(self) -> list[Any]:
        try:
            request: list[Any] = json.loads(self.incoming.readline())
        except (OSError, ValueError):
            _exit(0)
        return request

    def await_one(self, *verbs: str) -> list[Any]:
        while (request := self.receive())[0] not in verbs:
            pass
        return request

    def report(self, line: str) -> bool:
        """False once the grader has heard enough."""
        self.send("callback", 0, "event", [line], 0, True)
        return bool(self.await_one("answer", "stop")[0] == "answer")

    def close(self) -> None:
        for stream in (self.incoming, self.outgoing):
            try:  # noqa: SIM105
                stream.close()
            except OSError:
                pass


def main() -> None:
    grader = Channel(os.dup(0), os.dup(1))
    build = grader.receive()[1]
    sys.path.pop()
    determinism = SuiteDeterminism(has_real_clock=bool(build.get("starts_programs")))
    furnish()
    Jupyter().install()
    offer(build["libraries"])
    if build["forks"]:
        warm_up(build["framework"])
    confine = confinement(build) if build["forks"] else None
    supervisor = Supervisor() if build.get("starts_programs") else None
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    gc.freeze()
    while True:
        grader.send("ready")
        settings = grader.await_one("start")[1]
        determinism.start({**settings, "first": None})
        request = grader.await_one("suite", "stop")
        if request[0] == "stop":
            continue
        plan = {**json.loads(request[1]), "skip": settings["skip"], "trace": settings.get("trace")}
        if confine is None:
            _run(plan, determinism, grader.report, grader.send, supervisor)
        _relay(plan, determinism, grader, confine)


def _run(
    plan: dict[str, Any],
    determinism: SuiteDeterminism,
    report: Callable[[str], bool],
    send: Callable[..., None],
    supervisor: Supervisor | None = None,
) -> NoReturn:
    tracer = SuiteTracer(plan["trace"], lambda events: send("trace", events)) if plan["trace"] else None

    def tell(**event: object) -> None:
        if tracer:
            tracer.end_test()
        if not report(json.dumps(event)):
            _exit(0)
        if event["event"] == "begin":
            determinism.begin_test(str(event["key"]))
        if tracer and event["event"] == "begin" and not event.get("group"):
            tracer.restart()

    determinism.measure_time_for(plan["sources"])
    Progress.start(plan, lambda place: send("statement", place))
    UnguardedModules(plan["unguarded"], lambda place: send("skipped", place)).install()
    try:
        send("value", run_suite(plan, tell, supervisor), 0)
    except MemoryError:
        send("limit", "memory_mb")
    finally:
        _exit(0)


def _relay(plan: dict[str, Any], determinism: SuiteDeterminism, grader: Channel, confine: Callable[[], None]) -> None:
    (from_parent, to_child), (from_child, to_parent) = os.pipe(), os.pipe()
    if (child := os.fork()) == 0:
        grader.close()
        os.close(to_child)
        os.close(from_child)
        confine()
        parent = Channel(from_parent, to_parent)
        _say_where_now_and_then(to_parent, set(plan["work"]))
        _run(plan, determinism, parent.report, parent.send)
    os.close(from_parent)
    os.close(to_parent)
    fork = Channel(from_child, to_child)
    vanished = _pass_on(fork, grader)
    fork.close()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if vanished:
        grader.send(*(("exit", status, 0) if status >= 0 else ("died", status)))


def _pass_on(fork: Channel, grader: Channel) -> bool:
    """True if the fork went without a last word."""
    try:
        while line := fork.incoming.readline(LONGEST_LINE):
            frame = json.loads(line[1:])
            if frame[0] in ("at", "statement", "skipped", "trace"):
                grader.send(frame[0], frame[1])
            elif frame[0] == "callback":
                if not grader.report(str(frame[3][0])):
                    return False
                fork.outgoing.write(b'["answer"]\n')
                fork.outgoing.flush()
            else:
                grader.send(*(("value", frame[1], 0) if frame[0] == "value" else ("limit", "memory_mb")))
                return False
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        pass
    return True


def _say_where_now_and_then(descriptor: int, work: set[str]) -> None:
    root = os.getcwd()

    def say(_: int, frame: FrameType | None) -> None:
        found: list[tuple[str, int, str]] = []
        while frame and len(found) < 20:
            if (path := frame.f_code.co_filename.removeprefix(f"{root}/")) in work:
                found.append((path, frame.f_lineno or 0, frame.f_code.co_name))
            frame = frame.f_back
        if found:
            os.write(descriptor, f"\0{json.dumps(['at', found])}\n".encode())

    signal.signal(signal.SIGPROF, say)
    signal.setitimer(signal.ITIMER_PROF, WHERE_SECONDS, WHERE_SECONDS)
