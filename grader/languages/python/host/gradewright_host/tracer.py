"""Reports the steps that the student's code takes. Only a run that explains a failure is traced."""

from __future__ import annotations

import os
import sys

from .value_text import text_of, variables_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from types import FrameType
    from typing import Any

EVENTS_IN_A_FRAME = 50
LONGEST_PRINT = 10_000
MOST_CALLS = 8
SPARE_FRAMES = 150
"""The tracer needs room on the stack, so it gives up this far from the limit on recursion."""
_IS_FUNCTION = 0x1
_IS_GENERATOR = 0x20 | 0x80 | 0x200
_PARTS_OF_A_LINE = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class Tracer:
    """The tracer of one run. It counts every step of one thread, and describes those inside its windows."""

    def __init__(
        self,
        settings: dict[str, Any],
        paths: Mapping[str, str],
        send: Callable[[list[Any]], None],
        is_loading: Callable[[], bool] = bool,
    ) -> None:
        """`paths` gives the origin of each file on disk. What runs while `is_loading` is no step."""
        self._paths = {file: origin for file, origin in paths.items() if origin in settings["origins"]}
        self._windows, self._most = settings["windows"], settings["most"]
        self._goes_on = settings.get("goes_on")
        self._send, self._is_loading = send, is_loading
        self._events: list[Any] = []
        self._stack: list[FrameType] = []
        self._seen: set[tuple[str, int]] = set()
        self._unsent: tuple[str, FrameType, int, int, object] | None = None
        self._count, self._raising = 0, False

    def restart(self) -> None:
        """Count from the beginning, in this thread."""
        self._count = 0
        self._seen.clear()
        sys.settrace(self._on_call)

    def pause(self) -> None:
        """Send all that is known, with the latest step, before the host answers or waits."""
        if self._unsent:
            self._describe(*self._unsent, in_full=False)
        self._flush()

    def printed(self, kind: str, text: str) -> None:
        """Report text that is printed or read, or with "wait" that the program is about to read."""
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename not in self._paths:
            frame = frame.f_back
        place = (self._paths[frame.f_code.co_filename], frame.f_lineno or 0) if frame else ("", 0)
        for start in range(0, len(text) or 1, LONGEST_PRINT):
            self._add(kind, *place, text[start : start + LONGEST_PRINT].encode(errors="replace").decode())

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._paths or code.co_name in _PARTS_OF_A_LINE:
            return None
        if self._is_loading() or not (code.co_flags & _IS_FUNCTION or code.co_name == "<module>"):
            return self._on_quiet_event
        self._stack.append(frame)
        if len(self._stack) > sys.getrecursionlimit() - SPARE_FRAMES:
            self._give_up()
        return self._on_event

    def _on_quiet_event(self, frame: FrameType, *_: object) -> Any:
        self._note_line(frame, frame.f_lineno or 0)
        return self._on_quiet_event

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "exception":
            self._raising = not issubclass(value[0], StopIteration | StopAsyncIteration)
            return self._on_event
        if event == "return":
            is_module = not frame.f_code.co_flags & _IS_FUNCTION
            event = "raise" if self._raising else "end" if is_module else "yield" if _yields(frame) else event
        self._raising = False
        self._count = count = self._count + 1
        self._unsent = (event, frame, line := frame.f_lineno or 0, len(self._stack), value)
        self._note_line(frame, line)
        for first, last in self._windows:
            if first <= count <= last:
                self._describe(*self._unsent, in_full=True)
                break
        if event != "line":
            del self._stack[-1:]
        if count >= self._most:
            self._give_up()
        return self._on_event

    def _note_line(self, frame: FrameType, line: int) -> None:
        if (place := (frame.f_code.co_filename, line)) not in self._seen:
            self._seen.add(place)
            self._add("ran", self._paths[place[0]], line)

    def _describe(self, kind: str, frame: FrameType, line: int, depth: int, value: object, *, in_full: bool) -> None:
        self._unsent = None
        text = text_of(value, self._paths) if kind in ("return", "yield") else ""
        calls = [_name_of(one) for one in (self._stack[-MOST_CALLS:] if in_full else [frame])]
        variables = variables_of(frame, self._paths) if in_full else None
        self._add(kind, self._paths[frame.f_code.co_filename], line, text, depth, calls, variables)

    def _add(self, kind: str, *more: object) -> None:
        self._events.append((kind, self._count, *more))
        if len(self._events) >= EVENTS_IN_A_FRAME:
            self._flush()

    def _flush(self) -> None:
        if events := self._events:
            self._events = []
            self._send(events)

    def _give_up(self) -> None:
        sys.settrace(None)
        self._unsent = None
        self._stack.clear()
        self._add("cut", "", 0)
        if not self._goes_on:
            self.pause()
            os._exit(0)


class SuiteTracer(Tracer):
    """The tracer of a suite's tests. A test may put any stream in the place of `sys.stdout`, so it listens in front."""

    def __init__(self, settings: dict[str, Any], send: Callable[[list[Any]], None]) -> None:
        paths = {file: path for path in settings["origins"] for file in (path, os.path.abspath(path))}
        super().__init__(settings, paths, send)

    def end_test(self) -> None:
        sys.settrace(None)
        self.pause()

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Any:
        if type(sys.stdout) is not _Listening and len(self._stack) == 1:
            sys.stdout = _Listening(sys.stdout, self)
        super()._on_event(frame, event, value)
        if type(sys.stdout) is _Listening and not self._stack:
            sys.stdout = sys.stdout.target
        return self._on_event


class _Listening:
    def __init__(self, target: Any, tracer: Tracer) -> None:
        self.target, self._tracer = target, tracer

    def write(self, text: str) -> object:
        written = self.target.write(text)
        self._tracer.printed("output", text)
        return written

    def __getattr__(self, name: str) -> object:
        return getattr(self.target, name)


def _name_of(frame: FrameType) -> str:
    name = frame.f_code.co_name
    return "" if name == "<module>" else name.strip("<>")


def _yields(frame: FrameType) -> bool:
    code = frame.f_code
    if not code.co_flags & _IS_GENERATOR:
        return False
    return __import__("opcode").opname[code.co_code[frame.f_lasti]] in ("YIELD_VALUE", "RESUME")
