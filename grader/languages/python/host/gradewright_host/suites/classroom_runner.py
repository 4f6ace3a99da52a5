"""Runs the tests of GitHub Classroom's autograding.json: shell commands, in order, in one folder."""

from __future__ import annotations

import contextlib
import os
import re
import select
import subprocess
import threading
from functools import partial
from typing import Any

from .processes import Supervisor
from .reporting import Case, Reporter

MOST_OUTPUT_BYTES = 8 << 20
LINES_SHOWN = 20
PATIENCE_SECONDS = 5
READS = 1000
"""In place of a status: it waits for input where the test types none."""
_COLOURS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
Steps = list[tuple[str, str]]


def run_classroom(reporter: Reporter, supervisor: Supervisor) -> None:
    """A test may use what an earlier one built, so after a fresh start the earlier ones run again, unreported."""
    plan = reporter.plan
    cases = [(Case(test["key"], test["name"], None, False), test) for test in plan["commands"]]
    while cases and not reporter.wants(cases[-1][0]):
        cases.pop()
    for case, test in cases:
        if reporter.wants(case):
            reporter.begin(case)
            about = {"title": case.name, "weight": test["points"], "origin": plan["commands_file"]}
            reporter.end(case, {**about, **_judged(test, plan["seconds"], supervisor)})
        else:
            reporter.run_again(case, partial(_judged, test, plan["seconds"], supervisor))


def build_failure(plan: dict[str, Any], supervisor: Supervisor) -> dict[str, object] | None:
    """Runs the script that builds the work before pytest's or unittest's tests, if there is one."""
    if "build" not in plan:
        return None
    status, _, steps = _run(f"sh -e {plan['build']}", "", supervisor.time() + 3600, supervisor)
    return {"status": "failed", "steps": steps, "reason": "Your code does not build."} if status else None


def _judged(test: dict[str, Any], most_seconds: float, supervisor: Supervisor) -> dict[str, object]:
    seconds, steps = min(60 * test["timeout"], most_seconds), Steps()
    deadline, printed = supervisor.time() + seconds, ""
    try:
        for command, typed in [(test["setup"], "")] * bool(test["setup"]) + [(test["run"], test["input"])]:
            status, printed, steps = _run(command, typed, deadline, supervisor)
            if status != 0:
                return {"status": "failed", "steps": steps, "reason": _how_it_ended(status, seconds)}
    finally:
        supervisor.end_programs()
    expected, actual = _trimmed(test["output"]), _trimmed(printed)
    if not (test["input"] or test["output"]):
        failure = None
    elif test["comparison"] == "exact":
        failure = actual != expected and {"compared": (expected[:20000], actual[:20000]), "texts": True}
    elif test["comparison"] == "regex":
        said = "Nothing in the output matches this pattern:"
        failure = not re.search(test["pattern"], actual, re.ASCII) and {"reason": _quoting(said, test["output"])}
    else:
        failure = expected not in actual and {"reason": _quoting("The output does not contain this text:", expected)}
    return {"status": "failed", "steps": steps, **failure} if failure else {"status": "passed"}


def _run(command: str, typed: str, deadline: float, supervisor: Supervisor) -> tuple[int | None, str, Steps]:
    """The status is None if time ran out. As in Classroom, the input is closed only where there is some."""
    reading, writing = os.pipe()
    process = subprocess.Popen(command, shell=True, stdin=reading, stdout=-1, stderr=-1, start_new_session=True)
    if typed:
        os.close(reading)
    heard = [bytearray(), bytearray()]

    def listen(stream: Any, kept: bytearray) -> None:
        while data := os.read(stream.fileno(), 1 << 16):
            kept += data[: MOST_OUTPUT_BYTES - len(kept)]

    threads = [
        threading.Thread(target=listen, args=pair) for pair in zip((process.stdout, process.stderr), heard, strict=True)
    ]
    threads += [threading.Thread(target=_type, args=(writing, typed))] * bool(typed)
    for thread in threads:
        thread.start()
    try:
        status: int | None = process.wait(min(deadline - supervisor.time(), PATIENCE_SECONDS))
    except subprocess.TimeoutExpired:
        status = _wait_unless_it_reads(process, None if typed else (reading, writing), deadline, supervisor)
    supervisor.end_programs()
    for descriptor in () if typed else (reading, writing):
        os.close(descriptor)
    for thread in threads:
        thread.join()
    process.wait()
    printed, errors = (kept.decode(errors="replace") for kept in heard)
    steps = [*_steps("call", f"$ {command}"), *_steps("input", typed), *_steps("output", printed)]
    return status, printed, [*steps, *_steps("stderr", errors)]


def _wait_unless_it_reads(
    process: subprocess.Popen[bytes], silent: tuple[int, int] | None, deadline: float, supervisor: Supervisor
) -> int | None:
    """`silent` are the ends of an input that never comes. A program that takes a byte from it would wait for ever."""
    if silent and supervisor.time() < deadline:
        os.write(silent[1], b" ")
    while supervisor.time() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.2)
        if silent and not select.select(silent[:1], (), (), 0)[0]:
            return READS
        if process.returncode is not None:
            break
    return process.returncode


def _type(descriptor: int, typed: str) -> None:
    try:
        with open(descriptor, "wb") as stream:
            stream.write(typed.encode(errors="replace"))
    except OSError:
        pass  # It need not read all of it.


def _steps(kind: str, text: str) -> Steps:
    """A compiler says most at the beginning, and a test framework at the end."""
    steps = [(kind, line) for line in _COLOURS.sub("", text).splitlines()]
    if (more := len(steps) - 2 * LINES_SHOWN) > 1:
        steps[LINES_SHOWN:-LINES_SHOWN] = [("remark", "more lines follow" if more > 999 else f"{more} more lines")]
    return [(kind, line[:300]) for kind, line in steps]


def _how_it_ended(status: int | None, seconds: float) -> str:
    if status is None:
        return f"The command did not finish within {seconds:g} s. Look for a loop that never ends."
    if status == READS:
        return "The program waits for input, and this test types nothing."
    if status < 0:
        return f"The command was ended by signal {-status}."
    return f"The command ended with status {status}. The test needs it to end with 0, which means success."


def _trimmed(text: str) -> str:
    return text.replace("\r\n", "\n").strip().strip("\ufeff").strip()


def _quoting(sentence: str, text: str) -> str:
    return sentence + "".join(f"\n  {line}" for line in text[:2000].split("\n"))
