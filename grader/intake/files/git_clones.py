"""Reads a git clone as it was at some time.

A repository is data. git never sees the clone itself, only a copy of its objects and branch names in a repository of
our own, so none of its hooks, settings, attributes or links to other repositories has any effect.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from grader.errors import UsageError
from grader.intake.files import size_limits
from grader.intake.files.size_limits import MB, ReadingQuota, Unopened, Unreadable
from grader.intake.files.tree import LINK, Node, from_paths, tidy_name

_COPIED = re.compile(r"HEAD|packed-refs|shallow|refs/heads/.+|objects/([0-9a-f]{2}/[0-9a-f]+|pack/[\w-]+\.(pack|idx))")
_SEARCHED = re.compile(r"objects(/\w+)?|refs(/heads(/.+)?)?")
_MOST_LISTED_BYTES = 16 * MB


@dataclass(frozen=True)
class Commit:
    id: str
    time: datetime
    files: Sequence[Node]
    later: int
    """How many commits follow it."""


def find_repository(nodes: Sequence[Node]) -> Node | None:
    """The `.git` folder at the top of the work, or in the one folder that wraps it."""
    for _ in range(3):
        if found := next((node for node in nodes if node.name == ".git" and node.is_folder), None):
            return found
        folders = [node for node in nodes if node.is_folder and not node.is_clutter]
        if len(folders) != 1:
            break
        nodes = folders[0].inside()
    return None


def is_clone(nodes: Sequence[Node]) -> bool:
    try:
        return find_repository(nodes) is not None
    except Unreadable:
        return False


def commit_as_of(repository: Node, time: datetime) -> Commit | None:
    """The last commit of the checked-out branch that is dated no later than `time`. May raise Unreadable."""
    if not shutil.which("git"):
        raise UsageError("--as-of needs git. Install it, and run the command again.")
    with tempfile.TemporaryDirectory(prefix="gradewright-") as folder:
        copy = Path(folder)
        _copy_git_data(repository, copy)
        lines = _run_git(copy, "rev-list", "--first-parent", "--timestamp", "HEAD", "--").decode().splitlines()
        for later, (seconds, commit) in enumerate(map(str.split, lines)):
            if int(seconds) <= time.timestamp():
                dated = datetime.fromtimestamp(int(seconds), UTC).astimezone(time.tzinfo)
                return Commit(commit, dated, from_paths(list(_files_at_commit(copy, commit))), later)
        if (copy / "shallow").exists():
            raise Unopened("the clone lacks its earlier commits, which `git fetch --unshallow` brings")
    return None


def _copy_git_data(repository: Node, copy: Path) -> None:
    quota, waiting = ReadingQuota(), [(node.name, node) for node in repository.inside()]
    try:
        for name in ("objects", "refs"):
            (copy / name).mkdir()
        while waiting:
            path, node = waiting.pop()
            if node.is_folder and _SEARCHED.fullmatch(path):
                quota.take_files(len(held := node.inside()))
                waiting += [(f"{path}/{child.name}", child) for child in held]
            elif _COPIED.fullmatch(path) and node.unopened:
                raise Unopened(node.refusal)
            elif _COPIED.fullmatch(path) and not node.refusal:
                quota.take_bytes(node.size)
                (copy / path).parent.mkdir(parents=True, exist_ok=True)
                (copy / path).write_bytes(node.read())
    except OSError as error:
        raise Unopened(f"it cannot be copied ({error.strerror})") from error


def _files_at_commit(copy: Path, commit: str) -> Iterator[Node]:
    quota, blobs = ReadingQuota(), []
    for line in _run_git(copy, "ls-tree", "-r", "-l", "-z", commit).split(b"\0")[:-1]:
        about, _, raw_path = line.partition(b"\t")
        mode, kind, blob, size = about.decode().split()
        path = tidy_name(os.fsdecode(raw_path))
        quota.take_files(1)
        if kind != "blob" or mode == "120000":
            yield Node(path, refusal=LINK)
        elif size.isdecimal():
            blobs.append((int(size), path, blob))
        else:
            raise Unreadable("it is damaged")
    # The smallest first, so that one large file crowds no others out.
    wanted = []
    for length, path, blob in sorted(blobs):
        try:
            quota.take_bytes(length)
            wanted.append((length, path, blob))
        except Unreadable as reason:
            yield Node(path, refusal=str(reason))
    (copy / "wanted").write_text("".join(f"{blob}\n" for _, _, blob in wanted))
    contents = _run_git(copy, "cat-file", "--batch=", given=copy / "wanted", most=size_limits.UNPACKED_BYTES + MB)
    start = 0
    for length, path, _ in wanted:
        # Each comes between two line ends.
        yield Node(path, length, partial(bytes, memoryview(contents)[start + 1 : start + 1 + length]))
        start += length + 2


def _run_git(copy: Path, *words: str, given: Path = Path(os.devnull), most: int = _MOST_LISTED_BYTES) -> bytes:
    environment = {"PATH": os.environ.get("PATH", ""), "GIT_DIR": str(copy)}
    environment |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_NO_REPLACE_OBJECTS": "1"}
    with (
        given.open("rb") as stdin,
        subprocess.Popen(
            ["git", *words], cwd=copy, env=environment, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process,
    ):
        output = process.stdout.read(most + 1) if process.stdout else b""
        if len(output) > most:
            process.kill()
            raise Unreadable(f"it is past the limit of {size_limits.FILES:,} files")
    if process.returncode:
        raise Unreadable("it is damaged, or has no commits")
    return output
