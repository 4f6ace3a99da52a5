"""Java's syntax tree, and the few things that every reader of it needs."""

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from grader.intake.submission import SourceFile
from grader.source.outline import Kind
from grader.source.syntax import MOST_PARSED, child, encoded, part, text, walk

CLASSES: dict[str, Kind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
}
METHODS = frozenset({"method_declaration", "constructor_declaration", "compact_constructor_declaration"})
FIELDS = frozenset({"field_declaration", "constant_declaration"})
CALLS = frozenset({"method_invocation", "object_creation_expression", "method_reference"})
NAMES = frozenset({"identifier", "type_identifier"})
COMMENTS = frozenset({"line_comment", "block_comment"})
ANNOTATIONS = frozenset({"annotation", "marker_annotation"})
# The parser's memory grows with the square of a run like `a < a < a`, which may be generics or comparisons.
_MOST_ANGLES = 2500
# It also reads to the end of the file for each comment that is never closed.
_MOST_UNCLOSED = 50


def parsed_part(file: SourceFile) -> str:
    """All of any file written by hand."""
    source = "<".join(file.text[:MOST_PARSED].split("<", _MOST_ANGLES)[:_MOST_ANGLES])
    closed, closer, rest = source.rpartition("*/")
    return closed + closer + "/*".join(rest.split("/*", _MOST_UNCLOSED)[:_MOST_UNCLOSED])


def parse(file: SourceFile) -> Node:
    return Parser(Language(tree_sitter_java.language())).parse(encoded(parsed_part(file))).root_node


def modifiers(node: Node) -> set[str]:
    found = child(node, "modifiers")
    return {text(modifier) for modifier in found.children} if found else set()


def simple_type(node: Node | None) -> str:
    """`java.util.List<Card>` is `List`."""
    words = text(node).partition("<")[0].rpartition(".")[2].split()
    return words[-1] if words else ""


def declared_type(declaration: Node, declarator: Node) -> str:
    """In `int a, b[];` the brackets belong to `b` alone."""
    return part(declaration, "type") + part(declarator, "dimensions")


def imported(node: Node) -> str:
    words = [text(found) for found in walk(node) if found.type in ("identifier", "asterisk")]
    if text(node).split()[1:2] == ["module"]:  # The grammar predates `import module java.base;`.
        words = [*words[1:], "*"]
    return ".".join(words)


def called(node: Node) -> str:
    """The simple name that a call, a `new` or a method reference stands for."""
    if node.type == "method_invocation":
        return part(node, "name")
    if node.type == "object_creation_expression":
        return simple_type(node.child_by_field_name("type"))
    last = node.children[-1]
    return simple_type(node.children[0]) if last.type == "new" else text(last)
