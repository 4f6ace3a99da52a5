"""Finding the JDK."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError

OLDEST = 17
HOW_TO_GET = (
    "install a JDK, version 17 to 25 (`apt install default-jdk`, `brew install --cask temurin`, "
    "or adoptium.net), and put its `javac` on PATH or set JAVA_HOME"
)


class Jdk(Struct, frozen=True):
    home: Path
    version: str
    is_x86_64: bool

    @property
    def feature(self) -> int:
        return int(re.split(r"\D", self.version)[0])

    def tool(self, name: str) -> str:
        return str(self.home / "bin" / name)


def find_jdk() -> Jdk:
    """The one in JAVA_HOME, as build tools have it; failing that, the one whose `javac` is on PATH."""
    named = os.environ.get("JAVA_HOME")
    javac = (named and shutil.which("javac", path=Path(named, "bin"))) or shutil.which("javac")
    jdk = javac and (_read_jdk(Path(javac).resolve().parent.parent) or _behind_shim(javac))
    if not jdk:
        runtime = " There is a Java runtime here, but it has no compiler." if shutil.which("java") and not javac else ""
        raise UsageError(f"Java work needs a JDK, and none was found: {HOW_TO_GET}.{runtime}")
    if jdk.feature < OLDEST:
        raise UsageError(f"The JDK in {jdk.home} is version {jdk.version}, which is too old: {HOW_TO_GET}.")
    return jdk


def _read_jdk(home: Path) -> Jdk | None:
    try:
        release = (home / "release").read_text(errors="replace")
    except OSError:
        return None
    found = re.search(r'^JAVA_VERSION="(\d[^"]*)"', release, re.M)
    return Jdk(home, found[1], 'OS_ARCH="x86_64"' in release) if found else None


def _behind_shim(javac: str) -> Jdk | None:
    """macOS and version managers put a stand-in on PATH, which only a JVM can see through."""
    try:
        shown = subprocess.run(
            [javac, "-J-XshowSettings:properties", "-version"], capture_output=True, text=True, errors="replace"
        )
    except OSError:
        return None
    found = re.search(r"java\.home = (.+)", shown.stderr)
    return _read_jdk(Path(found[1].strip()).resolve()) if found else None
