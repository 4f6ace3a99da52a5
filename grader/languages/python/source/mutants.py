"""Small faults in a Python file."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python.source import syntax
from grader.source.mutant import OPERATORS, Change, Mutant, MutantKind, misspelt, neighbours, replaced
from grader.source.syntax import child, part, parts, text, walk

_OPERATORS: dict[str, tuple[Change, ...]] = {
    **OPERATORS,
    "%": (("arithmetic", "//"),),
    "//": (("arithmetic", "*"),),
    "**": (("arithmetic", "*"),),
    "//=": (("arithmetic", "*="),),
    "and": (("boolean", "or"),),
    "or": (("boolean", "and"),),
    "is": (("comparison", "is not"),),
    "is not": (("comparison", "is"),),
    "in": (("comparison", "not in"),),
    "not in": (("comparison", "in"),),
}
_OPERATIONS = frozenset({"binary_operator", "boolean_operator", "comparison_operator", "augmented_assignment"})
_DROPPED = frozenset({"break_statement", "continue_statement", "raise_statement", "delete_statement"})
_SPARED = syntax.IMPORTS | {"comment", "decorator", "type", "assert_statement", "format_specifier"}
_FAULTS = ("Exception", "Error", "Warning")


def mutants(file: SourceFile) -> Iterator[Mutant]:
    pending = [(syntax.parse(file), False, False)]
    while pending:
        node, in_function, in_exception = pending.pop()
        if _is_spared(node, in_exception):
            continue
        for target, kind, new in _changes(node, in_function):
            yield replaced(file, target, kind, new)
        if node.type == "class_definition":
            bases = parts(node.child_by_field_name("superclasses"))
            in_function, in_exception = False, any(text(base).endswith(_FAULTS) for base in bases)
        in_function = in_function or node.type == "function_definition"
        below = [] if node.type == "raise_statement" else parts(node)[syntax.is_main_block(node) :]
        pending += [(one, in_function, in_exception) for one in below[::-1]]


def _is_spared(node: Node, in_exception: bool) -> bool:
    called = syntax.simple_name(node) if node.type == "call" else ""
    return (
        node.type in _SPARED
        or syntax.is_docstring(node)
        or called.endswith(_FAULTS)
        or (called == "__init__" and in_exception)
        or (node.type == "assignment" and part(node, "left") in ("__all__", "__slots__"))
    )


def _changes(node: Node, in_function: bool) -> Iterator[tuple[Node, MutantKind, str]]:
    if node.type in _OPERATIONS:
        for operator in node.children:
            if not operator.is_named and not (node.type.endswith(("binary_operator", "assignment")) and _is_text(node)):
                yield from ((operator, kind, new) for kind, new in _OPERATORS.get(operator.type, ()))
    elif node.type == "not_operator":
        yield node, "boolean", f"({part(node, 'argument')})"
    elif node.type == "unary_operator" and text(node).startswith("-"):
        yield node, "arithmetic", text(node)[1:]
    elif node.type in ("true", "false"):
        yield node, "boolean", "False" if node.type == "true" else "True"
    elif node.type in ("integer", "float"):
        yield from ((node, "constant", near) for near in neighbours(text(node)))
    elif node.type == "string" and (opening := text(child(node, "string_start"))):
        inside = text(node)[len(opening) :]
        yield node, "text", opening + (misspelt(inside) if opening.endswith(('"""', "'''")) else f"X{inside}")
    elif (
        node.type in _DROPPED
        or (node.type == "return_statement" and not parts(node))
        or _is_worth_deleting(node, in_function)
    ):
        yield node, "statement", "pass"


def _is_text(node: Node) -> bool:
    return any(one.type == "string" for one in walk(node, {"argument_list", "subscript"}))


def _is_worth_deleting(node: Node, in_function: bool) -> bool:
    """Dropping the definition of a constant only makes a crash, which teaches nothing about the checks."""
    if node.type != "expression_statement":
        return False
    first = parts(node)[0]
    if first.type == "assignment":
        return in_function and first.child_by_field_name("right") is not None
    return first.type in ("call", "augmented_assignment", "await", "yield")
