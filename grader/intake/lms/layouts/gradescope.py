"""Gradescope's export: `submission_280000/Main.java`, with `submission_metadata.yml` to say whose and when."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from grader.intake.files.encoding import decode
from grader.intake.files.reading import without_suffix
from grader.intake.files.size_limits import Unreadable
from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import Attempt, Layout, student_id
from grader.intake.people.person import FORMERLY, Person
from grader.result import Flag

_METADATA = "submission_metadata.yml"
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?")


def recognise(nodes: Sequence[Node]) -> Layout | None:
    metadata = next((node for node in nodes if node.name == _METADATA), None)
    if metadata is None:
        return None
    described = _read_metadata(metadata)
    attempts, rest = [], []
    for node in nodes:
        name = node.name if node.is_folder else without_suffix(node.name)
        about = described.get(node.name, described.get(name))
        if isinstance(about, dict) or re.fullmatch(r"submission_\d+", name):
            attempts.append(_attempt(node, name, about if isinstance(about, dict) else {}))
        elif node is not metadata:
            rest.append(node.name)
    return Layout("gradescope", attempts, rest, formerly=(without_suffix(_METADATA),))


def _read_metadata(metadata: Node) -> dict[str, Any]:
    import yaml

    try:
        # This loader makes nothing but text, lists and mappings: Ruby's tags do no harm, and 007 stays 007.
        described = yaml.load(decode(metadata.read()).text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise Unreadable(f"its {_METADATA} is damaged ({' '.join(str(error).split())})") from error
    if not isinstance(described, dict):
        raise Unreadable(f"its {_METADATA} lists no submissions")
    return described


def _attempt(node: Node, name: str, about: dict[str, Any]) -> Attempt:
    nodes = (node.named("") if node.is_folder else node,)
    submitters = about.get(":submitters")
    people = [_person(one) for one in submitters if isinstance(one, dict)] if isinstance(submitters, list) else []
    time = _parse_time(str(about.get(":created_at")))
    if not people:
        return Attempt(
            name,
            "",
            nodes,
            submitted_at=time,
            flags=(Flag("unclear_author", f"{_METADATA} does not say whose work this is."),),
        )
    # The submission's number changes with every attempt, so it makes no id.
    ids = sorted(
        person.ids.get("email") or student_id(person.name, person.ids.get("student_id", name)) for person in people
    )
    if len(people) == 1:
        return Attempt(ids[0], people[0].name, nodes, {**people[0].ids, FORMERLY: name}, time)
    return Attempt("+".join(ids), "", nodes, {FORMERLY: name}, time, members=tuple(people))


def _person(submitter: dict[str, Any]) -> Person:
    def text(key: str) -> str:
        value = submitter.get(key)
        return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""

    ids = {"student_id": text(":sid"), "email": text(":email").lower()}
    return Person(text(":name"), {key: value for key, value in ids.items() if value})


def _parse_time(text: str) -> datetime | None:
    found = _TIME.match(text)
    try:
        time = datetime.fromisoformat(f"{found[1]} {found[2]}{found[3] or ''}") if found else None
    except ValueError:
        return None
    return time and time.replace(tzinfo=time.tzinfo or UTC)
