"""Containment in namespaces of its own: a host sees no other file, process or network."""

import os
import shutil

from grader.sandbox.visible_files import DEVICES, View

HOST_PID = 1
"""With no process of bubblewrap's in between, the host's end is the namespace's, and its CPU time reaches us."""


def program() -> str:
    if found := shutil.which("bwrap"):
        return os.path.abspath(found)
    raise OSError("bwrap is not installed")


def options(view: View, scratch: str, executable: str, filter_fd: int) -> list[str]:
    words = ["--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL", "--seccomp", str(filter_fd)]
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
        words += ["--symlink", f"{view.programs}/stdin", "/dev/stdin"]
    else:
        words += ["--symlink", os.path.realpath(executable), "/proc/self/exe"]
    for link, target in view.links:
        words += ["--symlink", target, link]
    words += ["--bind", scratch, scratch, "--chdir", scratch]
    for path in (*view.hidden, "/"):
        words += ["--remount-ro", path]
    return words


def _is_terminal(path: str) -> bool:
    return path.startswith("/dev/pts/")
