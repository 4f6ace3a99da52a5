"""The sandbox and the terminal that the runs of one session share."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from grader.errors import UsageError
from grader.languages.terminal import Executable
from grader.running.run import Launch
from grader.running.terminal import keyboards, waiting
from grader.running.transport import has_terminal
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.sandbox.process_sandbox import ProcessSandbox, open_process_sandbox


class Machine:
    """A machine opens when it is first needed, and again after it was closed."""

    def __init__(self, command: HostCommand, isolation: Isolation, limits: Limits) -> None:
        self.command, self.isolation, self._limits = command, isolation, limits
        self.sandbox: ProcessSandbox | None = None
        self._terminal: tuple[int, int] | None = None
        self._folders: dict[Executable, str] = {}

    def ready_for(self, executable: Executable, files: Mapping[str, bytes]) -> tuple[ProcessSandbox, str]:
        """Return the sandbox, with only these files in its working folder, and where the executable is installed."""
        if not self.sandbox:
            readable = list(self.command.readable)
            if sys.platform == "linux" and has_terminal() and waiting.can_be_seen():
                self._terminal = self._terminal or os.openpty()
                readable.append(Path(os.ttyname(self._terminal[1])))
            self.sandbox, self._folders = open_process_sandbox(readable, self.isolation, self._limits), {}
        if executable not in self._folders:
            folder = f"{len(self._folders):03}"  # Always as long, since it lies on the program's stack.
            for name, content in executable.files.items():
                self.sandbox.install(f"{folder}/{name}", content)
            self._folders[executable] = str(self.sandbox.install(f"{folder}/.installed", b"").parent)
        self.sandbox.reset_scratch(files)
        return self.sandbox, self._folders[executable]

    def keyboard(self, executable: Executable, launch: Launch) -> keyboards.Keyboard:
        assert self.sandbox
        if launch.stdin is not None:
            return keyboards.Redirection(self.sandbox.install("input", launch.stdin.encode(errors="replace")))
        if sys.platform == "linux" and self._terminal:
            return keyboards.PseudoTerminal(self._terminal)
        if executable.has_runtime:
            return keyboards.AnnouncedPipes()
        raise UsageError(
            "A declared language can hold a dialogue only on Linux, so use WSL or a container for these checks."
        )

    def close(self) -> None:
        sandbox, terminal, self.sandbox, self._terminal = self.sandbox, self._terminal, None, None
        if sandbox:
            sandbox.close()
        for end in terminal or ():
            os.close(end)
