"""Tells which layout a download has, and where in it the class is."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.files.archives import open_archive, open_large_zip
from grader.intake.files.reading import without_suffix
from grader.intake.files.size_limits import ReadingQuota, Unreadable
from grader.intake.files.tree import ARCHIVE_SUFFIX, Node, on_disk
from grader.intake.lms.layouts import blackboard, brightspace, canvas, folders, gradescope, ilias, moodle, sakai
from grader.intake.lms.layouts.attempt import Attempt, Layout, is_paperwork
from grader.result import Flag

_CLASS_FOLDER = re.compile(r"(?i)submissions|^(class|students|downloads?|hand-?ins|abgaben)$")
_TASK_FOLDER = re.compile(r"(?i)(lab|hw|homework|assignment|exercise|project|week)[ _-]?\d*")
_PROJECT_PARTS = frozenset({".git", ".idea", ".vscode", ".project", "src", "bin", "lib", "out", "test", "tests"})
_MOST_WRAPPERS = 4
_FEWEST_IN_SECTION = 3


def open_source(source: Path) -> tuple[Sequence[Node], str]:
    """What the folder or archive holds, and its name."""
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


def recognise(
    everything: Sequence[Node], name: str, slug: str, subfolder: str, *, zipped: bool
) -> tuple[Layout, list[str]]:
    """With notes for the instructor."""
    nodes = _without_clutter(everything)
    if layout := _known_layout(nodes, name, slug):
        return layout, []
    plain = folders.plain_folder_layout(nodes)
    work = [node for node in nodes if node.name not in plain.unmatched]
    # One entry alone is either a class of one, or a wrapper around the class. A handout may lie beside it.
    main = _without_documents(work)
    if len(main) == 1:
        levels = list(_nested_levels(main[0]))
        layout = _class_inside(levels, slug)
        if len(work) > 1 and layout and len(layout.attempts) < 2:
            layout = None
        if not layout and levels and len(work) == 1 and _wraps_a_class(*levels[0], name, subfolder, zipped):
            inner_name, held = levels[0]
            # Only a folder can wrap again: an archive might hold itself.
            again = main[0].is_folder and [node.is_folder for node in _without_clutter(held)] == [True]
            if again:
                layout = recognise(held, inner_name, slug, subfolder, zipped=False)[0]
            else:
                layout = _with_doubts(folders.plain_folder_layout(_without_clutter(held)), slug, subfolder)
        if layout:
            beside = [node.name for node in nodes if node is not main[0]]
            return replace(layout, unmatched=[*beside, *layout.unmatched]), [f"The class is inside {main[0].name}."]
    alone = (
        [f"Read {work[0].name} as one student's work. If it holds the class, give its path instead."] if work else []
    )
    return _with_doubts(plain, slug, subfolder), alone if len(work) == 1 else []


def _known_layout(nodes: Sequence[Node], name: str, slug: str) -> Layout | None:
    for lms in (gradescope, moodle, blackboard, brightspace, canvas, sakai, ilias):
        layout: Layout | None = lms.recognise(nodes)
        if layout:
            return layout
    return folders.recognise_clones(nodes, name, slug)


def _nested_levels(node: Node) -> Iterator[tuple[str, Sequence[Node]]]:
    """The name and contents of a folder or archive, then of the only one in it, and so on."""
    for _ in range(_MOST_WRAPPERS):
        try:
            held = _unpack(node) if not node.is_folder and ARCHIVE_SUFFIX.search(node.name) else node.inside()
        except Unreadable:
            return
        yield node.name if node.is_folder else without_suffix(node.name), held
        work = _without_documents(_without_clutter(held))
        if len(work) != 1 or not _is_bundle(node := work[0]):
            return


def _class_inside(levels: Sequence[tuple[str, Sequence[Node]]], slug: str) -> Layout | None:
    """Only where the names show one. ILIAS wraps its download twice."""
    for name, held in levels:
        if layout := _known_layout(_without_clutter(held), name, slug):
            return layout
    name, held = levels[-1] if levels else ("", ())
    if _CLASS_FOLDER.search(name) and sum(map(_is_bundle, _without_clutter(held))) > 1 and not _is_project(held, ""):
        return folders.plain_folder_layout(_without_clutter(held))
    return None


def _wraps_a_class(name: str, held: Sequence[Node], source_name: str, subfolder: str, zipped: bool) -> bool:
    work = [node for node in _without_clutter(held) if not is_paperwork(node)]
    if not work or _is_project(held, subfolder):
        return False
    if _CLASS_FOLDER.search(name) or (name == source_name and (zipped or len(work) > 1)):
        return True
    bundles = sum(map(_is_bundle, work))
    # A student may well keep two copies of a project side by side, but zipping a class nearly always wraps it.
    return bundles >= (2 if zipped else 3) and bundles * 2 > len(work)


def _with_doubts(plain: Layout, slug: str, subfolder: str) -> Layout:
    """Flags an entry of a plain folder that may be a whole class, or a section of one."""
    alone = sum(bool(_without_documents(attempt.nodes)) for attempt in plain.attempts) == 1

    def levels_of(attempt: Attempt) -> list[tuple[str, Sequence[Node]]]:
        return [level for node in attempt.nodes[:1] if _is_bundle(node) for level in _nested_levels(node)]

    def survey(attempt: Attempt) -> tuple[bool, list[str]]:
        """Only names are kept, since all the archives of a large class would not fit in memory."""
        levels = levels_of(attempt)
        names = [node.name.casefold() for _, held in levels[-1:] for node in held]
        return _class_inside(levels, slug) is not None, names

    surveys = list(map(survey, plain.attempts))
    # The parts of a task have the same names in everybody's work. The students of two sections do not.
    uses = Counter(name for _, names in surveys for name in names)

    def checked(attempt: Attempt, surveyed: tuple[bool, list[str]]) -> Attempt:
        is_class, names = surveyed
        if not (alone or is_class or sum(uses[name] == 1 for name in names) >= _FEWEST_IN_SECTION):
            return attempt
        levels = levels_of(attempt)
        inside = _class_inside(levels, slug)
        count = len({one.student for one in inside.attempts}) if inside else 0
        if not inside and levels and not any(_is_project(held, subfolder) for _, held in levels):
            parts = _without_documents(_without_clutter(levels[-1][1]))
            if alone:
                named_like_a_task = attempt.student == slug or _TASK_FOLDER.fullmatch(attempt.student)
                count = len(parts) if named_like_a_task or _are_alike(parts) else 0
            else:
                count = _students_in_section([node for node in parts if uses[node.name.casefold()] == 1])
        if count < 2:
            return attempt
        doubt = f"This may be the work of {count} students, not of one. If so, grade the folder that holds them."
        return replace(attempt, flags=(*attempt.flags, Flag("several_students", doubt)))

    return replace(plain, attempts=list(map(checked, plain.attempts, surveys)))


def _students_in_section(parts: Sequence[Node]) -> int:
    """0 where the parts may as well be one student's: a term's tasks, or two copies of a project."""
    own = [node for node in parts if not _TASK_FOLDER.match(node.name)]
    return len(own) if len(own) >= _FEWEST_IN_SECTION and _are_alike(own) else 0


def _are_alike(parts: Sequence[Node]) -> bool:
    """As students' work is, and a project's parts are not: most are archives, hold one file name, or end in one."""

    def names(node: Node) -> set[str]:
        if node.is_folder:
            return {name for name in folders.names_inside(node) if name[0] not in "._"}
        return {"an archive" if _is_bundle(node) else re.split(r"[ _-]", node.name)[-1]}

    counts = Counter(name for node in parts for name in names(node))
    return max(counts.values(), default=0) > max(1, len(parts) / 2)


def _is_project(held: Sequence[Node], subfolder: str) -> bool:
    return any(node.name.casefold() in {*_PROJECT_PARTS, subfolder.casefold().partition("/")[0]} for node in held)


def _is_bundle(node: Node) -> bool:
    return node.is_folder or bool(ARCHIVE_SUFFIX.search(node.name))


def _without_clutter(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if not node.is_clutter]


def _without_documents(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.is_folder or not (is_paperwork(node) or folders.is_document(node.name))]
