"""Makes a starter from a Python model answer, by taking the bodies out."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from grader.errors import UsageError
from grader.intake.submission import SourceFile

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DECLARATIONS = (*_FUNCTIONS, ast.ClassDef)


def parsed(file: SourceFile) -> ast.Module:
    if file.path.endswith(".ipynb"):
        return ast.Module([node for cell in _cells(file)[1] for node in _cell_tree(cell).body], [])
    try:
        return ast.parse(file.text)
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise UsageError(f"{file.path}, line {line}: {message}. Mend that, and try again.") from None


def emptied(file: SourceFile, kept: Collection[str], whole: Collection[str] = ()) -> SourceFile:
    """Only the names in `kept` stay, and only those in `whole` keep their bodies and values."""
    if file.path.endswith(".ipynb"):
        return _emptied_notebook(file, kept)
    tree = parsed(file)
    body = list(_emptied(tree.body, {*kept}, whole, in_class=False))
    # What the signatures, decorators and base classes name has to stay too.
    while (needed := _names(body) - {*kept}) and len(
        more := list(_emptied(tree.body, {*kept, *needed}, whole, in_class=False))
    ) > len(body):
        body, kept = more, {*kept, *needed}
    texts = [("\n\n" if isinstance(node, _DECLARATIONS) else "") + ast.unparse(ast.Module([node], [])) for node in body]
    return replace(file, text="\n".join(texts).strip("\n") + "\n" * bool(body))


def _cells(file: SourceFile) -> tuple[Any, list[Any]]:
    try:
        notebook = json.loads(file.text)
        return notebook, [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{file.path} is not a notebook that we can read. Save it again from Jupyter.") from None


def _cell_tree(cell: Any) -> ast.Module:
    """Without Jupyter's own commands."""
    try:
        return ast.parse(re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", "".join(cell["source"])))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _emptied_notebook(file: SourceFile, kept: Collection[str]) -> SourceFile:
    """Its text and its imports stay. Its outputs would give the answers away."""
    notebook, cells = _cells(file)
    for cell in cells:
        tree = _cell_tree(cell)
        imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        names = {one.asname or one.name.partition(".")[0] for node in imports for one in node.names}
        text = emptied(SourceFile("cell.py", ast.unparse(tree)), {*kept, *names}).text.strip() or "# Your code"
        cell.update(source=text.splitlines(keepends=True), outputs=[], execution_count=None)
    return replace(file, text=json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")


def _emptied(body: list[ast.stmt], kept: set[str], whole: Collection[str], *, in_class: bool) -> Iterator[ast.stmt]:
    for index, node in enumerate(body):
        if (
            (names := defined_by(node))
            and all(name in whole for name in names)
            and not (in_class and isinstance(node, _FUNCTIONS))
        ):
            yield node
        elif isinstance(node, _FUNCTIONS) and (node.name in kept or (in_class and node.name.startswith("__"))):
            unwritten = ast.parse(f"raise NotImplementedError('Write {node.name}.')").body
            yield _with_body(node, [*node.body[: ast.get_docstring(node) is not None], *unwritten])
        elif isinstance(node, ast.ClassDef) and node.name in kept:
            yield _with_body(node, list(_emptied(node.body, kept, whole, in_class=True)) or [ast.Pass()])
        elif isinstance(node, ast.Import | ast.ImportFrom):
            used = [one for one in node.names if (one.asname or one.name.partition(".")[0]) in kept or one.name == "*"]
            if used or getattr(node, "module", "") == "__future__":
                yield node
        elif isinstance(node, ast.AnnAssign) and node.value is None and in_class:
            yield node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for name in sorted(_names(targets) & kept, key=ast.unparse(node).find):
                yield ast.parse(f"{name} = None").body[0]
        elif index == 0 and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield node


def defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, _DECLARATIONS):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return sorted(_names(targets))


def _with_body(node: ast.stmt, body: list[ast.stmt]) -> ast.stmt:
    return ast.copy_location(type(node)(**{**dict(ast.iter_fields(node)), "body": body}), node)


def _names(nodes: Collection[ast.AST]) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}
