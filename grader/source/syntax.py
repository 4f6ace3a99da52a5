"""Reading a tree-sitter tree. Nothing here recurses, since a student's file may nest to any depth."""

from collections.abc import Container, Iterator

from tree_sitter import Node

# Source is parsed outside the sandbox, so the work is bounded by reading no further than this many characters.
MOST_PARSED = 1_000_000


def encoded(source: str) -> bytes:
    return source.encode(errors="replace")


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def span(node: Node) -> range:
    return range(node.start_point[0] + 1, node.end_point[0] + 2)


def extent(node: Node) -> range:
    return range(node.start_byte, node.end_byte)


def part(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def parts(node: Node | None) -> list[Node]:
    """Its children, punctuation and comments aside."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def child(node: Node, kind: str) -> Node | None:
    return next((found for found in node.children if found.type == kind), None)


def walk(node: Node, closed: Container[str] = ()) -> Iterator[Node]:
    """The node and all below it in source order, without looking inside the `closed` kinds."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if current.child_count and current.type not in closed:
            pending += current.children[::-1]
