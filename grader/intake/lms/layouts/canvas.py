"""Canvas: `quillada_[LATE_]userid_attachmentid_Main.java`, side by side, from the latest attempt only."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import TYPED_TEXT, Attempt, Layout, count_unrecognised, is_most, student_id

_IDS = re.compile(r"(?=_([1-9]\d*)_([1-9]\d*)_(.+))", re.DOTALL)
_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_TYPED = re.compile(r"(.*?)_(\d+)_((?:text|link)\.html)")
_REUSED = re.compile(r"(.+?)-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[\w.]+)")
_DATE = re.compile(r"20[1-4]\d((0[1-9]|1[0-2])[0-3]\d)?")


@dataclass(frozen=True)
class _NameSplit:
    """One way to split a name. Both the person's name and the file's may hold `_` and digits."""

    person: str
    late: bool
    user: str
    attachment: str
    file: str
    anonymous: bool = False


def recognise(nodes: Sequence[Node]) -> Layout | None:
    options = [(node, _possible_splits(node.name)) for node in nodes]
    sure = [readings[0] for _, readings in options if len(readings) == 1 and readings[0].attachment]
    lengths = (median(len(r.user) for r in sure), median(len(r.attachment) for r in sure)) if sure else None
    chosen = [(node, _likeliest_split(readings, lengths)) for node, readings in options if readings]
    rest = [node for node, readings in options if not readings]
    # Canvas writes no folders. One with such a name is a student's zip that somebody has unpacked since.
    files = [reading for node, reading in chosen if not node.is_folder]
    if not is_most(len(files), count_unrecognised(rest)) or not _ids_are_ids(files):
        return None
    students: dict[tuple[str, str], list[tuple[Node, _NameSplit]]] = {}
    for node, reading in chosen:
        students.setdefault((reading.person, reading.user), []).append((node, reading))
    return Layout("canvas", [_attempt(held) for held in students.values()], [node.name for node in rest])


def _possible_splits(name: str) -> list[_NameSplit]:
    if found := _ANONYMOUS.fullmatch(name):
        return [_NameSplit("anon", bool(found[1]), found[2], found[3] or "", found[4] or found[5], anonymous=True)]
    splits = [(name[: ids.start()], ids[1], ids[2], ids[3]) for ids in _IDS.finditer(name)]
    if typed := _TYPED.fullmatch(name):
        splits.append((typed[1], typed[2], "", typed[3]))
    readings = []
    for start, user, attachment, file in splits:
        person = re.sub("_(LATE|late)$", "", start)
        if person == person.lower() and " " not in person:
            readings.append(_NameSplit(person, person != start, user, attachment, file))
    return readings


def _likeliest_split(readings: Sequence[_NameSplit], lengths: tuple[float, float] | None) -> _NameSplit:
    """The split whose ids are as long as the rest of the class's; failing that, the first with ids of some length."""

    def oddness(reading: _NameSplit) -> tuple[bool, float]:
        user, attachment = len(reading.user), len(reading.attachment)
        if lengths:
            return not reading.late, abs(user - lengths[0]) + (abs(attachment - lengths[1]) if attachment else 0.5)
        return not reading.late, (user < 3) + (0 < attachment < max(user, 3))

    return min(readings, key=oddness)


def _ids_are_ids(readings: Sequence[_NameSplit]) -> bool:
    """Tells Canvas from `ada_2026_10_lab.zip`: an id has one owner, and is no date."""
    people = {(reading.person, reading.user) for reading in readings}
    attachments = [reading.attachment for reading in readings if reading.attachment]
    owners = {(reading.user, reading.attachment) for reading in readings if reading.attachment}
    return (
        len({user for _, user in people}) > 0.8 * len(people)
        and len(set(attachments)) >= 0.8 * len(owners)
        and (len(people) > 1 or len(set(attachments)) == len(attachments))
        and not (attachments and all(len(attachment) < 2 for attachment in attachments))
        and not (
            all(_DATE.fullmatch(user) for _, user in people)
            and all(len(r.user) == 8 or len(r.attachment) <= 2 for r in readings)
        )
    )


def _attempt(held: Sequence[tuple[Node, _NameSplit]]) -> Attempt:
    first = held[0][1]
    plain = [_REUSED.sub(r"\1\2", r.file) if _REUSED.fullmatch(r.file) else r.file for _, r in held]
    nodes, notes = [], []
    for (node, reading), name in zip(held, plain, strict=True):
        # With Main.java beside it, or part-2.py beside part-1.py, the number may well be the student's own.
        if name != reading.file and plain.count(name) == 1:
            notes.append(f"Read {reading.file} as {name}: Canvas numbers a file name that was used before.")
            nodes.append(node.named(name))
        else:
            nodes.append(node.named(reading.file))
    ids = {"canvas_anonymous_id" if first.anonymous else "canvas_user_id": first.user}
    if attached := next((reading for _, reading in held if reading.attachment), None):
        start = "anon" if first.anonymous else first.person
        ids["feedback_prefix"] = f"{start}_{first.user}_{attached.attachment}_"
    return Attempt(
        student_id(first.person, first.user),
        "" if first.anonymous else first.person,
        tuple(nodes),
        ids,
        late=any(reading.late for _, reading in held),
        notes=tuple(notes),
        flags=(TYPED_TEXT,) if any(not reading.attachment for _, reading in held) else (),
        sequence=max(int(reading.attachment or 0) for _, reading in held),
    )
