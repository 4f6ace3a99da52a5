"""Which of the data files that a student handed in lie beside their program when it runs."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path


def own_data(handed_in: Mapping[str, bytes], assignment_folder: Path) -> dict[str, bytes]:
    """A file that the checks name is theirs to give, or to expect. One left over from a trial run would spoil them."""
    if not handed_in:
        return {}
    checks = b"\n".join(path.read_bytes() for path in sorted(assignment_folder.glob("*.py")))
    given = {path.name for path in (assignment_folder / "data").rglob("*")}

    def is_named(name: str) -> bool:
        return name in given or bool(re.search(rb"""["'/]%b["']""" % re.escape(name.encode(errors="replace")), checks))

    return {path: content for path, content in handed_in.items() if not is_named(posixpath.basename(path))}
