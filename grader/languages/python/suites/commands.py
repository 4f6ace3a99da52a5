"""The programs that tests may start: the system's own, and stand-ins for what a course's machine has and ours lacks."""

import importlib.metadata
import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.languages.python.suites.libraries import cached
from grader.resources import cache_folder
from grader.sandbox.process import HostCommand
from grader.storage import digest

_SYSTEM = ("/usr/local/bin", "/usr/bin", "/bin")
_PARTS = ("lib", "lib64", "libexec", "include")
_TOOLS = ("gcc", "clang", "make", "node")
_SEARCHED = ("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH")
_INSTALLERS = ("pip", "pip3", "apt", "apt-get")
"""What they would fetch is among the assignment's libraries, or on the machine already."""
_TAKE_THE_SOCKET = "import os; os.dup2(2, 100, inheritable=False); os.dup2(1, 2); "
_SUDO = 'while [ "${1#-}" != "$1" ]; do shift; done; exec env "$@"'


def with_programs(command: HostCommand, packages: Sequence[Path]) -> HostCommand:
    """The host's command, for tests that start programs. `packages` are the folders of Python's libraries."""
    python = command.argv[0]
    env = {**command.env, "PYTHONNOUSERSITE": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"}
    if sys.platform == "win32":
        path = os.pathsep.join([os.path.dirname(python), os.environ.get("PATH", "")])
        env |= {"PATH": path, "PYTHONPATH": os.pathsep.join(map(str, packages))}
        return replace(command, env=env, forks=False, traced=True)
    javac = shutil.which("javac", path=os.environ.get("JAVA_HOME") and os.environ["JAVA_HOME"] + "/bin")
    jdk = Path(javac).resolve().parent if javac else None
    own = _stand_ins(dict(_scripts(python, packages, jdk)))
    tools = [Path(found).parent for found in map(shutil.which, _TOOLS) if found]
    searched = {name: [one for one in os.environ.get(name, "").split(":") if os.path.isabs(one)] for name in _SEARCHED}
    folders = list(dict.fromkeys([*map(str, tools), *_SYSTEM]))
    env |= {name: ":".join(paths) for name, paths in searched.items() if paths}
    env |= {"PATH": ":".join([str(own), *folders]), "PYTHONPATH": ":".join(map(str, [*packages, own]))}
    env["LD_ORIGIN_PATH"] = os.path.dirname(python)
    readable: list[str | Path] = [
        own,
        *folders,
        *(Path(one).parent / part for one in folders for part in _PARTS),
        "/etc/alternatives",
    ]
    readable += [*(path for paths in searched.values() for path in paths), *([jdk.parent] if jdk else [])]
    argv = tuple(_TAKE_THE_SOCKET * word.startswith("import ") + word for word in command.argv)
    return HostCommand(argv, env, (*command.readable, *map(Path, readable)), traced=True)


def _scripts(python: str, packages: Sequence[Path], jdk: Path | None) -> Iterator[tuple[str, str]]:
    """A command may set PYTHONPATH for its own ends, so the scripts add the libraries again."""
    folders = shlex.quote(":".join(map(str, packages)))
    python = f'env PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{folders}:"${{0%/*}}" {shlex.quote(python)}'
    for script in (path for folder in packages for path in sorted(folder.glob("bin/*"))):
        yield script.name, f'exec {python} {shlex.quote(str(script))} "$@"'
    for name in ("python", "python3", *(f"python3.{minor}" for minor in range(6, 20))):
        yield name, f'exec {python} "$@"'
    for name in ("pytest", "pytest-3", "py.test"):
        yield name, f'exec {python} -P -m pytest "$@"'
    for tool in (jdk / name for name in ("java", "javac", "jar") if jdk):
        yield tool.name, f'LD_ORIGIN_PATH={shlex.quote(str(jdk))} exec {shlex.quote(str(tool))} "$@"'
    if not shutil.which("clang"):
        yield from (("clang", 'exec gcc "$@"'), ("clang++", 'exec g++ "$@"'))
    yield from ((name, "") for name in _INSTALLERS)
    yield "sudo", _SUDO


def _stand_ins(scripts: dict[str, str]) -> Path:
    pluggy = importlib.metadata.version("pluggy")

    def fill(draft: Path) -> None:
        (draft / "pip.py").touch()
        (draft / "pluggy.dist-info").mkdir()  # pytest's own command prints this version, which our copy of it lacks.
        (draft / "pluggy.dist-info/METADATA").write_text(f"Name: pluggy\nVersion: {pluggy}\n", encoding="utf-8")
        for name, line in scripts.items():
            (draft / name).write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
            (draft / name).chmod(0o755)

    return cached(cache_folder() / "libraries" / f"commands-{digest(scripts, pluggy)[:16]}", fill)
