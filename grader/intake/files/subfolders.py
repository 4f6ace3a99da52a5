"""Finds the part of a student's work that `--subfolder` names, in any case and under any wrapping."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from grader.intake.files.archives import open_archive
from grader.intake.files.size_limits import ReadingQuota, Unopened, Unreadable
from grader.intake.files.tree import ARCHIVE_SUFFIX, Node
from grader.intake.submission import Submission
from grader.result import Flag

_MOST_WRAPPERS = 5


def find_subfolder(nodes: Sequence[Node], subfolder: str) -> Sequence[Node] | None:
    """What the folder holds that is nearest the top. An archive counts as a folder: `hw1.zip` is `hw1`."""
    quota, level = ReadingQuota(), [("", nodes)]
    for _ in range(_MOST_WRAPPERS + len(subfolder.split("/"))):
        level = [
            (f"{path}/{ARCHIVE_SUFFIX.sub('', node.name)}", _contents(node, quota))
            for path, held in level
            for node in held
            if not node.is_clutter and (node.is_folder or ARCHIVE_SUFFIX.search(node.name))
        ]
        found = [(path, held) for path, held in level if path.casefold().endswith(f"/{subfolder.casefold()}")]
        if len(found) == 1:
            return found[0][1]
        if found:
            return [Node(path.strip("/"), children=partial(tuple, held)) for path, held in found]
    return None


def narrow_to_subfolder(work: Submission, subfolder: str) -> Submission:
    """The same, for work that was read whole."""
    start = re.compile(rf"(?:.*?/)??{re.escape(subfolder)}/", re.IGNORECASE)
    prefixes = [found[0] for file in work.files if (found := start.match(file.path))]
    if not prefixes:
        return without_subfolder(work, subfolder)
    prefix = min(prefixes, key=lambda prefix: prefix.count("/"))
    files = tuple(replace(f, path=f.path.removeprefix(prefix)) for f in work.files if f.path.startswith(prefix))
    data = {path.removeprefix(prefix): content for path, content in work.data.items() if path.startswith(prefix)}
    return replace(work, files=files, data=data)


def without_subfolder(work: Submission, subfolder: str) -> Submission:
    problem = f"There is no folder {subfolder} in this work, so the code that is elsewhere was not graded."
    remedy = f"Hand in your files in a folder called {subfolder}."
    flags = (*work.flags, Flag("unread_files", problem))
    return Submission(work.student, (), (), flags, f"{problem} {remedy}", unopened=work.unopened)


def _contents(node: Node, quota: ReadingQuota) -> Sequence[Node]:
    try:
        if node.refusal:
            return [node]
        if node.is_folder:
            quota.take_files(len(held := node.inside()))
            return held
        quota.take_bytes(node.size)
        return open_archive(node.name, node.read(), quota)
    except Unreadable as reason:
        # If this is the folder that is asked for, reading it says what is wrong.
        return [Node("its files", refusal=str(reason), unopened=isinstance(reason, Unopened))]
