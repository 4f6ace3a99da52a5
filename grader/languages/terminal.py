"""What a language gives whose programs are ordinary processes, and the sandbox in which they are built."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError
from grader.result import Finding
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.sandbox.process_sandbox import Finished, ProcessSandbox, open_process_sandbox

INSTALLED = "{installed}"
"""In a command, the folder that holds an executable's files."""
BUILD_LIMITS = Limits(cpu_seconds=60, total_cpu_seconds=600, memory_mb=768, disk_mb=256)
OVER_BUILD_LIMIT = "The compiler needed more time, memory or disk than a build may have."
SEEKING_A_LOOP = {"GRADEWRIGHT_LOOP": "1"}
"""The environment in which an instrumented program says where it spends its time."""
EVERYDAY_PROGRAMS = (Path("/bin"), Path("/usr/bin"))


@dataclass(frozen=True, eq=False)
class Executable:
    """A command, and the files to install for it."""

    argv: tuple[str, ...]
    files: Mapping[str, bytes]
    env: Mapping[str, str] = field(default_factory=dict)
    has_runtime: bool = False
    """Our runtime is linked in. It takes its chance and clock from the grader, and can say when it reads."""
    real_time: bool = True
    """It waits on the real clock."""


class Defect(NamedTuple):
    """A defect is a fault that an instrumented program was seen to have."""

    cause: str
    """One sentence that is true of everybody who has it."""
    findings: tuple[Finding, ...]
    is_memory_error: bool = True
    """If not, it is told only to explain a crash."""
    can_crash: bool = True


@dataclass(eq=False)
class TerminalProgram:
    """A built program. A `Build`'s payload holds one under each value of its `mains`."""

    executable: Executable

    def instrumented(self) -> Executable | None:
        """The same program, built to report its own defects. None where that cannot be done."""
        return None

    def defects(self, errors: str, *, differs: bool) -> list[Defect]:
        """Read the error output of an instrumented run. It `differs` if it printed what the marked run did not."""
        return []

    def endless_loop(self, errors: str) -> list[Finding]:
        """Read the error output of the last step of an instrumented run that had `SEEKING_A_LOOP`."""
        return []


class TerminalToolchain:
    """The base of a toolchain that builds terminal programs. Its sandbox runs no student's code, and so is kept."""

    def __init__(self) -> None:
        self._sandboxes: dict[Isolation, ProcessSandbox] = {}

    def host_command(self, limits: Limits) -> HostCommand:
        """There is no host. This gives the environment of its programs, and what they may read."""
        return HostCommand((), environment(), EVERYDAY_PROGRAMS)

    def build_command(self) -> HostCommand:
        """Likewise for its compilers."""
        return self.host_command(BUILD_LIMITS)

    def sandbox(self, isolation: Isolation) -> ProcessSandbox:
        if isolation not in self._sandboxes:
            self._sandboxes[isolation] = open_process_sandbox(self.build_command().readable, isolation, BUILD_LIMITS)
        return self._sandboxes[isolation]

    def run_tool(self, isolation: Isolation, argv: Sequence[str], files: Mapping[str, bytes]) -> Finished:
        """Run a compiler on these files alone. What it makes stays in the sandbox until the next one runs."""
        sandbox = self.sandbox(isolation)
        try:
            sandbox.reset_scratch(files)
            finished = sandbox.run(argv, self.build_command().env)
        except BaseException:
            self.close()
            raise
        if finished.limit:
            self.close()
        return finished

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()


def environment(*tools: str) -> dict[str, str]:
    folders = [*map(os.path.dirname, tools), "/usr/bin", "/bin"]
    return {"PATH": os.pathsep.join(dict.fromkeys(folders)), "LC_ALL": "C.UTF-8", "TZ": "UTC", "TERM": "dumb"}


def find_tool(names: Sequence[str], if_missing: str) -> str:
    """The whole path of the first of these programs that is installed."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return os.path.abspath(found)
    raise UsageError(if_missing)


def installation_of(tool: str) -> list[Path]:
    """A program, and the folders of its parts if it is installed under a prefix of its own."""
    prefix = Path(tool).resolve().parent.parent
    parts = [] if prefix in (Path("/"), Path("/usr"), Path.home()) else ["bin", "lib", "lib64", "libexec", "include"]
    return [Path(tool), *(prefix / part for part in parts)]
