"""Small faults in a Java file. A few do not compile, since no types are known here."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source import syntax
from grader.source.mutant import BRACE_OPERATORS, Mutant, MutantKind, misspelt, neighbours, replaced
from grader.source.syntax import part, parts, text, walk

_OPERATIONS = frozenset({"binary_expression", "assignment_expression", "update_expression"})
_DROPPED = frozenset({"expression_statement", "break_statement", "continue_statement", "throw_statement"})
_SPARED = syntax.COMMENTS | syntax.ANNOTATIONS | {"import_declaration", "package_declaration", "switch_label"}
_FAULTS = ("Exception", "Error", "Throwable")


def mutants(file: SourceFile) -> Iterator[Mutant]:
    pending = [(syntax.parse(file), False)]
    while pending:
        node, in_exception = pending.pop()
        if _is_spared(node, in_exception):
            continue
        for target, kind, new in _changes(node):
            yield replaced(file, target, kind, new)
        if node.type == "class_declaration":
            in_exception = part(node, "superclass").endswith(_FAULTS)
        pending += [(below, in_exception) for below in _open_children(node)[::-1]]


def _is_spared(node: Node, in_exception: bool) -> bool:
    return (
        node.type in _SPARED
        or (node.type == "object_creation_expression" and syntax.called(node).endswith(_FAULTS))
        or (node.type == "explicit_constructor_invocation" and in_exception)
        or (node.type == "variable_declarator" and part(node, "name") == "serialVersionUID")
    )


def _open_children(node: Node) -> list[Node]:
    if node.type in ("throw_statement", "assert_statement"):
        return []
    if node.type == "while_statement" and part(node, "condition") == "(true)":
        return parts(node)[1:]  # `while (false)` does not compile.
    if node.type == "method_invocation" and part(node, "name") == "requireNonNull":
        return parts(node.child_by_field_name("arguments"))[:1]
    if node.type == "switch_rule" and parts(node)[-1].type == "expression_statement":
        return parts(parts(node)[-1])  # It may be the value of the switch, so it cannot be dropped.
    return node.named_children


def _changes(node: Node) -> Iterator[tuple[Node, MutantKind, str]]:
    source = text(node)
    if node.type in _OPERATIONS:
        for operator in node.children:
            if not operator.is_named and not (operator.type in ("+", "+=") and _joins_text(node)):
                yield from ((operator, kind, new) for kind, new in BRACE_OPERATORS.get(operator.type, ()))
    elif node.type == "unary_expression" and source[0] in "!-":
        yield node, "boolean" if source[0] == "!" else "arithmetic", source[1:]
    elif node.type in ("true", "false"):
        yield node, "boolean", "false" if node.type == "true" else "true"
    elif node.type in ("decimal_integer_literal", "decimal_floating_point_literal"):
        yield from ((node, "constant", near) for near in neighbours(source))
    elif node.type == "string_literal":
        quotes = '"""' if source.startswith('"""') else '"'
        inside = source[len(quotes) :]
        yield node, "text", quotes + (misspelt(inside) if len(quotes) == 3 else f"X{inside}")
    elif node.type == "character_literal":
        yield node, "text", "'Y'" if source == "'X'" else "'X'"
    elif node.type in _DROPPED or source == "return;":
        yield node, "statement", "{}"


def _joins_text(node: Node) -> bool:
    return any(one.type == "string_literal" for one in walk(node, {"argument_list", "array_access"}))
