"""Puts a supplied class back in place of a student's edited copy."""

from tree_sitter import Node

from grader.languages.java.source.syntax import CLASSES, COMMENTS, modifiers, parse
from grader.source.outline import Outline
from grader.source.syntax import encoded, part, text, walk


def restored(supplied: Outline, own: Outline) -> str | None:
    """The copy may have moved to another package, or into a file with other classes. Both are left as they are."""
    names = {declared.name for declared in supplied.classes if not declared.nested}
    if not any(declared.name in names and not declared.nested for declared in own.classes):
        return None
    ours, root = _top_level(parse(supplied.file)), parse(own.file)
    copies = _top_level(root)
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


def _top_level(root: Node) -> dict[str, Node]:
    return {part(node, "name"): node for node in root.children if node.type in CLASSES}


def _tokens(node: Node) -> list[str]:
    found = [text(leaf) for leaf in walk(node) if not leaf.child_count and leaf.type not in COMMENTS]
    return found[found[0] == "public" :]  # It cannot stay public in a file with other classes.
