"""A whole class's folder or download becomes one Entry for each student. Their files are read later, one at a time."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import Literal

from grader.errors import UsageError
from grader.intake.files.archives import ARCHIVE_SUFFIX, open_archive, open_large_zip
from grader.intake.files.limits import ReadingQuota, Unreadable
from grader.intake.files.reading import read_nodes, without_suffix
from grader.intake.files.tree import Node, on_disk
from grader.intake.lms.layouts import blackboard, brightspace, canvas, folders, gradescope, ilias, moodle, sakai
from grader.intake.lms.layouts.attempt import Attempt, Layout, is_paperwork
from grader.intake.lms.partial_attempts import overlay
from grader.intake.people.person import Person
from grader.intake.submission import Submission
from grader.phrasing import listed
from grader.result import Flag

AttemptRule = Literal["latest", "first", "best"]

_TITLES = {
    "canvas": "a Canvas download",
    "moodle": "a Moodle download",
    "blackboard": "a Blackboard download",
    "brightspace": "a Brightspace download",
    "gradescope": "Gradescope's export",
    "sakai": "a Sakai download",
    "ilias": "an ILIAS download",
    "github": "a folder of git clones",
    "folder": "a plain folder with one entry for each student",
}
_CLASS_FOLDER = re.compile(r"(?i)submissions|^(class|students|downloads?|hand-?ins)$")
_PROJECT_PARTS = frozenset({".git", ".idea", ".vscode", ".project", "src", "bin", "lib", "out", "test", "tests"})


@dataclass(frozen=True)
class Entry:
    student: str
    """Unique in the class, even on a disk that ignores case, and the same in the next download."""
    name: str = ""
    submitted_at: datetime | None = None
    """Only ever what the download states, with a time zone if it states one."""
    late: bool | None = None
    """Canvas's own marker. None for every other layout."""
    lms_ids: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    attempts: tuple[tuple[Node, ...], ...] = field(default=(), compare=False, repr=False)
    """The files to grade. Where there are several sets, each is laid over the one before."""
    members: tuple[Person, ...] = ()
    """Of the group that handed it in, where the download names them."""
    group: str = ""
    """Once each member of a group has an entry: the id of the work that they share."""
    earlier: tuple["Entry", ...] = ()
    """Where the best attempt counts: the work as it stood after each attempt before the latest, newest first."""

    @property
    def file_names(self) -> list[str]:
        """Of the files and folders at the top of the work."""
        return [name for nodes in self.attempts for name in _names_at_top(nodes)]

    @property
    def has_no_code(self) -> bool:
        """Nothing but documents, if that: Sakai makes a folder for everybody."""
        return bool(self.attempts) and all(map(folders.is_document, self.file_names))


@dataclass(frozen=True)
class Download:
    layout: str
    """An LMS's name in lower case, github or folder."""
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    """Files that belong to nobody."""
    formerly: tuple[str, ...] = ()
    """Ids that an earlier reading of this download took for students."""

    def load(
        self, entry: Entry, suffixes: Collection[str], *, ignore: Collection[str] = (), encoding: str | None = None
    ) -> Submission:
        """Read one student's files. The Submission's notes and flags include the entry's.

        Threads may share a Download. Processes may not, since a zip is read through one open file.
        """
        if not entry.attempts:
            return Submission(entry.student, (), entry.notes, entry.flags, "Nothing was handed in.")
        layers: list[Submission] = []
        for nodes in reversed(entry.attempts):
            layers.insert(
                0, read_nodes(nodes, suffixes, entry.student, ignore=ignore, encoding=encoding, keep_written=True)
            )
            if len(entry.attempts) > 1 and layers[0].files and _is_whole_project(nodes):
                break
        read = replace(
            reduce(overlay, layers),
            data={path: content for layer in layers for path, content in layer.data.items()},
            written={name: content for layer in layers for name, content in layer.written.items()},
            unopened=next((layer.unopened for layer in layers if layer.unopened), ""),
        )
        return replace(read, notes=entry.notes + read.notes, flags=entry.flags + read.flags)


