"""Containment in namespaces of its own: a host sees no other file, process or network."""

import os
import shutil

from grader.sandbox.view import DEVICES, View

HOST_PID = 2
"""Inside, after bubblewrap's own first process."""
HOST_DEPTH = 2
"""The process that we start is the host's grandparent."""


def program() -> str:
    if found := shutil.which("bwrap"):
        return os.path.abspath(found)
    raise OSError("bwrap is not installed")


def options(view: View, scratch: str, executable: str, filter_fd: int) -> list[str]:
    words = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--seccomp", str(filter_fd)]
    for path in sorted(view.readable + view.hidden):
        words += ["--tmpfs", path] if path in view.hidden else ["--ro-bind", path, path]
    for device in DEVICES:
        words += ["--dev-bind", device, device]
    # A real /proc would let a run write to its parent's memory. The loader needs only this one link from it.
    for link, target in (*view.links, ("/proc/self/exe", os.path.realpath(executable))):
        words += ["--symlink", target, link]
    words += ["--bind", scratch, scratch, "--chdir", scratch]
    for path in (*view.hidden, "/"):
        words += ["--remount-ro", path]
    return words
