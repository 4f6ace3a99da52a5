"""Runs a sample as a student would in a terminal, and under the grader, so that the two can be compared.

A file of samples is plain text. `=== name` starts a sample, whose first part is its main file. `--- path` starts
another file, `--- input` the lines that are typed, and `--- arguments` the command line, one word on each line.
"""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.grading.tracing import Tracing
from grader.running.failures import Thrown

_BY_PRODUCTS = re.compile(r"__pycache__|\.class$")


@dataclass(frozen=True)
class Sample:
    name: str
    files: dict[str, str]
    typed: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Behaviour:
    output: str
    status: int
    """1 after an exception that nothing caught."""
    files: dict[str, bytes]
    """Those that it made or changed."""


def samples(path, main):
    """`main` is the name of each sample's first file."""
    found = []
    for name, body in _sections("===", Path(path).read_text(encoding="utf-8")):
        parts = dict(_sections("---", f"--- {main}\n{body}"))
        typed, arguments = (tuple(parts.pop(part, "").splitlines()) for part in ("input", "arguments"))
        found.append(
            Sample(name, {path: text for path, text in parts.items() if text or path != main}, typed, arguments)
        )
    return found


def _sections(mark, text):
    pieces = re.split(rf"^{mark} (\S.*)\n", text, flags=re.MULTILINE)
    return zip(pieces[1::2], pieces[2::2], strict=True)


def plainly(command, sample, folder):
    """Writes the sample's files into the empty `folder`, which is its home too, and runs `command` there."""
    for name, text in sample.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    before = _files_in(folder)
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    account = {"HOME": str(folder), "USER": "student", "LOGNAME": "student"}
    done = subprocess.run(
        [*map(str, command), *sample.arguments],
        cwd=folder,
        env={**kept, **account, "LC_ALL": "C.UTF-8", "TZ": "UTC", "PYTHONHASHSEED": "0"},
        input="".join(f"{line}\n" for line in sample.typed).encode(),
        capture_output=True,
        start_new_session=True,
        timeout=120,
    )
    return Behaviour(done.stdout.decode(), done.returncode, _changed(before, folder))


def graded(program, sample, **launch):
    """Types the sample's lines as they are asked for, and then closes the input. `launch` goes to `program.run`."""
    console = _played(program, sample, **launch)
    if not isinstance(console.fault, Thrown):
        console.expect_end()
    session = program._built.session
    given = {**session.build.files, **dict(console.launch.files)}
    sandbox = session.machine.sandbox if hasattr(session, "machine") else session.host._connection.process
    written = _changed(given, sandbox.scratch)
    return Behaviour(console.output, 1 if console.fault else console.exit_code, written)


def output_of_steps(program, sample):
    """All that the steps of a traced run print, or None if there are no steps."""
    console = _played(program, sample)
    failure = CaughtFailure(console.fault or AssertionError(), (), (), console, 0, script=console.script())
    trace = Tracing(program._built).of(Check("any", "Any", 1, print), failure)
    steps = trace.steps(failure) if trace else ()
    return "".join(step.printed for step in steps) if steps else None


def _played(program, sample, **launch):
    console = program.run(args=sample.arguments, lenient=True, **launch)
    for line in sample.typed:
        if console.waiting:
            console.send(line)
    if console.waiting:
        console.close_input()
    return console


def _files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and not _BY_PRODUCTS.search(str(path)))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _changed(before, folder):
    return {name: content for name, content in _files_in(folder).items() if before.get(name) != content}