def read_class(source: Path, *, attempt: AttemptRule = "latest", slug: str = "") -> Download:
    """`slug` is the assignment's, and helps to tell where a login starts in the name of a git clone."""
    try:
        layout, notes = _recognise(*_open(source), slug, zipped=not source.is_dir())
    except Unreadable as reason:
        raise UsageError(
            f"Cannot read {source}: {reason}. Download it again, or unpack it and give the folder. "
            "For one student's work, use `grader check`."
        ) from reason
    students: dict[str, list[Attempt]] = {}
    for found in layout.attempts:
        students.setdefault(found.student, []).append(found)
    if not students:
        raise UsageError(f"{source} holds no submissions. Give the LMS's download, or a folder of students' work.")
    entries = _flag_namesakes(with_unique_ids([_entry(held, attempt, layout) for held in students.values()]))
    notes.insert(0, f"Read as {_TITLES[layout.name]}.")
    if any(len(held) > 1 for held in students.values()):
        notes.append(f"Where a student made several attempts, the {attempt} is graded.")
    elif attempt != "latest" and layout.name not in ("blackboard", "brightspace"):
        notes.append(f"This download holds only one attempt of each student, so the {attempt} cannot be chosen.")
    if layout.unmatched:
        notes.append(f"Not graded, as belonging to no student: {listed(layout.unmatched)}.")
    return Download(layout.name, entries, tuple(notes), tuple(layout.unmatched), layout.formerly)


def with_unique_ids(entries: Sequence[Entry], taken: Collection[str] = ()) -> list[Entry]:
    """Make each id fit to be a file's name, and unlike the others and those `taken`, whatever the case."""
    used = {student.casefold() for student in taken}
    unique = []
    for entry in sorted(entries, key=lambda entry: entry.student):
        student = re.sub(r"[\x00-\x1f\x7f/\\]|^\.", "_", entry.student).encode()[:180].decode(errors="ignore")
        while not student or student.casefold() in used:
            student += "-" + hashlib.sha256(entry.student.encode()).hexdigest()[:6]
        used.add(student.casefold())
        unique.append(replace(entry, student=student))
    return unique


def _open(source: Path) -> tuple[Sequence[Node], str]:
    if not source.exists():
        raise UsageError(f"There is no file or folder at {source}. Give the LMS's download, or the class's folder.")
    node = on_disk(os.path.abspath(source), follow_link=True)
    if node.refusal:
        raise Unreadable(node.refusal)
    if node.is_folder:
        return node.inside(), node.name
    with source.open("rb") as file:
        if file.read(2) == b"PK":
            return open_large_zip(source), without_suffix(node.name)
    if not ARCHIVE_SUFFIX.search(node.name):
        raise Unreadable("it is neither a folder nor an archive")
    return _unpack(node), without_suffix(node.name)


def _unpack(node: Node) -> Sequence[Node]:
    allowance = ReadingQuota()
    allowance.take_bytes(node.size)
    return open_archive(node.name, node.read(), allowance)


def _recognise(everything: Sequence[Node], name: str, slug: str, *, zipped: bool) -> tuple[Layout, list[str]]:
    nodes = [node for node in everything if not node.is_clutter]
    if layout := _known_layout(nodes, name, slug):
        return layout, []
    plain = folders.plain(nodes)
    work = [node for node in nodes if node.name not in plain.unmatched]
    if len(work) != 1:
        return plain, []
    # One entry alone is either a class of one, or a wrapper around the class.
    outer = work[0]
    try:
        held = _unpack(outer) if not outer.is_folder and ARCHIVE_SUFFIX.search(outer.name) else outer.inside()
    except Unreadable:
        return plain, []
    outer_name = outer.name if outer.is_folder else without_suffix(outer.name)
    inner = [node for node in held if not node.is_clutter]
    layout = _known_layout(inner, outer_name, slug) or _known_layout_deeper(inner, slug)
    if not layout and _wraps_a_class(outer_name, held, name, zipped):
        # Only a folder can wrap again: an archive might hold itself.
        again = len(inner) == 1 and inner[0].is_folder and outer.is_folder
        layout = _recognise(held, outer_name, slug, zipped=False)[0] if again else folders.plain(inner)
    if not layout:
        return plain, [f"Read {outer.name} as one student's work. If it holds the class, give its path instead."]
    return replace(layout, unmatched=[*plain.unmatched, *layout.unmatched]), [f"The class is inside {outer.name}."]


