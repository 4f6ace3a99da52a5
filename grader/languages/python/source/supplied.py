"""Puts a supplied module back in place of a student's edited copy."""

from pathlib import PurePosixPath

from grader.languages.python.source.syntax import IMPORTS, is_docstring, parse
from grader.source.outline import Outline
from grader.source.syntax import text, walk


def restored(supplied: Outline, own: Outline) -> str | None:
    ours, theirs = PurePosixPath(supplied.file.path), PurePosixPath(own.file.path)
    in_place = ours.parent.name in ("", theirs.parent.name)
    if ours.name != theirs.name or not (in_place or _alike(supplied, own)):
        return None
    return None if _tokens(supplied, imports=in_place) == _tokens(own, imports=in_place) else supplied.file.text


def _alike(supplied: Outline, own: Outline) -> bool:
    """A file of the same name in another folder may be the student's own, which builds on ours."""
    declared = {one.name for one in own.classes} | {one.name for one in own.functions}
    return bool(declared & ({one.name for one in supplied.classes} | {one.name for one in supplied.functions}))


def _tokens(outline: Outline, *, imports: bool) -> list[str]:
    """What it does, comments and layout aside. A copy that has moved to another folder must change its imports."""
    found = []
    for node in walk(parse(outline.file), ("string", *(() if imports else IMPORTS))):
        docstring = node.type == "string" and node.parent is not None and is_docstring(node.parent)
        if node.type == "block":
            found.append(f"block of {sum(not one.is_extra and not is_docstring(one) for one in node.named_children)}")
        elif (node.type == "string" or not node.child_count) and node.type != "comment" and not docstring:
            found.append(text(node))
    return found
