"""Finds a student's copies of the supplied modules, by their whole paths, and tells whether one is edited."""

import ast
import warnings
from collections.abc import Sequence

from grader.languages.language import BuildRequest
from grader.languages.python.build.selection import Folder, module_name, modules_under, select, starter_root
from grader.source.outline import Outline
from grader.source.syntax import MOST_PARSED


def copies(own: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest) -> list[tuple[Outline, Outline]]:
    """The work may have gained folders around the starter's, or lost some. That is settled once for all its files."""
    selection = select(own, supplied, request)
    handed_in = set(map(id, own))
    built = [one for one in selection.modules.values() if id(one) in handed_in]

    def matches(roots: tuple[Folder, Folder]) -> int:
        starter = {module_name(file.path, roots[0]) for file in request.starter}
        return len(starter & modules_under(roots[1], built).keys())

    top, start = starter_root(request), selection.root
    choices = [(top[:kept], start[:depth]) for kept in range(len(top) + 1) for depth in range(len(start), -1, -1)]
    our_root, their_root = max(choices, key=matches)
    theirs = modules_under(their_root, own)
    return [(copy, ours) for ours in supplied for copy in theirs.get(module_name(ours.file.path, our_root), ())]


def restored(supplied: Outline, own: Outline) -> str | None:
    return None if _normalised_tree(supplied.file.text) == _normalised_tree(own.file.text) else supplied.file.text


def _normalised_tree(source: str) -> str:
    """The syntax tree without its docstrings, which no formatter changes. Unreadable source is its own meaning."""
    if len(source) > MOST_PARSED:
        return source
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                node.body = node.body[ast.get_docstring(node) is not None :]
        return ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source
