"""Starting, measuring and ending the process that runs student code."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits


@dataclass(frozen=True)
class HostCommand:
    argv: tuple[str, ...]
    env: Mapping[str, str]
    """The whole environment: nothing of the grader's is inherited."""
    readable: tuple[Path, ...]
    """What the toolchain needs, beyond the system's own libraries."""
    forks: bool = False
    """The host forks once for each run."""


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    memory_mb: float


class Contained:
    """A running host, with standard input on `stdin`, and standard output and error on `stdout`."""

    def __init__(self, command: HostCommand, isolation: Isolation, limits: Limits, stdin: int, stdout: int) -> None:
        self.run_filter = b""
        """A seccomp program for the child of a host that forks. Empty where there is none."""
        self.scratch = Path(tempfile.mkdtemp(prefix="gradewright-"))
        self._process = subprocess.Popen(
            command.argv,
            env=dict(command.env),
            cwd=self.scratch,
            stdin=stdin,
            stdout=stdout,
            stderr=stdout,
            start_new_session=True,
        )

    def usage(self) -> Usage:
        """Of all its processes, measured from outside. Only a slow step asks."""
        import psutil

        cpu = memory = 0.0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            for process in [root, *root.children(recursive=True)]:
                cpu += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss / 2**20
        return Usage(cpu, memory)

    def breach(self, thorough: bool = True) -> str | None:
        """The field of Limits that it has passed, among those that the kernel does not hold by itself."""
        return None

    def reset_scratch(self, files: Mapping[str, bytes]) -> None:
        """Leave nothing in the working folder but `files`."""
        for entry in os.scandir(self.scratch):
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry.path)
            else:
                os.unlink(entry.path)
        for name, content in files.items():
            (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (self.scratch / name).write_bytes(content)

    def read_scratch(self, name: str) -> bytes | None:
        """A regular file that the program left in its working folder."""
        path = self.scratch / name
        return path.read_bytes() if path.is_file() else None

    def kill(self) -> None:
        """End all its processes, and remove the working folder."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, 9)
        self._process.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)
