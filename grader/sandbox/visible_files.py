"""What a host sees of the file system, whichever mechanism shows it."""

import contextlib
import functools
import os
import site
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.resources import PACKAGE

DEVICES = ("/dev/null", "/dev/urandom", "/dev/random")
_SYSTEM = (
    "/etc/ld.so.cache",
    "/lib64/ld-linux-x86-64.so.2",
    "/lib/ld-linux-aarch64.so.1",
    "/lib/ld-musl-x86_64.so.1",
    "/lib/ld-musl-aarch64.so.1",
    "/usr/lib/locale",
    "/usr/share/zoneinfo",
    "/proc/cpuinfo",
)
_MOST_LINKS = 40
_FEW = 8
"""Up to this many files of one folder are shown one by one. Each costs a mount."""


@dataclass(frozen=True)
class View:
    readable: tuple[str, ...]
    """Files and folders, by their real paths, outer ones first."""
    hidden: tuple[str, ...]
    """Folders inside those. Something readable may lie inside one of them in turn."""
    links: tuple[tuple[str, str], ...]
    """Each symbolic link on the way to something readable, and its text."""
    programs: str | None = None
    """Where processes may start: one more readable folder, of built programs, the link `exe` and a writable `tmp`."""


def inside(path: str, folder: str) -> bool:
    return path.startswith(folder.rstrip("/") + "/")


@functools.lru_cache(maxsize=16)
def view_of(executable: str, toolchain: tuple[Path, ...]) -> View:
    """The toolchain and the system's libraries, less any private folder that happens to lie among them."""
    links: dict[str, str] = {}
    paths = [*_SYSTEM, *_library_folders(), executable, *_own_libraries(executable)]
    for folder in map(os.path.abspath, toolchain):
        paths += [folder, *_moved_settings(folder)]
    wanted = {_resolve_links(path, links) for path in paths if os.path.exists(path)}
    private = {os.path.realpath(folder) for folder in _private_folders() if os.path.isdir(folder)} - wanted
    readable: list[str] = []
    hidden: list[str] = []

    def shown(path: str) -> bool:
        nearest = max((outer for outer in readable + hidden if inside(path, outer)), key=len, default=None)
        return nearest in readable

    for path in sorted(wanted | private):
        if path in wanted and not shown(path):
            readable.append(path)
        elif path in private and shown(path):
            hidden.append(path)
    return View(tuple(readable), tuple(hidden), tuple(link for link in links.items() if not shown(link[0])))


def _library_folders() -> list[str]:
    """One architecture's libraries where the system keeps them apart, since /usr/lib holds much else."""
    for name in (f"lib/{os.uname().machine}-linux-gnu", "lib64", "lib"):
        if name == "lib" or os.path.exists(f"/{name}/libc.so.6"):
            break
    return [f"/{name}", f"/usr/{name}"]


def _own_libraries(executable: str) -> list[str]:
    """The shared libraries of a program that is installed under a prefix of its own."""
    prefix = os.path.dirname(os.path.dirname(os.path.realpath(executable)))
    return [] if prefix in ("/", "/usr") else libraries_in(os.path.join(prefix, "lib"))


def libraries_in(folder: str) -> list[str]:
    """What to show of a folder so that its shared libraries load: they alone, unless it is a folder of libraries."""
    try:
        libraries = [os.path.join(folder, name) for name in os.listdir(folder) if ".so" in name]
    except OSError:
        return []
    return [folder] if len(libraries) > _FEW and os.path.basename(folder.rstrip("/")).startswith("lib") else libraries


def _moved_settings(home: str) -> list[str]:
    """Distributions move a toolchain's settings to /etc, and its data to /usr/share, and leave links behind."""
    targets = [*_link_targets(os.path.join(home, "conf"), 4), *_link_targets(os.path.join(home, "lib"), 2)]
    moved = [target for target in targets if target.startswith(("/etc/", "/usr/share/"))]
    counts = Counter("/".join(target.split("/")[:3]) for target in moved if inside(target, "/etc"))
    whole = [folder for folder, count in counts.items() if count > _FEW]
    return whole + [target for target in moved if not any(inside(target, folder) for folder in whole)]


def _link_targets(path: str, depth: int) -> Iterator[str]:
    if os.path.islink(path):
        yield os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
    elif depth:
        with contextlib.suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                if entry.is_symlink() or entry.is_dir():
                    yield from _link_targets(entry.path, depth - 1)


def _private_folders() -> list[str]:
    """Where the grader and its checks are installed, and where its user works."""
    installed = site.getsitepackages([sys.prefix, sys.base_prefix])
    return [*installed, str(PACKAGE.parent), os.path.expanduser("~"), os.curdir]


def _resolve_links(path: str, links: dict[str, str]) -> str:
    """The real path, noting in `links` each link that leads there."""
    real, rest, followed = "/", path.split("/"), 0
    while rest:
        step = os.path.normpath(os.path.join(real, rest.pop(0)))
        if followed < _MOST_LINKS and os.path.islink(step):
            followed += 1
            links[step] = os.readlink(step)
            rest[:0] = links[step].split("/")
            real = "/" if links[step].startswith("/") else real
        else:
            real = step
    return real
