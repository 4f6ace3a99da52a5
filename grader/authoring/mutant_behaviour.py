"""Looks for proof that a mutant which passed every check behaves differently from the reference.

First in all that the checks saw; then in the checks' own runs played again, each with one number changed. Finding
nothing proves nothing: the mutant may be equivalent, or may need an input that is unlike any of these.
"""

import contextlib
import copy
import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.api.built_submission import BuiltSubmission
from grader.assignment.model import Check
from grader.errors import GraderFault
from grader.grading.check_attempt import attempt
from grader.running import events
from grader.running.chance import Chance
from grader.running.failures import ProgramFault
from grader.running.hosted import frames
from grader.running.hosted.run import HostedRun, HostSession
from grader.running.object_calls import with_objects
from grader.running.run import Launch, Reply, Session

MOST_PROBES = 200
MOST_PROBE_STEPS = 4000
LONGEST_SHOWN = 90
_NUMBER = re.compile(r"(?<![\w.])\d{1,9}(?:\.\d+)?")
Posted = list[Any]


@dataclass
class Script:
    """One run: what we asked at each step, and what came of it."""

    chance: Chance
    files: Mapping[str, bytes]
    check: str
    requests: list[list[Posted]] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)


class _WatchedRun(HostedRun):
    def __init__(self, session: HostSession, script: Script, launch: Launch | None) -> None:
        super().__init__(session, script.chance, script.files, launch)
        self._script = script
        self._since_last_step: list[Posted] = []

    def post(self, *request: object) -> None:
        self._since_last_step.append(json.loads(frames.encode(*request)))
        super().post(*request)

    def step(self, who: str, *, ours: bool = False) -> Reply:
        reply = super().step(who, ours=ours)
        self._script.requests.append(self._since_last_step)
        self._script.replies.append(reply)
        self._since_last_step = []
        return reply


class _WatchedSession(HostSession):
    def __init__(self, session: HostSession) -> None:
        super().__init__(session.build, session.language, session.host)
        self.scripts: list[Script] = []
        self._check = ""

    def _new_run(self, chance: Chance, files: Mapping[str, bytes], launch: Launch | None) -> HostedRun:
        self.scripts.append(Script(chance, files, self._check))
        return _WatchedRun(self, self.scripts[-1], launch)

    def watch(self, check: Check, built: BuiltSubmission) -> None:
        self._check = check.id
        attempt(check, built)


def scripts_of(built: BuiltSubmission, checks: Sequence[Check]) -> list[Script]:
    if not isinstance(built.session, HostSession):
        return []  # A script is made of the requests to a host.
    session = _WatchedSession(built.session)
    watched = replace(built, session=session)
    for check in checks:
        session.watch(check, watched)
    return [script for script in session.scripts if script.requests]


def seen_difference(reference: Sequence[Script], again: Sequence[Script], mutant: Sequence[Script]) -> str:
    """`again` is a second go of the reference. What differs between those two, such as a hash, counts for nothing."""
    for first, second, other in zip(reference, again, mutant, strict=False):
        if (first.chance, first.files) == (other.chance, other.files):
            found = _first_difference(first, second, other)
            if found:
                return f"In {first.check}, which lets it pass: {found}"
    return ""


def _first_difference(first: Script, second: Script, other: Script) -> str:
    for index, steps in enumerate(zip(first.replies, second.replies, other.replies, strict=False)):
        if not first.requests[index] == second.requests[index] == other.requests[index]:
            break
        one, two, three = map(_observable_facts, steps)
        if one == two != three:
            return f"{_describe_inputs(first.requests[: index + 1])}, {_describe_difference(one, three)}"
    return ""


def probed_difference(scripts: Sequence[Script], reference: Session, mutant: Session, line: str, source: str) -> str:
    """`line` is the one that the mutant changes, and `source` the whole of its file."""
    limit = reference.steps + MOST_PROBE_STEPS
    # A script that was written for other numbers can ask for an object that was never made.
    with contextlib.suppress(GraderFault):
        for script, requests in _probes(scripts, line, source):
            first = _run_requests(reference, script, requests)
            if reference.steps > limit or _ran_away(first):
                break
            other = _run_requests(mutant, script, requests)
            if _first_difference(first, first, other) and (
                found := _first_difference(first, _run_requests(reference, script, requests), other)
            ):
                return f"In a case that no check tries: {found}"
    return ""


def _ran_away(script: Script) -> bool:
    return isinstance(ending := script.replies[-1].ending, ProgramFault) and ending.ran_away


