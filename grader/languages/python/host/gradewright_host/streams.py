"""The program's standard streams, by every name that leads to them."""

from __future__ import annotations

import builtins
import io
import os
import sys
from _weakrefset import WeakSet

from .jupyter import COLAB_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

DEVICES = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}


class Input(io.RawIOBase):
    """Standard input, which gives one line at a time, as a terminal does."""

    name = "<stdin>"

    def __init__(self, next_line: Callable[[], str | None]) -> None:
        self._next_line = next_line
        self._rest = b""
        self._ended = False

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self._rest and not self._ended:
            line = self._next_line()
            self._ended = line is None
            self._rest = b"" if line is None else f"{line}\n".encode()
        given, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)


class Output(io.RawIOBase):
    def __init__(self, descriptor: int, emit: Callable[[int, bytes], None]) -> None:
        self.name = "<stdout>" if descriptor == 1 else "<stderr>"
        self._descriptor = descriptor
        self._emit = emit

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        self._emit(self._descriptor, data if type(data) is bytes else bytes(data))
        return len(data)


class Streams:
    def __init__(self, next_line: Callable[[], str | None], emit: Callable[[int, bytes], None]) -> None:
        self._next_line = next_line
        self._emit = emit
        # Weak, since `open(name, "w").write(text)` counts on the file closing at once.
        self._written: WeakSet[Any] = WeakSet()
        self._has_written = False
        self._real_open = builtins.open

    def renew(self) -> None:
        for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
            vars(sys)[name] = vars(sys)[f"__{name}__"] = self._open(descriptor)

    def install(self) -> None:
        self.renew()
        vars(builtins)["open"] = self._open
        keyboard, read, write = Input(self._next_line), os.read, os.write
        vars(os).update(
            read=lambda fd, size: keyboard.read(size) if fd == 0 else read(fd, size),
            write=lambda fd, data: Output(fd, self._emit).write(data) if fd in (1, 2) else write(fd, data),
            fdopen=self._open,
        )
        vars(io)["open"] = self._open

    def flush(self) -> None:
        """Flush every stream and file, as the interpreter would on its way out. Students seldom close their files."""
        for stream in (sys.stdout, sys.stderr):
            try:  # noqa: SIM105
                stream.flush()
            except Exception:
                pass  # It is closed, or an object of the student's own that cannot be flushed.
        for file in list(self._written) if self._has_written else ():
            try:  # noqa: SIM105
                file.flush()
            except ValueError:
                pass  # It is closed or detached.

    def _open(self, file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        descriptor = DEVICES.get(str(file)) if isinstance(file, str | os.PathLike) else file
        if descriptor not in (0, 1, 2):
            try:
                opened = self._real_open(file, mode, *more, **options)
            except FileNotFoundError:
                if not (meant := _path_meant(os.fsdecode(file), creates="r" not in mode)):
                    raise
                opened = self._real_open(meant, mode, *more, **options)
            if opened.writable():
                self._written.add(opened)
                self._has_written = True
            return opened
        raw: Any = Output(descriptor, self._emit) if descriptor else io.BufferedReader(Input(self._next_line))
        return raw if "b" in mode else io.TextIOWrapper(raw, "utf-8", "replace", "\n", write_through=True)


def _path_meant(name: str, *, creates: bool) -> str:
    """The file that a name means on Windows or macOS, or in Colab's folders, for which the working folder stands."""
    parts = name.replace("\\", "/").removeprefix(f"{os.getcwd()}/").split("/")
    if not name.startswith(f"{COLAB_FOLDER}/"):
        return _find_ignoring_case(parts)
    endings = (_find_ignoring_case(parts[start:]) for start in range(2, len(parts)))
    return next(filter(None, endings), parts[-1] if creates else "")


def _find_ignoring_case(parts: list[str]) -> str:
    found = "."
    for part in parts:
        entries = [".", *os.listdir(found)] if os.path.isdir(found) else []
        if not (alike := [entry for entry in entries if entry.casefold() == part.casefold()]):
            return ""
        found = f"{found}/{min(alike)}"
    return found


def answer_passwords(getpass: Any) -> None:
    getpass.getpass = lambda prompt="Password: ", stream=None, **_: input(prompt)


def capture_logging(emit: Callable[[str], None], logging: Any) -> None:
    """Send each record to the grader, whatever its level, in place of standard error. Other handlers work as usual."""
    logger = logging.Logger
    enabled, handle, write = logger.isEnabledFor, logger.handle, logging.StreamHandler.emit
    library = os.path.dirname(os.__file__)

    def is_enabled(self: Any, level: int) -> Any:
        is_about_to_log = sys._getframe(1).f_globals is vars(logging)
        return not self.disabled if is_about_to_log else enabled(self, level)

    def report(self: Any, record: Any) -> None:
        wanted = enabled(self, record.levelno)
        if wanted or not record.pathname.startswith(library):
            try:  # noqa: SIM105
                emit(record.getMessage())
            except (TypeError, ValueError, KeyError):
                pass  # The arguments do not fit the message, which stops no program.
        if wanted:
            handle(self, record)

    logger.isEnabledFor, logger.handle = is_enabled, report
    logging.StreamHandler.emit = lambda self, record: None if self.stream is sys.__stderr__ else write(self, record)
