"""Reads which jars a Maven or Gradle project asks for. We fetch none, but say which are lacking."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.phrasing import listed

_NAMES = ("pom.xml", "build.gradle", "build.gradle.kts")
_INSIDE_A_PROJECT = frozenset({"src", "test", "tests", "java"})
_NO_DEPENDENCIES = re.compile(r"<!--.*?-->|<(dependencyManagement|build|reporting|exclusions)>.*?</\1>", re.DOTALL)
_GRADLE = re.compile(
    r"""^\s*(?:api|implementation|compile\w*|runtime\w*|test[A-Z]\w*)[ (]+(?:group\s*[:=]\s*)?["'][\w.-]+"""
    r"""(?::|["'],\s*name\s*[:=]\s*["'])([\w.-]+)(?:(?::|["'],\s*version\s*[:=]\s*["'])(\d[\w.-]*))?""",
    re.MULTILINE,
)
_MOST_PARENTS = 5


def lacking(tests: Path, held: Sequence[Path]) -> str:
    """A sentence on the jars that the build file of these tests asks for and that are not held. Empty if none."""
    folder = tests.resolve()
    while not any((folder / name).is_file() for name in _NAMES) and folder.name in _INSIDE_A_PROJECT:
        folder = folder.parent
    for file in (folder / name for name in _NAMES if (folder / name).is_file()):
        asked = dict(_of_maven(file) if file.suffix == ".xml" else _GRADLE.findall(_text(file)))
        if absent := [f"{name} {version}".strip() for name, version in asked.items() if not _is_held(name, held)]:
            return f"{file.name} asks for {listed(absent, 12)}, which we lack: give the jars with --library."
    return ""


def _is_held(name: str, held: Sequence[Path]) -> bool:
    """JUnit and Hamcrest come in many parts, and under many names."""
    stem = next((one for one in ("junit", "hamcrest") if name.startswith(one)), name)
    return any(jar.name.startswith(stem) for jar in held)


def _of_maven(pom: Path) -> Iterator[tuple[str, str]]:
    """With those of its parents."""
    for _ in range(_MOST_PARENTS):
        text = _NO_DEPENDENCIES.sub("", _text(pom))
        for dependency in re.findall(r"<dependency>.*?</dependency>", text, re.DOTALL):
            version = _element("version", dependency)
            yield _element("artifactId", dependency), _element(version[2:-1], text) if "$" in version else version
        parent = pom.parent / (_element("relativePath", text) or "..")
        if "<parent>" not in text or not (pom := parent / "pom.xml" if parent.is_dir() else parent).is_file():
            return


def _element(name: str, text: str) -> str:
    found = re.search(rf"<{re.escape(name)}>\s*(.*?)\s*<", text)
    return found[1] if found else ""


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
