"""Small faults in a C or C++ file. A few do not compile, since no types are known here."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.c.source import syntax
from grader.source.mutant import BRACE_OPERATORS, Mutant, MutantKind, neighbours, replaced
from grader.source.syntax import part, text

_OPERATIONS = frozenset({"binary_expression", "assignment_expression", "update_expression"})
_DROPPED = frozenset({"expression_statement", "break_statement", "continue_statement", "throw_statement"})
_SPARED = frozenset(
    {"comment", "preproc_include", "static_assert_declaration", "sizeof_expression", "array_declarator"}
)
# A change to these shows in no output, or only by undefined behaviour.
_HOUSEKEEPING = re.compile(r"(std::)?(assert|srand|srandom|fflush|free|fclose)\s*\(|delete\b")
_FORMAT_READERS = ("scanf", "fscanf", "sscanf", "fopen")


def mutants(file: SourceFile, language: str) -> Iterator[Mutant]:
    pending = [syntax.parse(file, language)]
    while pending:
        node = pending.pop()
        if node.type in _SPARED or (node.type == "expression_statement" and _HOUSEKEEPING.match(text(node))):
            continue
        yield from (replaced(file, target, kind, new) for target, kind, new in _changes(node))
        pending += _open_children(node)[::-1]


def _open_children(node: Node) -> list[Node]:
    if node.type == "throw_statement" or part(node, "function") in (*_FORMAT_READERS, "malloc", "calloc"):
        return []
    closed = {"case_statement": "value", "preproc_if": "condition"}.get(node.type, "")
    return [one for one in node.named_children if not closed or one != node.child_by_field_name(closed)]


def _changes(node: Node) -> Iterator[tuple[Node, MutantKind, str]]:
    source = text(node) if node.type != "translation_unit" else ""
    if node.type in _OPERATIONS:
        for operator in node.children_by_field_name("operator"):
            yield from ((operator, kind, new) for kind, new in BRACE_OPERATORS.get(operator.type, ()))
    elif node.type == "unary_expression" and source[0] in "!-":
        yield node, "boolean" if source[0] == "!" else "arithmetic", source[1:]
    elif node.type in ("true", "false"):
        yield node, "boolean", "0" if node.type == "true" else "1"
    elif node.type in ("number_literal", "preproc_arg") and not _is_status(node):
        sign = "-" * source.startswith("-")
        yield from ((node, "constant", sign + near) for near in neighbours(source.strip().removeprefix("-")))
    elif node.type == "string_literal":
        yield node, "text", source.replace('"', '"X', 1)
    elif node.type == "char_literal":
        yield node, "text", "'Y'" if source == "'X'" else "'X'"
    elif (node.type in _DROPPED and source != ";") or source == "return;":
        yield node, "statement", "{}"


def _is_status(number: Node) -> bool:
    """The `return 0` that ends `main`."""
    block = number.parent and number.parent.type == "return_statement" and number.parent.parent
    return bool(block and block.parent and re.match(r"main\b", part(block.parent, "declarator")))