def _probes(scripts: Sequence[Script], line: str, source: str) -> Iterator[tuple[Script, list[list[Posted]]]]:
    """Bounds lie at the constants of the source, and at numbers that the run has met before."""
    usable = [one for one in scripts if not any(isinstance(step.ending, events.Callback) for step in one.replies)]
    slots = [
        (script, path)
        for script in usable
        for path in _input_paths(script.requests[:50])
        if _is_number(_value_at(script.requests, path))
    ]
    chooser, tried = random.Random(0), set()
    near, everywhere = _numbers_in(line), _numbers_in(source)
    for _ in range(MOST_PROBES if slots else 0):
        script, path = chooser.choice(slots)
        met = _numbers_in(repr([(one.text, getattr(one.ending, "value", "")) for one in script.replies[:50]]))
        old = _value_at(script.requests, path)
        pool = chooser.choice([near, near, everywhere, met, [float(old)], [0.0]]) or [0.0]
        number = chooser.choice(pool) + chooser.choice([0, 0, 1, -1])
        if "." in str(old) and chooser.random() < 0.25:
            number = round(number + chooser.choice([0.01, -0.01, 0.5]), 6)
        new = type(old)(number if "." in str(old) else int(number))
        if new != old and (id(script), path, new) not in tried:
            tried.add((id(script), path, new))
            requests = copy.deepcopy(script.requests)
            _value_at(requests, path[:-1])[path[-1]] = new
            yield script, requests


def _numbers_in(text: str) -> list[float]:
    return sorted(set(map(float, _NUMBER.findall(text))))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | str) and bool(re.fullmatch(r"-?\d{1,9}(\.\d+)?", str(value)))


def _input_paths(batches: Sequence[list[Posted]]) -> Iterator[tuple[int, ...]]:
    """The paths of the lines typed and the arguments passed, which are a request's last item."""
    for step, batch in enumerate(batches):
        for index, request in enumerate(batch):
            if request[0] in ("type", "main", "new", "call", "batch"):
                yield from _leaves(request[-1], (step, index, len(request) - 1))


def _leaves(value: object, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, (*path, index))
    else:
        yield path


def _value_at(value: Any, path: Sequence[int]) -> Any:
    for index in path:
        value = value[index]
    return value


def _run_requests(session: Session, model: Script, requests: list[list[Posted]]) -> Script:
    """It stops where the run leaves the model's course, since the later requests then make no sense."""
    script = Script(model.chance, model.files, model.check)
    run = with_objects(session).start_objects(model.chance, model.files)
    for batch, expected in zip(requests, model.replies, strict=True):
        for request in batch:
            run.post(*request)
        script.requests.append(batch)
        script.replies.append(reply := run.step("It"))
        if not run.alive or type(reply.ending) is not type(expected.ending):
            break
    run.stop()
    return script


def _observable_facts(reply: Reply) -> list[str]:
    """Each thing that a check could notice, in words."""
    verbs = {"output": "prints", "stderr": "prints as an error", "log": "logs"}
    said = [f"{verbs[stream]} {json.dumps(row)}" for stream, text in reply.said for row in text.splitlines(True)]
    match reply.ending:
        case events.Value(value=value):
            ending = "ends" if value is None else f"returns {_shown(value)}"
        case events.Exit(status=status):
            ending = f"exits with status {status}" if status else "ends"
        case events.Callback(method=method, arguments=arguments):
            ending = f"calls {method}({', '.join(map(_shown, arguments))})"
        case ProgramFault() as fault:
            ending = f"fails with {fault.kind}"
        case events.Wait():
            ending = "waits for input"
        case _:
            ending = "lacks that member"
    return [*said, ending, f"has slept {reply.millis} ms"]


def _shown(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if not isinstance(value, dict):
        return json.dumps(value)
    parts = [
        value[key]
        for key in ("int", "decimal", "fraction", "float", "enum", "items", "values", "tuple", "set", "pairs")
        if key in value
    ]
    return " ".join(_shown(part) if isinstance(part, list) else str(part) for part in parts) or "<object>"


def _describe_difference(reference: Sequence[str], mutant: Sequence[str]) -> str:
    one, other = next(pair for pair in zip(reference, mutant, strict=False) if pair[0] != pair[1])
    at = next((index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), 0)

    def brief(text: str) -> str:
        text = text if at < LONGEST_SHOWN - 20 else f"{text[:20]}...{text[at - 20 :]}"
        return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}..."

    return f"the reference {brief(one)}, but the mutant {brief(other)}."


def _describe_inputs(batches: Sequence[list[Posted]]) -> str:
    words = []
    for verb, *rest in (request[request[0] == "prepare" :] for batch in batches for request in batch):
        if verb == "type" and rest[0]:
            words.append(f"the input {' '.join(map(json.dumps, rest[0][: len(batches) - 1][-8:])) or 'is awaited'}")
        elif verb == "main" and rest[1]:
            words.append(f"the arguments {' '.join(rest[1])}")
        elif verb == "batch":
            words.append(f"{len(rest[0])} calls that end with {rest[0][-1][1]}")
        elif verb in ("new", "call", "map"):
            name = re.split("[.:$]", rest[-2].rstrip(":"))[-1]
            words.append(f"{name}({', '.join(map(_shown, rest[-1]))})"[:LONGEST_SHOWN])
    words = [word for word in words if word != "the input is awaited"]
    return f"after {'..., ' * (len(words) > 4)}{', '.join(words[-4:])}" if words else "at the start"
