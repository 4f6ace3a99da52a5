"""Run as root: becomes a user with no rights, and then runs pytest with the same arguments.

Python or the checkout may lie under a folder that only root can enter, such as /root. Then this process takes a mount
namespace of its own, where an open folder stands in for the closed one. Nothing changes for any other process.
"""

import ctypes
import os
import shutil
import sys
from pathlib import Path

NOBODY = 65534
CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000


def open_the_way_to(needed):
    libc = ctypes.CDLL(None, use_errno=True)

    def mount(source, target, kind, flags, options=None):
        if libc.mount(os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), options):
            raise OSError(ctypes.get_errno(), f"cannot mount {target}")

    closed = {folder for path in needed for folder in path.parents if not folder.stat().st_mode & 0o001}
    if not closed:
        return
    if libc.unshare(CLONE_NEWNS):
        raise OSError(ctypes.get_errno(), f"an ordinary user cannot enter {closed}, and we may not mount over it")
    mount("none", "/", None, MS_REC | MS_PRIVATE)
    behind = {path: os.open(path, os.O_PATH) for path in sorted(needed) if closed & set(path.parents)}
    for folder in closed:
        if not closed & set(folder.parents):
            mount("tmpfs", folder, b"tmpfs", 0, b"mode=755")
    for path, handle in behind.items():
        path.mkdir(parents=True, exist_ok=True)
        mount(f"/proc/self/fd/{handle}", path, None, MS_BIND | MS_REC)
        os.close(handle)


def main():
    os.umask(0o022)
    java_home = Path(shutil.which("java")).resolve().parents[1]
    open_the_way_to({Path(path).resolve() for path in (sys.prefix, sys.base_prefix, Path.cwd(), java_home)})
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    os.execv(sys.executable, [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", *sys.argv[1:]])


if __name__ == "__main__":
    main()
