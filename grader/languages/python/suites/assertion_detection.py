"""Whether a function of a course's tests holds anything that could fail a wrong answer."""

import ast
import re
from collections.abc import Iterator
from textwrap import dedent

_JUDGES = re.compile(
    r"(?i)assert(?!ionError)|^fail|raises|warns|deprecated_call|set_score|timeout|^exit$|^check|^verify|^expect"
)
_CATCHES_A_FAILURE = {"AssertionError", "Exception", "BaseException"}


def asserts(function: str) -> bool:
    """`function` is its source."""
    try:
        return any(map(_can_fail, _unswallowed_nodes(ast.parse(dedent(function)))))
    except SyntaxError:
        return True


def _unswallowed_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes whose failure nothing around them swallows."""
    yield node
    swallowed = node.body if isinstance(node, ast.Try) and any(map(_swallows, node.handlers)) else []
    for inner in ast.iter_child_nodes(node):
        if inner not in swallowed:
            yield from _unswallowed_nodes(inner)


def _swallows(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or any(getattr(one, "id", "") in _CATCHES_A_FAILURE for one in ast.walk(handler.type))


def _can_fail(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        always = isinstance(node.test, ast.Tuple) or (isinstance(node.test, ast.Constant) and node.test.value)
        return not always
    name = getattr(node, "attr", None) or getattr(node, "id", "")
    return isinstance(node, ast.Raise) or bool(_JUDGES.search(name))
