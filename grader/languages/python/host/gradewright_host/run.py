"""One fresh start of the student's code, and the conversation with the grader about it."""

from __future__ import annotations

import _thread
import builtins
import os
import sys
from os import _exit

from .chance import Chance
from .clock import Clock
from .modules import Modules, StartsTheProgram
from .requests import Missing, Requests
from .streams import Streams
from .values import Values
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

MOST_FRAMES = 50
MOST_UNANSWERED = 200
"""An endless loop of one-way calls must still listen now and then, to be stopped."""


class Over(BaseException):
    """Unwinds a run whose process will serve the next one too."""


class Run:
    """Made once, before any student code. Each fork has a fresh copy; a self-contained program only needs `renew`."""

    def __init__(self, wire: Wire, modules: Modules, *, self_contained: bool) -> None:
        self._self_contained = self_contained
        self._over = self._one_request = False
        self._floor = _thread.RLock()  # Held by the one thread that is talking to the grader.
        self.modules = modules
        self.chance = Chance()
        self.clock = Clock(self._floor)
        self.streams = Streams(self._await_input, self._print)
        self._wire = wire
        self._values = Values()
        self._requests = Requests(self.modules, self.clock, self.call_back)
        self._typed: list[str | None] = []
        self._allowance = 0
        self._callbacks = 0
        self._build_class = builtins.__build_class__
        self._reserve = bytes(1 << 20)  # Given up to say that memory ran out.
        vars(os)["_exit"] = lambda status: self._abandon("exit", status, self._millis)

    @property
    def _millis(self) -> int:
        return self.clock.elapsed // 1_000_000

    def start(self, settings: dict[str, Any]) -> None:
        self.chance.state, self.chance.first = settings["seed"], settings["first"]
        self.clock.start = settings["clock"]
        self._allowance, self._one_request = settings["output"], settings["once"]

    def serve(self) -> NoReturn:
        """Ends by raising Over, or with the process."""
        request = self._next()
        while True:
            reply = self._answer(request, outermost=True)
            with self._floor:  # The grader is not listening now, so no other thread may speak before it does.
                self._reply(*reply)
                request = self._next()

    def renew(self) -> None:
        self._over = False
        self._values, self._requests = Values(), Requests(self.modules, self.clock, self.call_back)
        self._typed.clear()
        self._callbacks = self.clock.elapsed = 0
        sys.modules["random"].seed()  # A seed that the student gave is the one trace that is allowed.
        vars(builtins)["__build_class__"] = self._build_class
        self.modules.forget()
        self.streams.renew()

    def _reply(self, *frame: object) -> None:
        with self._floor:
            self._refuse_if_over()
            self._wire.send(*frame)
            if self._one_request:
                self._end()

    def _end(self) -> NoReturn:
        if not self._self_contained:
            self._wire.flush()
            _exit(0)
        self._over = True
        raise Over

    def _refuse_if_over(self) -> None:
        """The student's code caught Over and went on, so this process cannot be used again after all."""
        if self._over:
            self._wire.flush()
            _exit(0)

    def log(self, text: str) -> None:
        self._print(3, text.encode(errors="replace") + b"\n")

    def call_back(self, listener: int, method: str, arguments: list[object], needs_answer: bool) -> object:
        """Hand a listener's call to the check, which may call back in before it answers."""
        with self._floor:
            self._refuse_if_over()
            self._callbacks += 1
            waits = needs_answer or self._callbacks % MOST_UNANSWERED == 0
            encoded = [self._values.encode(one) for one in arguments]
            self._wire.send("callback", listener, method, encoded, self._millis, waits)
            if not waits:
                return None
            while (request := self._next())[0] != "answer":
                self._wire.send(*self._answer(request, outermost=False))
            return self._values.decode(request[1])

    def _print(self, descriptor: int, data: bytes) -> None:
        self._refuse_if_over()
        if self.modules.skipping:
            raise StartsTheProgram
        allowed = data[: self._allowance]
        self._allowance -= len(allowed)
        if self.modules.importing_for_check:
            pass
        elif descriptor == 1:
            self._wire.print(allowed)
        elif descriptor == 2:
            self._wire.send("stderr", allowed.decode(errors="replace"))
        else:
            self._wire.send("log", allowed.decode(errors="replace").removesuffix("\n"))
        if len(allowed) < len(data):
            self._abandon("limit", "output_kb")

    def _abandon(self, *frame: object) -> NoReturn:
        """Answer the request in hand at once, and never return to the student's code."""
        with self._floor:
            self._reply(*frame)
            self.serve()

    def _await_input(self) -> str | None:
        self._refuse_if_over()
        if self.modules.importing_for_check:
            self.modules.skipping = True
            raise StartsTheProgram
        self.streams.flush()
        with self._floor:
            self._wire.send("wait", self._millis)
            while not self._typed:
                self._receive()
            return self._typed.pop(0)

    def _next(self) -> list[Any]:
        with self._floor:
            while not (request := self._receive()):
                pass
            return request

    def _receive(self) -> list[Any]:
        """Empty for a request that needs no answer."""
        request = self._wire.receive()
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
                self.streams.flush()
            if outermost:
                self.clock.settle()
            return "value", self._values.encode(value), self._millis
        except Over:
            raise
        except Missing as missing:
            return "missing", missing.candidates
        except MemoryError:
            self._reserve = b""
            return "limit", "memory_mb"
        except SystemExit as leaving:
            if leaving.code is None or isinstance(leaving.code, int):
                return "exit", int(leaving.code or 0), self._millis
            self._print(2, f"{leaving.code}\n".encode(errors="replace"))
            return "exit", 1, self._millis
        except BaseException as thrown:
            return "thrown", self._describe(thrown), self._millis

    def _describe(self, thrown: BaseException) -> dict[str, object]:
        frames, step = [], thrown.__traceback__
        while step:
            code = step.tb_frame.f_code
            if code.co_filename in self.modules.paths:
                frames.append((code.co_filename, step.tb_lineno or 0, code.co_name))
            step = step.tb_next
        types = [kind.__name__ for kind in type(thrown).__mro__[:-1]]
        try:
            message = str(thrown)
        except Exception:
            message = ""
        return {"types": types, "message": message, "frames": frames[::-1][:MOST_FRAMES]}
