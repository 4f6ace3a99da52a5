"""Containment in namespaces of its own: a host sees no other file, process or network."""

import os
import shutil
import struct
from pathlib import Path

from grader.sandbox.syscalls import Call
from grader.sandbox.visible_files import DEVICES, View

HOST_PID = 1
"""With no process of bubblewrap's in between, the host's end is the namespace's, and its CPU time reaches us."""
_NEW_MOUNT_AND_IPC_NAMESPACES = 0x20000 | 0x8000000
_READ_ONLY, _NO_SUID_OR_DEVICES, _REMOUNT, _BIND, _ALL_PRIVATE = 1, 2 | 4, 32, 0x1000, 0x4000 | 0x40000
_PR_CAPBSET_DROP, _CAPABILITY_VERSION = 24, 0x20080522
_FOR_NARROWING = {"CAP_SYS_ADMIN": 21, "CAP_SETPCAP": 8}
"""The capabilities that a fork server keeps, inside its own namespaces."""


def program() -> str:
    if found := shutil.which("bwrap"):
        return os.path.abspath(found)
    raise OSError("bwrap is not installed")


def options(view: View, scratch: str, executable: str, filter_fd: int | None) -> list[str]:
    """Only a fork server has no filter."""
    words = ["--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]
    if filter_fd is None:
        words += [word for capability in _FOR_NARROWING for word in ("--cap-add", capability)]
    else:
        words += ["--seccomp", str(filter_fd)]
    for path in sorted(view.readable + view.hidden):
        words += (
            ["--tmpfs", path]
            if path in view.hidden
            else ["--dev-bind" if _is_terminal(path) else "--ro-bind", path, path]
        )
    for device in DEVICES:
        words += ["--dev-bind", device, device]
    # A real /proc would let a run write to its parent's memory. The loader needs only this one link from it.
    if view.programs:
        words += ["--ro-bind", view.programs, view.programs, "--ro-bind", view.programs, "/proc/self"]
        words += ["--bind", f"{view.programs}/tmp", f"{view.programs}/tmp"]
    else:
        words += ["--symlink", os.path.realpath(executable), "/proc/self/exe"]
    for link, target in view.links:
        words += ["--symlink", target, link]
    words += ["--bind", scratch, scratch, "--chdir", scratch]
    for path in (*view.hidden, "/"):
        words += ["--remount-ro", path]
    return words


def narrowing(scratch: Path) -> list[Call]:
    """The calls with which a fork server's child covers every working folder but its own, and drops its rights."""
    own, every = os.fsencode(scratch), os.fsencode(scratch.parent)
    return [
        ("unshare", _NEW_MOUNT_AND_IPC_NAMESPACES),
        ("mount", 0, b"/", 0, _ALL_PRIVATE, 0),
        ("chdir", own),
        ("mount", b"tmpfs", every, b"tmpfs", _NO_SUID_OR_DEVICES, b"mode=755"),
        ("mkdir", own, 0o700),
        ("mount", b".", own, 0, _BIND, 0),
        ("mount", 0, every, 0, _REMOUNT | _BIND | _READ_ONLY | _NO_SUID_OR_DEVICES, 0),
        ("chdir", own),  # From the covered folder, `..` would lead to the others.
        *(("prctl", _PR_CAPBSET_DROP, capability, 0, 0, 0) for capability in _FOR_NARROWING.values()),
        ("capset", struct.pack("=Ii", _CAPABILITY_VERSION, 0), bytes(24)),
    ]


def _is_terminal(path: str) -> bool:
    return path.startswith("/dev/pts/")
