"""Finds the constants and helpers of a model answer that its tests use as their material, and do not judge."""

import ast
import re

from grader.intake.submission import SourceFile
from grader.languages.python.source.starter import defined_by, parsed

_WORKED_OUT = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def needed_by(tests: str, file: SourceFile) -> list[str]:
    """The constants that the tests name, and the functions that they only hand to others of the work."""
    if not file.path.endswith(".py"):
        return []
    body = parsed(file).body
    own = {name: node for node in body for name in defined_by(node)}
    members = [node for one in body if isinstance(one, ast.ClassDef) for node in one.body]
    called = {name for name in own if re.search(rf"\b{name}\(", tests)}
    calls = " ".join(re.findall(rf"\b(?:{'|'.join(called) or '(?!)'})(\(.*)", tests))
    needed = []
    for node in (*body, *members):
        inside = list(ast.walk(node))
        used = {one.id for one in inside if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)}
        for name in defined_by(node) if used.isdisjoint(own) else ():
            is_function = isinstance(node, ast.FunctionDef) or isinstance(getattr(node, "value", None), ast.Lambda)
            if is_function and node in body and name not in called and ">>>" not in ast.unparse(node):
                needed += [name] * bool(re.search(rf"[(,=] *(\w+\.)?{name} *[,)]", calls))
            elif name.isupper() and not any(isinstance(one, (*_WORKED_OUT, ast.FunctionDef)) for one in inside):
                needed += [name] * bool(re.search(rf"\b{name}\b", tests))
    return needed
