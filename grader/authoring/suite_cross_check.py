"""Runs a suite's framework plainly on the model answer, and holds our own tests and verdicts to what it says."""

import json
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from grader.errors import UsageError
from grader.languages.suites import PlainReport
from grader.phrasing import listed
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.sandbox.traced_host import contain
from grader.suites.events import End
from grader.suites.session import Outcome

PLAIN_LIMITS = Limits(cpu_seconds=60, total_cpu_seconds=60, threads=4096, memory_mb=2048, disk_mb=512)
PLAIN_WALL_SECONDS = 300


def run_contained(
    isolation: Isolation, command: HostCommand, files: Mapping[str, bytes], plan: Mapping[str, object]
) -> list[dict[str, Any]]:
    """The command reads the plan as a line, and answers in lines of JSON. One that runs away is stopped."""
    (their_input, to_them), (from_them, their_output) = os.pipe(), os.pipe()
    said: list[bytes] = []
    with open(to_them, "wb", buffering=0) as writer, open(from_them, "rb") as reader:
        try:
            process = contain(command, isolation, PLAIN_LIMITS, their_input, their_output)
        finally:
            os.close(their_input)
            os.close(their_output)
        listener = threading.Thread(target=said.extend, args=[reader], daemon=True)
        listener.start()
        try:
            process.reset_scratch(files)
            with suppress(OSError):  # It has ended already, and so reports nothing.
                writer.write(json.dumps(plan, separators=(",", ":")).encode() + b"\n")
            deadline = time.monotonic() + PLAIN_WALL_SECONDS
            while listener.is_alive() and time.monotonic() < deadline and not process.breach():
                if process.usage().cpu_seconds > PLAIN_LIMITS.cpu_seconds:
                    break
                listener.join(0.2)
        finally:
            process.kill()
            listener.join()
    events = []
    for line in said:
        with suppress(ValueError):
            events += [event] if isinstance(event := json.loads(line), dict) and "event" in event else []
    return events


def insist_on_agreement(
    plain: PlainReport, outcomes: Sequence[Outcome], is_disabled: Callable[[Outcome], bool]
) -> None:
    """Cases are counted by their function, since their names may come from chance. A plain run skips disabled tests."""
    if plain.verdicts is None:
        return
    if plain.trouble:
        raise UsageError(f"plain {plain.title} could not run the tests on the model answer: {plain.trouble}")
    ran = [one for one in outcomes if isinstance(one, End) and not one.group and not is_disabled(one)]
    ours, theirs = _count_verdicts((one.name, one.status) for one in ran), _count_verdicts(plain.verdicts)
    if names := sorted({name for name, _ in (ours - theirs) + (theirs - ours)}):
        their_verdicts, our_verdicts = _describe_verdicts(theirs, names[0]), _describe_verdicts(ours, names[0])
        raise UsageError(
            f"on the model answer, plain {plain.title} and the grader differ about {listed(names)}. For {names[0]}, "
            f"{plain.title} has {their_verdicts}, and the grader has {our_verdicts}. "
            "Marks would not be the framework's own. Look for a test that depends on chance, on the time or on its "
            "order, or for a model answer that asks for input when it is imported. "
            "If there is none, please report this."
        )


def _count_verdicts(verdicts: Iterable[tuple[str, str]]) -> Counter[tuple[str, str]]:
    return Counter((name.partition("[")[0], status) for name, status in verdicts if status != "skipped")


def _describe_verdicts(counts: Counter[tuple[str, str]], name: str) -> str:
    found = [f"{count} {status}" for (one, status), count in sorted(counts.items()) if one == name]
    return " and ".join(found) or "no such test"
