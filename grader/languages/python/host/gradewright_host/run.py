"""One fresh start of the student's code, and the conversation with the grader about it."""

from __future__ import annotations

import _thread
import builtins
import gc
import os
import sys
from os import _exit
from types import FunctionType, GeneratorType

from .cells import Progress
from .determinism import Determinism
from .hooks import Unwinding
from .identities import IDENTITIES
from .modules import Modules, StartsTheProgram
from .requests import Missing, Requests
from .streams import Streams
from .terminal import sandbox_error_message
from .values import Values
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator
    from types import FrameType
    from typing import Any, NoReturn

    from .tracer import Tracer

MOST_FRAMES = 50
TICKS_BETWEEN_PLACES = 2
MOST_UNANSWERED = 200
"""The most one-way calls in a row. An endless loop of them must still listen now and then, to be stopped."""


class RunEnded(Unwinding):
    """The exception that ends a run whose process will serve the next one too."""


class Run:
    """The state of a run. Each fork has a fresh copy, and a self-contained program only needs `renew`."""

    def __init__(self, wire: Wire, build: dict[str, Any], determinism: Determinism) -> None:
        self._self_contained = build["self_contained"] and not build["plain"]
        self._most_threads = build["threads"]
        self._ended = self._one_request = False
        self._channel_lock = _thread.RLock()  # Held by the one thread that is talking to the grader.
        self._determinism = determinism
        self._first_fraction: float | None = None
        self._in_statement = False
        self.clock = determinism.clock
        self.modules = Modules(build, self.clock, lambda: (self._reads, self._writes))
        self.streams = Streams(self._await_input, self._print)
        self._wire = wire
        self._values = Values(self.call_back)
        self._requests = Requests(self.modules, self.clock, self.call_back)
        self._typed: list[str | None] = []
        self._output_left = self._callbacks = self._reads = self._writes = self._ticks = 0
        self._listening = True
        self._tracer: Tracer | None = None
        self._finalised: list[object] = []
        self._build_class = builtins.__build_class__
        self._reserve = bytes(1 << 20)  # Given up to say that memory ran out.
        vars(os)["_exit"] = lambda status: self._abandon("exit", status & 0xFF, self.clock.millis)

    def start(self, settings: dict[str, Any]) -> None:
        self._determinism.start(settings)
        self._output_left, self._one_request = settings["output"], settings["once"]
        self._first_fraction, self._in_statement = settings["first"], False
        Progress.start(settings, self._report_statement)
        if tracing := settings.get("trace"):
            from .tracer import Tracer

            self._tracer = Tracer(
                tracing,
                self.modules.paths,
                lambda events: self._wire.send("trace", events),
                lambda: self.modules.importing_for_check,
            )
            self._tracer.restart()

    def _trace_text(self, kind: str, text: str) -> None:
        if self._tracer and not self.modules.importing_for_check:
            self._tracer.printed(kind, text)

    def _send(self, *frame: object) -> None:
        """Send a frame that ends a step."""
        if self._tracer:
            self._tracer.pause()
        self._wire.send(*frame)

    def _report_statement(self, place: tuple[str, int, str] | None) -> None:
        if not self._reads:  # After that, whether it finishes may depend on the input.
            self._in_statement = place is not None
            self._wire.send("statement", place)
            self._report_draws()
            self._wire.flush()

    def _report_draws(self) -> None:
        """Whether a statement finishes may depend on chance only once the run has drawn. We do not see numpy draw."""
        chance = self._determinism.chance
        drew = chance.draws or chance.first != self._first_fraction or "numpy.random" in sys.modules
        if drew and self._in_statement and not (self._reads or self._listening):
            self._wire.send_unless_busy("drew")

    def tick(self, threads: list[FrameType]) -> None:
        """In a slow step, show what was printed so far, and say where the program is."""
        self._ticks += 1
        self._report_draws()
        if self._listening or self._ticks % TICKS_BETWEEN_PLACES:
            self._wire.send_unless_busy()
            return
        # A thread that is in the student's own code is at work, while one in a library may only be waiting.
        threads.sort(key=lambda frame: frame.f_code.co_filename not in self.modules.paths)
        place = next(filter(None, (self._own_frames(_callers(frame)) for frame in threads)), [])
        self._wire.send_unless_busy("at", place, self.clock.is_waiting)

    def serve(self) -> NoReturn:
        """Answer requests, until RunEnded is raised or the process ends."""
        request = self._next()
        while True:
            reply = self._answer(request, outermost=True)
            with self._channel_lock:  # The grader is not listening now, so no other thread may speak before it does.
                self._reply(*reply)
                request = self._next()

    def renew(self) -> None:
        sys.settrace(None)
        self._ended, self._listening, self._tracer = False, True, None
        self._values, self._requests = Values(self.call_back), Requests(self.modules, self.clock, self.call_back)
        self._typed.clear()
        self._callbacks = 0
        self.modules.forget()
        if "random" in sys.modules:
            sys.modules["random"].seed()  # A seed that the student gave is the one trace that is allowed.
        vars(builtins)["__build_class__"] = self._build_class
        self.streams.renew()
        gc.collect()  # A module and its functions hold each other, and so all its data.
        if not IDENTITIES.renew():
            self._wire.flush()
            _exit(0)

    def _reply(self, *frame: object) -> None:
        with self._channel_lock:
            self._exit_if_ended()
            self._send(*frame)
            if self._one_request:
                self._end()

    def _end(self) -> NoReturn:
        if not self._self_contained:
            self._wire.flush()
            _exit(0)
        self._ended = True
        raise RunEnded

    def _exit_if_ended(self) -> None:
        """End the process if the student's code has caught RunEnded and gone on, since it cannot be used again."""
        if self._ended:
            self._wire.flush()
            _exit(0)

    def allow_thread(self, alive: int) -> None:
        """The grader counts from outside too, but a short program may have ended before it looks."""
        if alive >= self._most_threads:
            self._abandon("limit", "threads")

    def log(self, text: str) -> None:
        self._print(3, text.encode(errors="replace") + b"\n")

    def call_back(self, listener: int, method: str, arguments: list[object], needs_answer: bool) -> object:
        """Hand a listener's call to the check, which may call back in before it answers."""
        with self._channel_lock:
            self._exit_if_ended()
            self._callbacks += 1
            waits = needs_answer or self._callbacks % MOST_UNANSWERED == 0
            encoded = [self._values.encode(one) for one in arguments]
            self._send("callback", listener, method, encoded, self.clock.millis, waits)
            if not waits:
                return None
            while (request := self._next())[0] != "answer":
                self._send(*self._answer(request, outermost=False))
            return self._values.decode(request[1])

    def _print(self, descriptor: int, data: bytes) -> None:
        self._writes += descriptor == 1
        left = self._output_left - len(data)
        if descriptor == 1 and left >= 0 and not (self._ended or self._tracer or self.modules.importing_for_check):
            self._output_left = left  # As nearly always. An endless loop comes this way thousands of times.
            self._wire.print(data)
            return
        self._exit_if_ended()
        allowed = data[: self._output_left]
        self._output_left -= len(allowed)
        if self._tracer and descriptor != 2:
            self._trace_text("output" if descriptor == 1 else "log", allowed.decode(errors="replace"))
        if self.modules.importing_for_check:
            pass
        elif descriptor == 1:
            self._wire.print(allowed)
        elif descriptor == 2:
            self._wire.send("stderr", allowed.decode(errors="replace"))
        else:
            self._wire.send("log", allowed.decode(errors="replace").removesuffix("\n"))
        if len(allowed) < len(data):
            self._report_draws()
            self._wire.send("at", self._own_frames(_callers(sys._getframe())))
            self._abandon("limit", "output_kb")

    def _abandon(self, *frame: object) -> NoReturn:
        """Answer the request in hand at once, and never return to the student's code."""
        with self._channel_lock:
            self._reply(*frame)
            self.serve()

    def _await_input(self) -> str | None:
        self._exit_if_ended()
        if self.modules.importing_for_check:
            raise StartsTheProgram
        self._reads += 1
        self.streams.flush()
        with self._channel_lock:
            if self._tracer:
                self._trace_text("wait", "")
            self._send("wait", self.clock.millis)
            while not self._typed:
                self._receive()
            if self._tracer:
                self._trace_text("input", "" if self._typed[0] is None else f"{self._typed[0]}\n")
            return self._typed.pop(0)

    def _next(self) -> list[Any]:
        with self._channel_lock:
            while not (request := self._receive()):
                pass
            return request

    def _receive(self) -> list[Any]:
        """Return the next request, or an empty list for one that needs no answer."""
        self._listening = True
        request = self._wire.receive()
        self._listening, self._ticks = False, 0
        self.clock.begin_step()
        if request[0] == "stop":
            self._end()
        if request[0] == "type":
            self._typed += request[1]
        elif request[0] == "untype":
            self._typed.clear()
        else:
            return request
        return []

    def _answer(self, request: list[Any], *, outermost: bool) -> tuple[object, ...]:
        try:
            try:
                value = getattr(self._requests, f"do_{request[0]}")(*self._values.decode(request[1:]))
            finally:
                if self._one_request and not self._self_contained:
                    self._finalised = _run_finalizers(self.modules.paths)
                self.streams.flush()
            if outermost and not self._one_request:
                self.clock.settle()
            return "value", self._values.encode(value), self.clock.millis
        except RunEnded:
            raise
        except Missing as missing:
            return "missing", missing.candidates
        except MemoryError as error:
            self._reserve = b""
            self._wire.send("at", self._own_frames(_traceback_frames(error)))
            return "limit", "memory_mb"
        except SystemExit as leaving:
            if leaving.code is None or isinstance(leaving.code, int):
                return "exit", int(leaving.code or 0) & 0xFF, self.clock.millis
            self._print(2, f"{leaving.code}\n".encode(errors="replace"))
            return "exit", 1, self.clock.millis
        except BaseException as thrown:
            return "thrown", self._describe(thrown), self.clock.millis

    def _describe(self, thrown: BaseException) -> dict[str, object]:
        types = [kind.__name__ for kind in type(thrown).__mro__[:-1]]
        try:
            message = sandbox_error_message(thrown) or str(thrown)
        except Exception:
            message = ""
        for folder in (self.modules.folder + os.sep, repr(self.modules.folder + os.sep)[1:-1]):
            message = message.replace(folder, "")  # Its name is new each time, and means nothing to the student.
        return {"types": types, "message": message, "frames": self._own_frames(_traceback_frames(thrown))}

    def _own_frames(self, stack: Iterable[tuple[FrameType, int | None]]) -> list[tuple[str, int, str]]:
        """Return the student's own frames, innermost first."""
        found = []
        for frame, line in stack:
            if path := self.modules.paths.get(frame.f_code.co_filename):
                found.append((path, line or _last_line(frame), frame.f_code.co_name))
                if len(found) == MOST_FRAMES:
                    break
        return found


