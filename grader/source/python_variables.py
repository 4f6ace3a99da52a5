"""The variables that a Python statement changes in place. Checks and a course's tests are both cut by this."""

import ast


def filled_in(node: ast.stmt) -> set[str]:
    """As `CASES.append(3)` and `CASES["a"] = 3` do."""
    found = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Attribute | ast.Subscript) and not isinstance(inner.ctx, ast.Load):
            found.add(root_name(inner))
        elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
            found.add(root_name(inner.value))
    return found


def root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
