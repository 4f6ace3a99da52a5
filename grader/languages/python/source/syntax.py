"""Python's syntax tree, and the few things that every reader of it needs."""

from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from grader.intake.submission import SourceFile
from grader.source.syntax import MOST_PARSED, child, encoded, part, parts, text

IMPORTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
_UNPACKED = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple", "list"})
# Python itself stops at 100 levels. Far deeper, the grammar's C scanner overruns its buffer.
_MOST_INDENTS = 200
# At each line of a comment the scanner reads ahead to the next code, so very long ones are shortened.
_LONGEST_COMMENT = 200


def parse(file: SourceFile) -> Node:
    rows = file.text[:MOST_PARSED].split("\n")
    too_deep = len({len(row) - len(row.lstrip()) for row in rows}) > _MOST_INDENTS
    comments = 0
    for index, row in enumerate(rows):
        code = row.lstrip()
        if code:
            comments = comments + 1 if code[0] == "#" else 0
        if comments > _LONGEST_COMMENT or (too_deep and len(row) - len(code) >= _MOST_INDENTS):
            rows[index] = ""
    return Parser(Language(tree_sitter_python.language())).parse(encoded("\n".join(rows))).root_node


def simple_name(node: Node | None) -> str:
    """`typing.Generic[T]` is `Generic`, and `dataclass(frozen=True)` is `dataclass`."""
    while node and node.type in ("subscript", "call", "type", "generic_type", "decorator") and node.named_children:
        node = node.named_children[0]
    if node and node.type == "attribute":
        return part(node, "attribute")
    return text(node) if node and node.type == "identifier" else ""


def imported(node: Node) -> Iterator[tuple[str, str]]:
    """Each dotted name that the statement imports, and the name that it is bound to."""
    module = "__future__" if node.type == "future_import_statement" else part(node, "module_name")
    prefix = module if not module or module.endswith(".") else f"{module}."
    if child(node, "wildcard_import"):
        yield f"{prefix}*", "*"
    for one in node.children_by_field_name("name"):
        name = part(one, "name") if one.type == "aliased_import" else text(one)
        yield prefix + name, part(one, "alias") or name


def is_main_block(node: Node) -> bool:
    if node.type != "if_statement":
        return False
    condition = "".join(letter for letter in part(node, "condition")[:80] if letter not in " \t\n\\()[],'\"")
    tests = ("__name__==__main__", "__main__==__name__", "__name__in__main__")
    return condition.startswith(tests) or condition.endswith(tests)


def assigned(node: Node) -> Iterator[tuple[Node, Node | None]]:
    """Each target of an assignment with its own value: `a, b = c = 1, 2` gives `a` the 1."""
    left, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    for _ in range(100):
        if value is None or value.type != "assignment":
            break
        value = value.child_by_field_name("right")
    pending = [(left, value)] if left else []
    while pending:
        target, value = pending.pop()
        if target.type in _UNPACKED or target.type == "list_splat_pattern":
            targets = parts(target)
            values = parts(value) if value and value.type in _UNPACKED else []
            paired = len(values) == len(targets)
            pending += [(one, values[index] if paired else value) for index, one in enumerate(targets)][::-1]
        else:
            yield target, value


def is_docstring(statement: Node) -> bool:
    """Any string that stands alone does nothing, so it is a comment wherever it is."""
    inside = parts(statement) if statement.type == "expression_statement" else []
    return len(inside) == 1 and inside[0].type in ("string", "concatenated_string")
