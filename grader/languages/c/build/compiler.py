"""Finds this machine's C or C++ compiler, and reads what it says."""

import functools
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.c.compiler_advice import explain_build
from grader.languages.program_files import file_at
from grader.languages.terminal import find_tool
from grader.result import Finding

MOST_ERRORS = 10
_PLACED = re.compile(r"(?P<path>[^:\n]+):(?P<line>\d+):(?:\d+:)? +(?P<kind>(?:fatal )?error: |warning: )?(?P<text>.*)")
_LINKER = re.compile(r"(?:undefined reference to|multiple definition of|undefined symbol:|duplicate symbol:?) [^;\n]*")
_APPLE_LINKER = re.compile(r'"_?(.*)", referenced from')
_LINKER_PLACE = re.compile(r"([^:\n]+):(\d+):")


@dataclass(frozen=True)
class Compiler:
    path: str
    version: str
    """Such as "gcc 12.2.0"."""

    @property
    def is_clang(self) -> bool:
        return self.version.startswith("clang")


def find_compiler(title: str, variable: str, usual: Sequence[str]) -> Compiler:
    if chosen := os.environ.get(variable):
        return _identified(find_tool([chosen], f"{variable} names {chosen}, which is not installed. Unset {variable}."))
    missing = (
        f"There is no {title} compiler on this machine. Install {usual[0]} or {usual[1]}: `apt install {usual[0]}` on "
        "Debian and Ubuntu, `xcode-select --install` on macOS, or MinGW-w64 on Windows, with its bin folder on PATH."
    )
    return _identified(find_tool(usual, missing))


@functools.cache
def _identified(path: str) -> Compiler:
    asked = subprocess.run([path, "--version"], capture_output=True, text=True, errors="replace", check=False)
    first = asked.stdout.partition("\n")[0]
    if asked.returncode or not (number := re.search(r"\d+\.\d+\.\d+", re.sub(r"\(.*?\)", "", first))):
        raise UsageError(f"The compiler {path} does not work: {(asked.stderr or first).strip()[:300]}")
    return Compiler(path, f"{'clang' if 'clang' in first else 'gcc'} {number[0]}")


def errors_in(language: str, output: str, files: Mapping[str, SourceFile], start: SourceFile) -> tuple[Finding, ...]:
    """An error inside a system's header is put on the last line of the student's that led there."""
    errors: list[Finding] = []
    place = start, 1
    for row in output.replace("‘", "'").replace("’", "'").splitlines():
        for path, line in _LINKER_PLACE.findall(re.sub(r"^(In file included)? +from ", "", row))[:1]:
            place = (file, int(line)) if (file := file_at(path, files)) else place
        if (placed := _PLACED.match(row)) and "error" in (placed["kind"] or ""):
            errors.append(_error(language, *place, placed["text"]))
        elif linker := _LINKER.search(row):
            errors.append(_error(language, *place, linker[0]))
        elif linker := _APPLE_LINKER.search(row):
            errors.append(_error(language, *place, f"undefined reference to `{linker[1]}'"))
    if not errors:
        said = [row for row in output.splitlines() if "error" in row.lower()] or ["The compiler failed."]
        errors.append(start.finding(1, re.sub(r"\S*[/\\]", "", said[0])[:300]))
    return tuple(dict.fromkeys(errors))[:MOST_ERRORS]


def _error(language: str, file: SourceFile, line: int, message: str) -> Finding:
    return file.finding(line, message[:500], explain_build(language, message, file.finding(line, "").source))


def warnings_in(output: str, files: Mapping[str, SourceFile]) -> list[tuple[SourceFile, int, str]]:
    found = (one for one in map(_PLACED.match, output.splitlines()) if one and one["kind"] == "warning: ")
    return [(file, int(one["line"]), one["text"]) for one in found if (file := file_at(one["path"], files))]
