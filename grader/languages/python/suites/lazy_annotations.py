"""Makes annotations as harmless on every Python as on 3.14, in a file that is imported from its text."""

import ast
import warnings

from grader.source.syntax import MOST_PARSED


def with_early_annotations_quoted(text: str) -> str:
    """Those that name a class of the file before it is complete. Every line keeps its number."""
    if len(text) > MOST_PARSED:
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text  # Its import will say so.
    ends = {node.name: node.end_lineno or 0 for node in nodes if isinstance(node, ast.ClassDef)}
    early = [
        annotation
        for node in nodes
        if (annotation := getattr(node, "annotation", None) or getattr(node, "returns", None))
        and any(isinstance(one, ast.Name) and one.lineno <= ends.get(one.id, 0) for one in ast.walk(annotation))
    ]
    lines = text.encode(errors="replace").split(b"\n")  # Columns count bytes.
    for one in sorted(early, key=lambda one: (one.lineno, one.col_offset), reverse=True):
        first, last = one.lineno - 1, one.end_lineno - 1
        quoted = b"(%b%b)" % (repr(ast.unparse(one)).encode(), b"\n" * (last - first))
        changed = lines[first][: one.col_offset] + quoted + lines[last][one.end_col_offset :]
        lines[first : last + 1] = changed.split(b"\n")
    return b"\n".join(lines).decode()
