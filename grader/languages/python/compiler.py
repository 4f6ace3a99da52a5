"""Turns one Python file into code for the host. Compiling runs none of it."""

import ast
import base64
import marshal
import re
import sys
import warnings
from dataclasses import dataclass

from grader.intake.submission import SourceFile
from grader.result import Finding

_GUARD = "try:\n    pass\nexcept __gradewright_skips__():\n    pass"


@dataclass(frozen=True)
class Compiled:
    tree: ast.Module
    code: str
    """Marshalled, in base64."""


def compile_module(file: SourceFile, level: str) -> Compiled | Finding:
    release = (3, int(level.partition(".")[2]))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.text, file.path, feature_version=release)
            if release < (3, 12) <= sys.version_info:
                _refuse_newer_f_strings(file.text, level)
            guarded = ast.Module([_guarded(statement) for statement in tree.body], [])
            code = compile(guarded, file.path, "exec", dont_inherit=True, optimize=0)
        return Compiled(tree, base64.b64encode(marshal.dumps(code)).decode())
    except SyntaxError as error:
        return _finding(file, error.lineno or 1, type(error).__name__, error.msg)
    except (ValueError, RecursionError, MemoryError, OverflowError):
        return _finding(file, 1, "SyntaxError", "this file holds a NUL character, or is too deeply nested to compile")


def _finding(file: SourceFile, line: int, kind: str, message: str) -> Finding:
    from grader.languages.python.explanations import explain_build_error

    return file.finding(line, f"{kind}: {message}", explain_build_error(kind, message, file.finding(line, "").source))


def _guarded(statement: ast.stmt) -> ast.stmt:
    """Lets the host step over a statement that starts the program, when a check wants only the classes."""
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_docstring or isinstance(statement, ast.ImportFrom | ast.Import | ast.FunctionDef):
        return statement
    guard = ast.parse(_GUARD).body[0]
    assert isinstance(guard, ast.Try)
    for node in ast.walk(guard):
        ast.copy_location(node, statement)
    guard.body = [statement]
    return guard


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
