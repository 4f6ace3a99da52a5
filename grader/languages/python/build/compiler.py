"""Turns one Python file into code for the host. Compiling runs none of it."""

import ast
import base64
import builtins
import marshal
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from types import CodeType
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from grader.intake.submission import SourceFile
from grader.languages.size_limit import refusal_of
from grader.result import Finding

if TYPE_CHECKING:
    from grader.languages.python.source.notebook import Cell

DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_OF_JUPYTER = re.compile(r"get_ipython|IPython|google\.colab")
Node = TypeVar("Node", bound=ast.AST)


class Compiled(Struct, frozen=True):
    nodes: Sequence[ast.AST]
    """As the student wrote them, parents first. A notebook has none."""
    code: str
    """Marshalled, in base64."""
    in_jupyter: bool = True
    """It is a notebook, or a script that takes for granted what a notebook has."""


def compile_module(file: SourceFile, level: str) -> Compiled | Finding:
    cells: Sequence[Cell] = getattr(file, "cells", ())
    return _try_compile(
        file, lambda: _compile_notebook(file.path, cells, level) if cells else _compile_file(file, level)
    )


def compile_cell(path: str, cell: "Cell", level: str) -> Compiled | Finding:
    places = tuple(map(cell.place, range(len(cell.lines))))
    return _try_compile(SourceFile(path, cell.text, places), lambda: _compile_notebook(path, [cell], level))


def parsed(text: str, level: str) -> ast.Module:
    release = (3, int(level.partition(".")[2]))
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, feature_version=release)
    if release < (3, 12) <= sys.version_info:
        _refuse_newer_f_strings(text, level)
    return tree


def _try_compile(file: SourceFile, build: Callable[[], Compiled]) -> Compiled | Finding:
    if refusal := refusal_of(file):
        return refusal
    try:
        with warnings.catch_warnings(action="ignore"):
            return build()
    except SyntaxError as error:
        return _finding(file, error.lineno or 1, type(error).__name__, error.msg)
    except (ValueError, RecursionError, MemoryError, OverflowError):
        return _finding(file, 1, "SyntaxError", "this file holds a NUL character, or is too deeply nested to compile")


def _compile_file(file: SourceFile, level: str) -> Compiled:
    tree = parsed(file.text, level)
    nodes = list(ast.walk(tree))
    try:
        _adapt_to_host(nodes)
        code = _code(ast.Module([_guarded(statement) for statement in tree.body], []), file.path)
    except RecursionError:  # Python takes a longer chain of `elif` or `+` as text than as a tree.
        code = _code(file.text, file.path)
    in_jupyter = bool(_OF_JUPYTER.search(file.text)) and _counts_on_jupyter(tree)
    return Compiled(nodes, base64.b64encode(marshal.dumps(code)).decode(), in_jupyter)


def _counts_on_jupyter(tree: ast.Module) -> bool:
    """A script that only tries its names is asking where it runs, and the answer is: in a terminal."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        names = (getattr(node, field, None) or "" for field in ("id", "module", "name"))
        if any(isinstance(name, str) and _OF_JUPYTER.match(name) for name in names):
            return True
        if not (isinstance(node, ast.Try) and node.handlers):
            pending += ast.iter_child_nodes(node)
    return False


def _compile_notebook(path: str, cells: Sequence["Cell"], level: str) -> Compiled:
    """Each statement by itself, in the shape that the host's cells.py takes."""
    compiled, offset = [], 0
    for cell in cells:
        tree = ast.increment_lineno(parsed(cell.text, level), offset)
        shown = _shown_expression(tree, cell, offset)
        offset += len(cell.lines)
        _adapt_to_host(list(ast.walk(tree)))
        statements = [
            (
                _cell_code(one, path, is_shown=one is shown),
                "value" if one is shown else kind_of_statement(one),
                getattr(one, "name", ""),
                (path, one.lineno, str(index)),
            )
            for index, one in enumerate(one for statement in tree.body for one in _one_import_each(statement))
        ]
        compiled.append((cell.number, cell.captured, statements, cell.count, cell.text, cell.marks))
    return Compiled((), base64.b64encode(marshal.dumps(compiled)).decode())


