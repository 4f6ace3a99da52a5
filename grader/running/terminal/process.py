"""One started process: what it prints, and how each step of it ends."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.languages.terminal import INSTALLED, Executable
from grader.running import limits
from grader.running.limits import Watchdog
from grader.running.run import Launch, Stream, Typed
from grader.running.terminal import keyboards
from grader.running.terminal.shared_sandbox import Machine
from grader.sandbox.limits import Limits

_FRAME = re.compile(rb"\0\x1bgradewright ([rtc])(\d{20})")
_FRAME_BYTES = 35
_FIRST_LOOK_SECONDS, _LAST_LOOK_SECONDS = 0.0001, 0.016


class Step(NamedTuple):
    """What a process did in one step. With neither a status nor a limit, it waits for input."""

    said: Sequence[tuple[Stream, bytes]]
    status: int | None
    limit: str | None
    cpu_seconds: float


class Process:
    """A started program, with its keyboard. Its error output goes to a file, and is read as each step ends."""

    def __init__(
        self,
        machine: Machine,
        executable: Executable,
        launch: Launch,
        files: Mapping[str, bytes],
        env: Mapping[str, str] = {},
    ) -> None:
        self.millis = 0
        self.may_use_chance = executable.real_time or not executable.has_runtime
        sandbox, folder = machine.ready_for(executable, {**files, **dict(launch.files)})
        self._sandbox, self._real_time = sandbox, executable.real_time
        self._keyboard = keyboard = machine.keyboard(executable, launch)
        self._partial, self._printed, self._is_open = b"", 0, True
        self._errors = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._errors_read = 0
        self._folder = os.fsencode(folder) + b"/"
        argv = [*(word.replace(INSTALLED, folder) for word in executable.argv), *launch.arguments]
        env = {**machine.command.env, **executable.env, **env}
        if executable.has_runtime:
            env["GRADEWRIGHT_RUN"] = _settings(executable, launch, type(keyboard) is keyboards.AnnouncedPipes)
        try:
            sandbox.start(argv, env, keyboard.stdin, keyboard.stdout, self._errors.fileno())
        except BaseException:
            self._close_streams()
            raise
        finally:
            keyboard.started()
        self._pid = sandbox.first_pid() if launch.stdin is None else 0

    def type(self, line: Typed) -> None:
        self._keyboard.type(line)

    def step(self, allowed: Limits, used: float = 0) -> Step:
        output, keyboard, sandbox = bytearray(), self._keyboard, self._sandbox
        watchdog = Watchdog(sandbox, allowed, used, waits=self._real_time)
        status, pause, timer_looks = None, _FIRST_LOOK_SECONDS, 0
        limit = "total_cpu_seconds" if used > allowed.total_cpu_seconds else None
        while not limit:
            data = keyboard.read(pause)
            pause = _FIRST_LOOK_SECONDS if data else min(2 * pause, _LAST_LOOK_SECONDS)
            output += self._without_frames(data or b"")
            if self._printed + os.fstat(self._errors.fileno()).st_size > 1024 * allowed.output_kb:
                limit = "output_kb"
            elif (status := sandbox.wait(pause if data is None else 0)) is not None:
                limit = sandbox.breach(thorough=False)
                break
            elif (answer := keyboard.wanted(self._pid)) == "yes" or timer_looks > limits.LOOKS_AT_A_TIMER:
                break
            else:
                timer_looks = timer_looks + 1 if answer == "or a timer" and not data else 0
                limit = watchdog.verdict()
        while not limit and (data := keyboard.read(0 if status is None else keyboard.last_output_seconds)):
            output += self._without_frames(data)
        errors = b""
        if os.fstat(self._errors.fileno()).st_size > self._errors_read:
            self._errors.seek(self._errors_read)
            errors = self._errors.read(1024 * allowed.output_kb + 1)
            self._errors_read += len(errors)
        if self._printed + self._errors_read > 1024 * allowed.output_kb:
            limit = "output_kb"
        text = bytes(output) + (self._partial if status is not None else b"")
        if keyboard.echo:
            text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").removeprefix(keyboard.echo)
        # Where the program is installed differs from run to run, and stack traces and argv[0] show it.
        text, errors = text.replace(self._folder, b""), errors.replace(self._folder, b"")
        if limit == "output_kb":  # How far it got before we stopped it depends on the machine.
            text, errors = text[: limits.FLOOD_BYTES * 2], errors[: limits.FLOOD_BYTES * 2]
        said: list[tuple[Stream, bytes]] = [("output", text), ("stderr", errors)]
        return Step([one for one in said if one[1]], status, limit, watchdog.cpu_seconds)

    def _without_frames(self, data: bytes) -> bytes:
        data, self._partial = self._partial + data, b""
        if b"\0" in data:
            for kind, number in _FRAME.findall(data):
                if kind == b"t":
                    self.millis = min(int(number), 2**62)
                elif kind == b"c":
                    self.may_use_chance = True
                else:
                    self._keyboard.read_at = int(number)
            data = _FRAME.sub(b"", data)
            start = data.rfind(b"\0", -_FRAME_BYTES)
            if start >= 0 and b"\0\x1bgradewright ".startswith(data[start:][:14]):
                data, self._partial = data[:start], data[start:]
        self._printed += len(data)
        return data

    def stop(self) -> None:
        try:
            self._sandbox.stop()
        finally:
            self._close_streams()

    def _close_streams(self) -> None:
        if self._is_open:
            self._is_open = False
            self._keyboard.close()
            self._errors.close()


def _settings(executable: Executable, launch: Launch, announces: bool) -> str:
    """Always of one length, since the size of the environment moves every address on the stack."""
    chance = launch.chance
    first = 0 if chance.first is None else 1 + int(chance.first * 2**53)
    fields = (chance.seed, first, chance.span, chance.clock_nanos, executable.real_time, announces)
    return " ".join(f"{field:016x}" for field in fields)
