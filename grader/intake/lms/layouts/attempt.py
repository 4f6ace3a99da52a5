"""What every layout makes of a download: attempts, and the names that belong to nobody."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from grader.intake.files.size_limits import Unreadable
from grader.intake.files.tree import Node
from grader.intake.people.person import Person
from grader.result import Flag

TYPED_TEXT = Flag("unread_files", "Text or a link was typed into the LMS. It is not graded.")


@dataclass(frozen=True)
class Attempt:
    student: str
    """Equal for the attempts of one student, and for nobody else's."""
    name: str
    nodes: tuple[Node, ...]
    lms_ids: Mapping[str, str] = field(default_factory=dict)
    submitted_at: datetime | None = None
    late: bool | None = None
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    members: tuple[Person, ...] = ()
    """Of the group that handed it in, where the download names them."""
    sequence: int = 0
    """A number of the LMS's that grows with each attempt, where it gives no time."""
    partial: bool = False
    """It may hold only the files that changed."""

    @property
    def file_names(self) -> list[str]:
        """Of the files and folders at its top."""
        names = []
        for node in self.nodes:
            try:
                names += [child.name for child in ([node] if node.name else node.inside()) if not child.is_clutter]
            except Unreadable:
                names.append("a folder that cannot be read")
        return names


@dataclass(frozen=True)
class Layout:
    name: str
    attempts: Sequence[Attempt]
    unmatched: Sequence[str] = ()
    formerly: tuple[str, ...] = ()
    """What would be students if this were read as a plain folder, and is nobody."""


def student_id(name: str, number: str) -> str:
    """Easy to read and to type: ada-quill_4711."""
    words = re.sub(r"""[\s\x00-\x1f!-,./:-@\[-^`{-~-]+""", "-", name.lower()).strip("-")[:60]
    return "_".join(part for part in (words, number) if part) or "student"


def shared_start(names: Sequence[str], separator: str) -> str:
    """The whole words that all these names start with, short of the last word of any."""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    return "".join(words[0] + separator for words in takewhile(lambda words: len(set(words)) == 1, columns))


def is_most(matched: int, unmatched: int) -> bool:
    """A few strays do not hide a layout, and a few look-alikes do not make one."""
    return matched > 0 and matched >= unmatched


def is_paperwork(node: Node) -> bool:
    """The instructor's or the LMS's own file, lying beside the students' work."""
    pattern = r"(?i).*\.(csv|tsv|xlsx?|ods|toml)|index\.html?|(readme|roster|times|notes)(\.(md|txt))?"
    return not node.is_folder and bool(re.fullmatch(pattern, node.name))


def count_unrecognised(nodes: Sequence[Node]) -> int:
    return sum(not is_paperwork(node) for node in nodes)