def _shown_expression(tree: ast.Module, cell: "Cell", offset: int) -> ast.Expr | None:
    """Return the cell's last statement if Jupyter would show its value, which a semicolon prevents."""
    if not (tree.body and isinstance(last := tree.body[-1], ast.Expr)):
        return None
    rest = cell.lines[(last.end_lineno or 0) - offset - 1].encode()[last.end_col_offset :]
    return None if rest.lstrip().startswith(b";") else last


def _cell_code(statement: ast.stmt, path: str, *, is_shown: bool) -> CodeType:
    tree = ast.Expression(statement.value) if is_shown and isinstance(statement, ast.Expr) else None
    return _code(tree or ast.Module([statement], []), path, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def _code(source: ast.Module | ast.Expression | str, path: str, flags: int = 0) -> CodeType:
    mode = "eval" if isinstance(source, ast.Expression) else "exec"
    return compile(source, path, mode, flags, dont_inherit=True, optimize=0)  # type: ignore[no-any-return]


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]


def kind_of_statement(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return "import"
    test = ast.walk(statement.test) if isinstance(statement, ast.If) else ()
    is_main = any(isinstance(node, ast.Constant) and node.value == "__main__" for node in test)
    return "main" if is_main else "definition" if isinstance(statement, DEFINITIONS) else "other"


def _finding(file: SourceFile, line: int, kind: str, message: str) -> Finding:
    from grader.languages.python.build.explanations import explain_build_error

    return file.finding(line, f"{kind}: {message}", explain_build_error(kind, message, file.finding(line, "").source))


def _guarded(statement: ast.stmt) -> ast.stmt:
    """Lets the host step over a statement that starts the program, when a check wants only the classes."""
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_docstring or isinstance(statement, ast.ImportFrom | ast.Import | ast.FunctionDef):
        return statement
    handler = ast.ExceptHandler(ast.Call(ast.Name("__gradewright_skips__", ast.Load()), [], []), None, [ast.Pass()])
    return ast.copy_location(ast.Try([statement], [_with_location(handler, statement)], [], []), statement)


def _adapt_to_host(nodes: Sequence[ast.AST]) -> None:
    """Lets the host's own exception through a bare `except`, and makes annotations as harmless as on Python 3.14."""
    futures = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    never_evaluated = sys.version_info >= (3, 14)
    never_evaluated |= any(alias.name == "annotations" for node in futures for alias in node.names)
    for node in nodes:
        if isinstance(node, ast.Try) and any(map(_catches_everything, node.handlers)):
            passes_on = ast.ExceptHandler(ast.Name("__gradewright_unwinding__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, _with_location(passes_on, node.handlers[0]))
        elif never_evaluated:
            continue
        elif isinstance(node, ast.arg | ast.AnnAssign) and node.annotation:
            node.annotation = _lazy_annotation(node.annotation)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.returns:
            node.returns = _lazy_annotation(node.returns)


def _catches_everything(handler: ast.ExceptHandler) -> bool:
    return not handler.type or any(getattr(node, "id", "") == "BaseException" for node in ast.walk(handler.type))


def _lazy_annotation(annotation: ast.expr) -> ast.expr:
    is_built_in = isinstance(annotation, ast.Name) and hasattr(builtins, annotation.id)
    if is_built_in or isinstance(annotation, ast.Constant | ast.Starred):
        return annotation
    work_out = ast.Lambda(ast.arguments([], [], None, [], [], None, []), annotation)
    arguments = [ast.Constant(ast.unparse(annotation)), work_out]
    return _with_location(ast.Call(ast.Name("__gradewright_hint__", ast.Load()), arguments, []), annotation)


def _with_location(made: Node, at: ast.AST) -> Node:
    for node in ast.walk(made):
        ast.copy_location(node, at)
    return made


def _refuse_newer_f_strings(text: str, level: str) -> None:
    """`feature_version` lets through the f-strings of Python 3.12, which an instructor on 3.11 could not build."""
    import io
    import tokenize

    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            quotes.pop()
        elif quotes and kind != "FSTRING_MIDDLE":
            breaks_line = kind == "NL" and len(quotes[-1]) == 1
            if breaks_line or kind == "COMMENT" or any(part in token.string for part in ("\\", *quotes)):
                message = (
                    f"in Python {level}, an f-string cannot hold its own quote, a backslash or a line break in {{}}"
                )
                raise SyntaxError(message, ("", token.start[0], 0, ""))
        if kind == "FSTRING_START":
            quotes.append(re.sub("[a-zA-Z]", "", token.string))
