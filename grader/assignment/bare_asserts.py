"""Gives a message to each `assert` in checks.py that has none: what was expected, and the values that were compared."""

import ast
import re
from collections.abc import Mapping, Set
from itertools import islice

LONGEST_VALUE = 300
MOST_ITEMS = 100
DEEPEST = 5
MESSAGE_FUNCTION = "__assert_message__"
"""The name under which the rewritten module must have `assert_message`."""


class BareAsserts(ast.NodeTransformer):
    """This rewrites the asserts that have no message. Each operand is still evaluated once, in its turn."""

    def visit_Assert(self, node: ast.Assert) -> ast.stmt | list[ast.stmt]:
        if node.msg is not None:
            return node
        return [ast.fix_missing_locations(ast.copy_location(_explained(one), node)) for one in _conditions(node.test)]


def _conditions(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [condition for value in test.values for condition in _conditions(value)]
    return [test]


def _explained(test: ast.expr) -> ast.Assert:
    arguments: list[ast.expr] = [ast.Constant(ast.unparse(test))]

    def kept(operand: ast.expr) -> ast.expr:
        if not any(isinstance(node, ast.Name) for node in ast.walk(operand)):
            return operand
        name = f"__operand_{len(arguments)}__"
        arguments.append(ast.Tuple([ast.Constant(ast.unparse(operand)), ast.Name(name, ast.Load())], ast.Load()))
        return ast.copy_location(ast.NamedExpr(ast.Name(name, ast.Store()), operand), operand)

    if isinstance(test, ast.Compare):  # Only the first two operands of a chain are sure to be evaluated.
        test.left, test.comparators[0] = kept(test.left), kept(test.comparators[0])
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test.operand = kept(test.operand)
    return ast.Assert(test, ast.Call(ast.Name(MESSAGE_FUNCTION, ast.Load()), arguments, []))


def assert_message(condition: str, *operands: tuple[str, object]) -> str:
    shown = [(source, _written(value)) for source, value in operands]
    values = [f"{source} is {text[:LONGEST_VALUE]}{'...' * (len(text) > LONGEST_VALUE)}" for source, text in shown]
    return f"We expected {condition}, but {' and '.join(values) or 'that is not so'}."


def _written(value: object, depth: int = 0) -> str:
    """As `repr`, without what differs between runs: addresses, and the order of a set."""
    if depth > DEEPEST:
        return "..."
    if isinstance(value, Set) and value:
        return "{" + ", ".join(sorted(_written(item, depth + 1) for item in value)) + "}"
    if isinstance(value, Mapping):
        pairs = (f"{_written(key, depth + 1)}: {_written(item, depth + 1)}" for key, item in value.items())
        return "{" + ", ".join(islice(pairs, MOST_ITEMS)) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(_written(item, depth + 1) for item in islice(value, MOST_ITEMS))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    try:
        return repr(value) if isinstance(value, str) else re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(value))
    except ValueError:  # Python refuses to write a number of many thousands of digits.
        return "too long to show"