def _callers(frame: FrameType | None) -> Iterator[tuple[FrameType, int | None]]:
    while frame:
        yield frame, frame.f_lineno
        frame = frame.f_back


def _traceback_frames(error: BaseException) -> list[tuple[FrameType, int | None]]:
    stack: list[tuple[FrameType, int | None]] = []
    step = error.__traceback__
    while step:
        stack.append((step.tb_frame, step.tb_lineno))
        step = step.tb_next
    return stack[::-1]


def _last_line(frame: FrameType) -> int:
    """Return the last line that a frame passed. The jump at the end of a loop may be on no line."""
    return [0, *(line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti)][-1]


def _run_finalizers(own_files: Container[str]) -> list[object]:
    """Finish objects and generators as the interpreter does on its way out. Keep the result, or some come again."""
    objects = gc.get_objects()
    kinds = {
        kind
        for kind in set(map(type, objects))
        if kind is GeneratorType or isinstance(getattr(kind, "__del__", None), FunctionType)
    }
    for one in objects if kinds else ():
        is_the_hosts = type(one) is GeneratorType and (one.gi_running or one.gi_code.co_filename not in own_files)
        if type(one) in kinds and not is_the_hosts and not gc.is_finalized(one):
            try:
                one.__del__()
            except Exception as error:
                print(f"Exception ignored in {type(one).__name__}.__del__: {error!r}", file=sys.__stderr__)
    return objects
