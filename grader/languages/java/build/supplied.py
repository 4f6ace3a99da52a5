"""Finds a student's copies of the supplied classes, and puts the original back in place of an edited one."""

from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.java.build.selection import top_level, uses
from grader.languages.java.source.syntax import CLASSES, COMMENTS, modifiers, parse
from grader.source.outline import Class, Outline
from grader.source.syntax import encoded, part, text, walk


def copies(own: Sequence[Outline], supplied: Sequence[Outline]) -> list[tuple[Outline, Outline]]:
    """A class is known by its whole name. Only where no class has that name may a namesake be the moved original."""
    originals = [(cls, outline) for outline in supplied for cls in top_level(outline)]
    theirs = [(cls, outline) for outline in own for cls in top_level(outline)]
    in_place = {cls.qualified for cls, _ in originals} & {cls.qualified for cls, _ in theirs}
    absent = [cls for cls, _ in originals if cls.qualified not in in_place]
    strays = [cls for cls, _ in theirs if cls.qualified not in in_place]
    found = {}
    for original, ours in originals:
        for cls, copy in theirs:
            if cls.qualified == original.qualified or (
                _nearest(original, strays) == cls.qualified
                and _nearest(cls, absent) == original.qualified
                and not any(_uses_the_original(user, original, ours, copy) for user in own)
            ):
                found[id(copy), id(ours)] = copy, ours
    return list(found.values())


def _nearest(cls: Class, others: Sequence[Class]) -> str | None:
    """The whole name of its one namesake, or of the one whose packages differ only by those around them."""
    names = {other.qualified for other in others if other.name == cls.name}
    names = {one for one in names if one.endswith(f".{cls.qualified}") or cls.qualified.endswith(f".{one}")} or names
    return names.pop() if len(names) == 1 else None


def _uses_the_original(user: Outline, original: Class, ours: Outline, namesake: Outline) -> bool:
    """The work then relies on our file, so the namesake is a class of the student's own."""
    return original.qualified in user.imports or (original in uses(user, ours) and not uses(user, namesake))


def restored(supplied: Outline, own: Outline) -> str | None:
    """The copy may have moved to another package, or into a file with other classes. Both are left as they are."""
    ours, root = _declarations(parse(supplied.file)), parse(own.file)
    copies = _declarations(root)
    edited = [name for name in copies if name in ours and _tokens(copies[name]) != _tokens(ours[name])]
    if not edited:
        return None
    if own.package == supplied.package and copies.keys() <= ours.keys():
        return supplied.file.text
    source = encoded(own.file.text)
    for name in reversed(edited):
        original = text(ours[name]).removeprefix("" if "public" in modifiers(copies[name]) else "public ")
        source = source[: copies[name].start_byte] + encoded(original) + source[copies[name].end_byte :]
    imports = [text(node) for node in parse(supplied.file).children if node.type == "import_declaration"]
    library = " ".join(one for one in imports if one.split()[-1].startswith(("java.", "javax.")))
    at = next((node.end_byte for node in root.children if node.type == "package_declaration"), 0)
    return (source[:at] + encoded(library) + source[at:]).decode(errors="replace")


def _declarations(root: Node) -> dict[str, Node]:
    return {part(node, "name"): node for node in root.children if node.type in CLASSES}


def _tokens(node: Node) -> list[str]:
    found = [text(leaf) for leaf in walk(node) if not leaf.child_count and leaf.type not in COMMENTS]
    return found[found[0] == "public" :]  # It cannot stay public in a file with other classes.
