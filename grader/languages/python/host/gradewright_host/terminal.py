"""The surroundings of a program in a terminal: a user, a screen to clear, and the interpreter's usual settings."""

from __future__ import annotations

import builtins
import io
import os
import site
import sys

from . import home_computer, hooks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

HOST_FRAMES = 25
"""The number of the host's own frames, below the program and inside its `print`. They are not its recursion."""
_FOR_THE_SCREEN = {"clear", "cls", "clear-host", "reset", "tput", "stty", "color", "title", "mode", "chcp", "pause"}
_SHELL_WORDS = {"cmd", "powershell", "pwsh", "sh", "bash", "zsh", "c", "-c", "-command", "@"}
_ESCAPES = ("\033", "\\033", "\\33", "\\e", "\\x1b")
_NO_PROGRAMS = "the grader does not let a program start another program or process"
_NO_NETWORK = "the grader does not let a program use the network"
_NOT_PERMITTED = 1
_STARTS_A_PROGRAM = ("fork", "execl", "execv", "posix_spawn")


def furnish() -> None:
    hooks.install()
    home_computer.install()
    site.sethelper()
    site.setcopyright()
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # The usual ones close the input, which a later call may need.
    vars(os).update(
        system=_system,
        truncate=_truncate,
        getlogin=lambda: os.environ["USER"],
        get_terminal_size=lambda descriptor=1: os.terminal_size((80, 24)),
    )
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - HOST_FRAMES,
        setrecursionlimit=lambda limit: set_limit(min(limit + HOST_FRAMES, 2**31 - 1)),
    )
    sys.setrecursionlimit(get_limit())


def only_sets_the_screen(command: Any) -> bool:
    """Whether a command only clears or sets up the screen, as `cls || clear` and `["cmd", "/c", "cls"]` do."""
    line = " ".join(map(str, command)) if isinstance(command, list | tuple) else str(command)
    if line.startswith(("echo", "printf")):
        return any(escape in line for escape in _ESCAPES)
    for part in line.lower().replace("2>&1", "").replace("|", ";").replace("&", ";").split(";"):
        words = [word.strip("\"'").rpartition("/")[2].removesuffix(".exe") for word in part.split()]
        if next((word for word in words if word not in _SHELL_WORDS), "cls") not in _FOR_THE_SCREEN:
            return False
    return True


def _system(command: Any) -> int:
    """Replace `os.system`. No shell is started, so that the outcome is the same on every machine."""
    if only_sets_the_screen(command):
        return 0
    sys.audit("os.system", command)
    print(f"{command}: not run, since {_NO_PROGRAMS}.", file=sys.__stderr__)
    return 127 << 8


def _truncate(path: Any, length: int) -> None:
    """Replace `os.truncate`, since the sandbox lets only an open file be cut short."""
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def ignore_screen_commands(subprocess: Any) -> None:
    start = subprocess.Popen.__init__

    def start_unless_for_the_screen(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if not only_sets_the_screen(args):
            start(self, args, *more, **options)
            return
        empty = io.StringIO if any(map(options.get, ("text", "encoding", "universal_newlines"))) else io.BytesIO
        for name in ("stdin", "stdout", "stderr"):
            setattr(self, name, empty() if options.get(name) == subprocess.PIPE else None)
        self.args, self.pid, self.returncode = args, 0, 0
        self.communicate = lambda *_, **__: tuple(one and one.read() for one in (self.stdout, self.stderr))

    subprocess.Popen.__init__ = start_unless_for_the_screen


def sandbox_error_message(error: BaseException | None) -> str:
    """Return plain words for an exception that the sandbox caused, and nothing for any other."""
    for _ in range(5):
        if not isinstance(error, OSError):
            break
        step = error.__traceback__
        while step and step.tb_next:
            step = step.tb_next
        if step and (words := _denied_action(error, step.tb_frame)):
            return words
        error = error.__context__
    return ""


def _denied_action(error: OSError, frame: FrameType) -> str:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_forbidden = error.errno == _NOT_PERMITTED
    starts = package == "subprocess" or any(name.startswith(_STARTS_A_PROGRAM) for name in frame.f_code.co_names)
    if package == "multiprocessing" or (is_forbidden and starts):
        return _NO_PROGRAMS
    return _NO_NETWORK if package == "socket" and (is_forbidden or type(error).__name__ == "gaierror") else ""
