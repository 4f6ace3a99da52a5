"""A student's Windows machine: conda-forge's Windows builds of Python, the JDK and MinGW, under Wine.

It takes minutes to set up, so it is kept in build/windows.
"""

import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys

import filelock

from tests.support import ROOT

HOME = ROOT / "build" / "windows"
# Under Wine 8, Python 3.12 crashes in platform.uname, and JDK 21 hangs.
PYTHON, JDK = "3.11", "17"
# gcc 5, which is about as old as the MinGW that comes with Dev-C++.
MINGW = "m2w64-gcc"
# pip judges a requirement's markers by the machine that it runs on.
ONLY_ON_WINDOWS = ("colorama", "tzdata")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(*command, cwd=None):
    """Its output comes through pipes, as in a CI job or after `>`."""
    assert shutil.which("wine"), "Install wine."
    settings = {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": ";".join(
            windows_path(HOME / "tools" / folder) for folder in ("", "Library/bin", "Library/mingw-w64/bin")
        ),
        "JAVA_HOME": windows_path(HOME / "tools/Library/lib/jvm"),
        "GRADER_CACHE": windows_path(HOME / "cache"),
        "LC_ALL": "C.UTF-8",
        **{name: os.environ[name] for name in ("PATH", "HOME")},
    }
    words = ["wine", *map(str, command)]
    return subprocess.run(words, cwd=cwd, env=settings, input=b"", capture_output=True, timeout=900)


def in_terminal(line, cwd):
    """As typed at a command prompt, after the kit's README has had the environment activated."""
    return wine("cmd", "/c", f"{windows_path(HOME / 'venv/Scripts/activate.bat')} && {line}", cwd=cwd)


def install(wheel):
    HOME.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(HOME / "lock"):
        _once("machine", f"{PYTHON} {JDK} {MINGW}", _set_up_machine)
        _once("environment", _requirements(wheel), lambda: _set_up_environment(wheel))
        _once("grader", _digest(wheel), lambda: _pip(wheel, "--force-reinstall --no-deps"))


def _requirements(wheel):
    (distribution,) = importlib.metadata.distributions(path=[str(wheel)])
    return "\n".join(distribution.requires)


def _digest(wheel):
    return hashlib.sha256(wheel.read_bytes()).hexdigest()


def stop():
    """Wine's server would stay for some seconds after the last program."""
    subprocess.run(["wineserver", "--wait"], env={**os.environ, "WINEPREFIX": str(HOME / "prefix")}, check=True)


def _once(name, version, work):
    stamp = HOME / f"{name}.done"
    if not stamp.exists() or stamp.read_text() != version:
        work()
        stamp.write_text(version)


def _succeed(done):
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


def _set_up_machine():
    assert shutil.which("micromamba"), "Install micromamba, to fetch the Windows builds of Python and the JDK."
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", HOME / "tools", "--platform", "win-64"]
    packages = ["--channel", "conda-forge", "--override-channels", f"python={PYTHON}", f"openjdk={JDK}", MINGW]
    _succeed(subprocess.run([*create, *packages], env={**os.environ, "CONDA_OVERRIDE_WIN": "10"}, capture_output=True))
    _succeed(wine("winecfg", "-v", "win10"))


def _set_up_environment(wheel):
    (HOME / "wheels" / wheel.name).unlink(missing_ok=True)  # pip would read the requirements of this older copy.
    download = [sys.executable, "-m", "pip", "download", "--dest", HOME / "wheels", "--only-binary", ":all:"]
    target = ["--platform", "win_amd64", "--python-version", PYTHON]
    _succeed(subprocess.run([*download, *target, wheel, *ONLY_ON_WINDOWS], capture_output=True))
    _succeed(wine(HOME / "tools/python.exe", "-m", "venv", "--clear", windows_path(HOME / "venv")))
    _pip(wheel, f"--find-links {windows_path(HOME / 'wheels')}")
    (HOME / "grader.done").write_text(_digest(wheel))


def _pip(wheel, options):
    _succeed(in_terminal(f"python -m pip install --no-index --no-compile {options} ./{wheel.name}", wheel.parent))