def _known_layout(nodes: Sequence[Node], name: str, slug: str) -> Layout | None:
    for lms in (gradescope, moodle, blackboard, brightspace, canvas, sakai, ilias):
        layout: Layout | None = lms.recognise(nodes)
        if layout:
            return layout
    return folders.recognise_clones(nodes, name, slug)


def _known_layout_deeper(nodes: Sequence[Node], slug: str) -> Layout | None:
    """ILIAS wraps its download twice."""
    work = [node for node in nodes if not is_paperwork(node)]
    if len(work) != 1 or not folders.names_inside(work[0]):
        return None
    return _known_layout([node for node in work[0].inside() if not node.is_clutter], work[0].name, slug)


def _wraps_a_class(name: str, held: Sequence[Node], source_name: str, zipped: bool) -> bool:
    work = [node for node in held if not node.is_clutter and not is_paperwork(node)]
    if not work or any(node.name in _PROJECT_PARTS for node in held):
        return False
    if _CLASS_FOLDER.search(name) or (name == source_name and (zipped or len(work) > 1)):
        return True
    bundles = sum(node.is_folder or bool(ARCHIVE_SUFFIX.search(node.name)) for node in work)
    # A student may well keep two copies of a project side by side, but zipping a class nearly always wraps it.
    return bundles >= (2 if zipped else 3) and bundles * 2 > len(work)


def _entry(attempts: Sequence[Attempt], rule: str, layout: Layout) -> Entry:
    ordered = sorted(attempts, key=lambda attempt: attempt.submitted_at.timestamp() if attempt.submitted_at else 0)
    # An attempt that is only a comment replaces nobody's files.
    candidates = [attempt for attempt in ordered if attempt.nodes] or ordered
    chosen = candidates[0 if rule == "first" else -1]
    graded = candidates if layout.partial_attempts and rule != "first" else [chosen]
    choice: tuple[str, ...] = ()
    if len(attempts) > 1:
        with_files = " that has files" if len(candidates) < len(ordered) else ""
        if rule == "best":
            choice = (f"Of {len(attempts)} attempts, graded the one with the best total.",)
        elif chosen.submitted_at and all(attempt.submitted_at for attempt in attempts):
            when = f"{chosen.submitted_at:%Y-%m-%d %H:%M}"
            choice = (f"Of {len(attempts)} attempts, graded the {rule}{with_files}: {when}.",)
        else:
            choice = (f"The order of {len(attempts)} attempts is unknown, so they were taken in order of name.",)
    before = range(len(candidates) - 1, 0, -1) if rule == "best" else ()
    return Entry(
        chosen.student,
        chosen.name,
        chosen.submitted_at,
        chosen.late,
        chosen.lms_ids,
        choice + chosen.notes,
        tuple(Flag("choice_of_attempt", text) for text in choice if rule != "best") + chosen.flags,
        tuple(attempt.nodes for attempt in graded),
        chosen.members,
        earlier=tuple(_entry(candidates[:count], "latest", layout) for count in before),
    )


def _is_whole_project(nodes: Sequence[Node]) -> bool:
    """Whoever sends a zip sends everything, so what it lacks was deleted on purpose."""
    return any(ARCHIVE_SUFFIX.search(name) for name in _names_at_top(nodes))


def _names_at_top(nodes: Sequence[Node]) -> list[str]:
    names = []
    for node in nodes:
        try:
            names += [child.name for child in ([node] if node.name else node.inside()) if not child.is_clutter]
        except Unreadable:
            names.append("a folder that cannot be read")
    return names


def _flag_namesakes(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    counts = Counter(entry.name.casefold() for entry in entries)
    # Anonymous marking gives everybody one name, in the instructor's language.
    if len(counts) == 1 and len(entries) > 2:
        return tuple(entries)
    return tuple(
        replace(
            entry,
            flags=(
                *entry.flags,
                Flag("unclear_author", f"Another student is also called {entry.name}. They are kept apart."),
            ),
        )
        if entry.name and counts[entry.name.casefold()] > 1
        else entry
        for entry in entries
    )
