"""The client of the warm compiler."""

import json
import re
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from grader.errors import GraderFault
from grader.intake.submission import SourceFile
from grader.languages.java.build.tools import Tools, environment
from grader.languages.size_limit import refusal_of
from grader.result import Finding

CPU_SECONDS = 20
MOST_ERRORS_IN_A_FILE = 10
TOO_MUCH = "The compiler ran out of time or memory on this code."
TOO_MUCH_ADVICE = "Look for an expression, a type or a text that is very long or very deeply nested, and simplify it."


@dataclass(frozen=True)
class Compiled:
    payload: dict[str, Any] = field(default_factory=lambda: {"classes": {}, "traits": []})
    """For the host: the classes, with the calls that it answers already redirected, and what they may do."""
    origins: dict[str, SourceFile] = field(default_factory=dict)
    errors: tuple[Finding, ...] = ()


class Compiler:
    def __init__(self, tools: Tools, class_path: Sequence[Path] = ()) -> None:
        self._tools = tools
        self._class_path = tuple(map(str, class_path))
        self._process: subprocess.Popen[bytes] | None = None
        self._over_time = False

    def compile(self, files: Sequence[SourceFile], release: str) -> Compiled:
        if refusals := tuple(filter(None, map(refusal_of, files))):
            return Compiled(errors=refusals)
        request = ["compile", release, [[_class_file_name(file), file.text] for file in files]]
        answer = self._ask(request) or self._ask(request)  # It may have been killed while it stood idle.
        if "exhausted" in answer:
            self.close()
            longest = max(files, key=lambda file: len(file.text))
            return Compiled(errors=(longest.finding(1, TOO_MUCH, TOO_MUCH_ADVICE),))
        if "payload" in answer:
            return Compiled(answer["payload"], {name: files[index] for name, index in answer["origins"].items()})
        if errors := _findings(answer.get("errors", []), files):
            return Compiled(errors=errors)
        self.close()
        raise GraderFault(f"The Java compiler failed: {answer or 'it stopped without an answer'}")

    def _ask(self, request: object) -> dict[str, Any]:
        process = self._process = self._process or subprocess.Popen(
            self._tools.command("Compiler") + self._class_path,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment(),
            cwd=self._tools.folder,
        )
        assert process.stdin and process.stdout
        answered = threading.Event()
        self._over_time = False
        threading.Thread(target=self._watch, args=(process, answered), daemon=True).start()
        try:
            process.stdin.write(json.dumps(request, separators=(",", ":")).encode() + b"\n")
            process.stdin.flush()
            line = next((line for line in process.stdout if line.startswith(b"\0")), b"")
        except OSError:
            line = b""
        finally:
            answered.set()
        if not line.endswith(b"\n"):
            self.close()
            return {"exhausted": True} if self._over_time else {}
        answer: dict[str, Any] = json.loads(line[1:])[1]
        return answer

    def _watch(self, process: subprocess.Popen[bytes], answered: threading.Event) -> None:
        if answered.wait(2):
            return
        import psutil

        try:
            measured = psutil.Process(process.pid)
            allowed = sum(measured.cpu_times()[:2]) + CPU_SECONDS
            while not answered.wait(0.2):
                if sum(measured.cpu_times()[:2]) > allowed:
                    self._over_time = True
                    process.kill()
        except psutil.Error:
            return

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()


def _class_file_name(file: SourceFile) -> str:
    """Only a compact source file's class takes its name from here."""
    return re.sub(r"[^A-Za-z0-9_]", "_", PurePosixPath(file.path).stem) + ".java"


def _findings(errors: list[list[Any]], files: Sequence[SourceFile]) -> tuple[Finding, ...]:
    """The first error of each line: those after it are nearly always its echoes."""
    from grader.languages.java.build.explanations import explain_build_error

    by_file: dict[int, dict[int, Finding]] = {}
    for index, line, code, message in errors:
        lines = by_file.setdefault(index, {})
        if index >= 0 and line not in lines and len(lines) < MOST_ERRORS_IN_A_FILE:
            source = files[index].finding(line, "").source
            lines[line] = files[index].finding(max(line, 1), message[:600], explain_build_error(code, message, source))
    return tuple(finding for lines in by_file.values() for finding in lines.values())
