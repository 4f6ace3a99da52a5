"""A function that a check passes to a program, in words that are the same on every run and machine."""

import ast
import inspect
import linecache
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any

MOST_ARGUMENTS = 255


def arity(function: Callable[..., object]) -> tuple[int, int]:
    """The fewest and the most arguments that it takes."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return 0, MOST_ARGUMENTS
    plain = [one for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
    any_number = any(one.kind is one.VAR_POSITIONAL for one in parameters)
    return sum(one.default is one.empty for one in plain), MOST_ARGUMENTS if any_number else len(plain)


def show_function(function: Any, form: str = "lambda {parameters}: {body}") -> str:
    """A lambda in this form, with the values that it has captured filled in. Any other function by its name."""
    if isinstance(function, partial):
        given = [*map(_text, function.args), *(f"{name}={_text(one)}" for name, one in function.keywords.items())]
        return f"partial({', '.join([show_function(function.func, form), *given])})"
    if not isinstance(function, FunctionType):
        owner = getattr(function, "__self__", None)
        if isinstance(owner, str | list | dict | set | tuple):
            return f"{_text(owner)}.{function.__name__}"
        return getattr(function, "__qualname__", "") or _text(function, by_name=False)
    captured = inspect.getclosurevars(function).nonlocals
    if node := _lambda_node(function.__code__, function.__code__.co_filename):
        names = [argument.arg for argument in node.args.args]
        defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
        body = _Filled({**captured, **defaults}).visit(deepcopy(node.body))
        parameters = [name for name in names if name not in defaults]
        parameters += [f"*{node.args.vararg.arg}"] if node.args.vararg else []
        return form.format(parameters=", ".join(parameters), body=ast.unparse(body)).replace("lambda :", "lambda:")
    plain = ", ".join(f"{name}={_text(one)}" for name, one in captured.items() if not callable(one))
    return f"{function.__name__} (with {plain})" if plain else function.__name__


def _text(value: object, *, by_name: bool = True) -> str:
    if by_name and callable(value):
        return show_function(value)
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return type(value).__name__ if " at 0x" in repr(value) else repr(value)


class _Filled(ast.NodeTransformer):
    def __init__(self, values: dict[str, object]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        with suppress(KeyError, SyntaxError):
            return ast.parse(_text(self._values[node.id]), mode="eval").body
        return node


@lru_cache(maxsize=1024)
def _lambda_node(code: CodeType, path: str) -> ast.Lambda | None:
    """A line may hold several, so it is the innermost whose body holds all of the code's instructions."""
    if code.co_name != "<lambda>":
        return None
    linecache.checkcache(path)
    nodes = [node for node in ast.walk(ast.parse("".join(linecache.getlines(path)))) if isinstance(node, ast.Lambda)]
    places = [((line, start), (last, end)) for line, last, start, end in code.co_positions() if line and end]
    holding = [
        node
        for node in nodes
        if node.lineno == code.co_firstlineno
        and all((node.body.lineno, node.body.col_offset) <= start for start, _ in places)
        and all(end <= (node.body.end_lineno, node.body.end_col_offset) for _, end in places)
    ]
    return holding[-1] if holding else None
