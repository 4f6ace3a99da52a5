"""Which isolation this machine offers."""

import contextlib
import functools
import os
import select
import subprocess
import sys
from pathlib import Path

from msgspec import Struct

from grader.errors import GraderFault, UsageError
from grader.sandbox.launch import NO_ISOLATION, HostCommand, Isolation, launch
from grader.sandbox.limits import Limits
from grader.sandbox.scratch import new_scratch, remove_abandoned

__all__ = ["NO_ISOLATION", "Diagnosis", "Isolation", "choose_isolation", "examine_processes", "survey"]

_VARIABLE = "GRADER_SANDBOX"
_ELSEWHERE = "Grade on Linux: in WSL 2 on Windows, or in a Linux container or virtual machine."
_REMEDIES = {
    "bubblewrap": "Install the bubblewrap package, and let it create user namespaces (Ubuntu and containers often "
    "forbid that). Where Landlock works, you do not need it.",
    "landlock": "Use Linux 5.13 or later with `landlock` in its `lsm=` boot option, and in a container, "
    "Docker 23 or later.",
}
"""The mechanisms, strongest first."""
_ALLOW_TRACING = "Let a process trace its own children: set kernel.yama.ptrace_scope to 0 or 1, and allow ptrace."
_PROBE_SECONDS = 30


class Diagnosis(Struct, frozen=True):
    """Whether one mechanism works on this machine."""

    name: str
    works: bool
    reason: str = ""
    """Why it does not."""
    remedy: str = ""


def survey() -> list[Diagnosis]:
    """Every mechanism, strongest first."""
    return [_examine(name) for name in _REMEDIES]


def choose_isolation(*, required: bool, disabled: bool = False) -> Isolation:
    """The strongest that works here. Where there is none and one is `required`, raises UsageError."""
    remove_abandoned()
    if disabled:
        return NO_ISOLATION
    forced = os.environ.get(_VARIABLE, "")
    if forced not in ("", "none", *_REMEDIES):
        raise UsageError(f"{_VARIABLE} is {forced!r}. Set it to bubblewrap, landlock or none, or unset it.")
    failures = []
    for name in _REMEDIES:
        if forced not in ("", name):
            continue
        finding = _examine(name)
        if finding.works:
            return Isolation(name)
        if forced:
            raise UsageError(
                f"{_VARIABLE} asks for {name}, which does not work here: {finding.reason}. {finding.remedy} "
                f"Or unset {_VARIABLE}, and the grader takes the strongest isolation that works."
            )
        failures.append(f"  {name}: {finding.reason}." + (f" {finding.remedy}" if sys.platform == "linux" else ""))
    if not required:
        return NO_ISOLATION
    raise UsageError(
        "\n".join(
            [
                "Student programs cannot be isolated here, so they could read and change your files.",
                *(failures or [f"  {_VARIABLE} is set to none. Unset it to use what this machine offers."]),
                _ELSEWHERE,
                "If you trust every submission, pass --no-sandbox to run them with all your rights.",
            ]
        )
    )


@functools.cache
def examine_processes(isolation: Isolation) -> Diagnosis:
    """Whether programs may start others under it. Where they could not all be counted and ended, they may not."""
    from grader.sandbox.process_sandbox import open_process_sandbox

    if isolation == NO_ISOLATION:
        return Diagnosis(isolation.name, True)
    shell, script = "/bin/sh", "(true) && ! kill -0 $PPID && echo contained"
    try:
        with contextlib.closing(open_process_sandbox([Path(shell)], isolation, Limits())) as sandbox:
            said = sandbox.run([shell, "-c", script], {}).output.decode(errors="replace").strip()
    except GraderFault as fault:
        said = str(fault)
    if said.endswith("contained"):
        return Diagnosis(isolation.name, True)
    return Diagnosis(isolation.name, False, said.rstrip(".") or "a trial program did not run", _ALLOW_TRACING)


def _examine(name: str) -> Diagnosis:
    if sys.platform != "linux":
        return Diagnosis(name, False, "it needs Linux", _ELSEWHERE)
    try:
        _probe(Isolation(name))
    except (OSError, subprocess.SubprocessError) as error:
        return Diagnosis(name, False, str(error).rstrip("."), _REMEDIES[name])
    return Diagnosis(name, True)


def _probe(isolation: Isolation) -> None:
    """Start a shell just as a host is started. It has to write its own folder, and fail to read outside."""
    script = "echo > inside && ! true < /etc/passwd && echo contained"
    scratch = new_scratch()
    reader, writer = os.pipe()
    try:
        with open(reader, "rb") as output:
            try:
                command = HostCommand(("/bin/sh", "-c", script), {}, ())
                shell = launch(command, isolation, Limits(), scratch.path, subprocess.DEVNULL, writer)
            finally:
                os.close(writer)
            with shell:
                if not select.select([output], [], [], _PROBE_SECONDS)[0]:
                    shell.kill()
                said = output.read().decode(errors="replace").strip()
    finally:
        scratch.remove()
    if not said.endswith("contained"):
        raise OSError(said.rpartition("\n")[2] or "a trial program did not run contained")
