"""What a student does to a copy: new names and comments, another layout and order, moved files and dead code."""

import ast
import builtins
import random
import re
from collections.abc import Sequence

from grader.intake.submission import SourceFile
from grader.languages.java.source.syntax import COMMENTS, METHODS, parse
from grader.source.syntax import walk

_JAVA_DECLARATIONS = ("variable_declarator", "formal_parameter", "enhanced_for_statement")
_OPERATORS = ("+", "-", "*", "%")


def disguised(files: Sequence[SourceFile], seed: int) -> list[SourceFile]:
    draw = random.Random(seed)
    return [
        SourceFile(f"mine{seed}/{file.path}", (_java if file.path.endswith(".java") else _python)(file, draw))
        for file in files
    ]


def _sum(draw: random.Random, name: str) -> str:
    return name + "".join(f" {draw.choice(_OPERATORS)} {draw.randrange(1, 99)}" for _ in range(draw.randint(1, 4)))


def _java(file: SourceFile, draw: random.Random) -> str:
    source, nodes = file.text.encode(), list(walk(parse(file)))
    named = [node.child_by_field_name("name") for node in nodes if node.type in _JAVA_DECLARATIONS]
    names = {name.text: b"v%d" % draw.randrange(10**6) for name in named if name}
    edits = []
    for node in nodes:
        called = node.next_sibling and node.next_sibling.type in ("argument_list", "formal_parameters")
        member = node.prev_sibling and node.prev_sibling.type == "." and node.prev_sibling.prev_sibling.type != "this"
        if node.type in COMMENTS:
            edits.append((node.start_byte, node.end_byte, b"/* step %d */" % draw.randrange(10**6)))
        elif node.type == "identifier" and node.text in names and not called and not member:
            edits.append((node.start_byte, node.end_byte, names[node.text]))
        elif node.type == "expression_statement" and node.parent.type == "block" and draw.random() < 0.3:
            spare = f"spare{draw.randrange(10**6)}"
            dead = draw.choice([f"int {spare} = {_sum(draw, '1')};", f'if (false) {{ System.out.print("{spare}"); }}'])
            edits.append((node.end_byte, node.end_byte, f"\n{dead}".encode()))
    for start, end, new in sorted(edits, reverse=True):
        source = source[:start] + new + source[end:]
    body = next((node for node in walk(parse(SourceFile("", source.decode()))) if node.type == "class_body"), None)
    methods = [node for node in body.children if node.type in METHODS] if body else []
    for place, method in reversed(list(zip(methods, draw.sample(methods, len(methods)), strict=True))):
        unused = f"\nprivate int aid{draw.randrange(10**6)}(int n) {{ return {_sum(draw, 'n')}; }}"
        moved = method.text + (unused.encode() if draw.random() < 0.2 else b"")
        source = source[: place.start_byte] + moved + source[place.end_byte :]
    return re.sub(r" *\{\n", "\n{\n", source.decode()).replace("    ", "\t")


def _python(file: SourceFile, draw: random.Random) -> str:
    """`ast.unparse` drops the comments and lays the code out anew."""
    tree = ast.parse(file.text)
    nodes = list(ast.walk(tree))
    chosen = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    chosen += [node.arg for node in nodes if isinstance(node, ast.arg)]
    names = {name: f"v{draw.randrange(10**6)}" for name in chosen if name not in ("self", *dir(builtins))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = names.get(node.arg, node.arg), None
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Module):
            node.body = node.body[bool(ast.get_docstring(node)) :] or [ast.Pass()]
        if isinstance(node, ast.FunctionDef) and draw.random() < 0.6:
            spare = f"spare{draw.randrange(10**6)}"
            dead = draw.choice([f"{spare} = {_sum(draw, '1')}", f"if False: print('{spare}')"])
            node.body.insert(draw.randrange(len(node.body)), ast.parse(dead).body[0])
        elif isinstance(node, ast.ClassDef):
            node.body += ast.parse(f"def aid{draw.randrange(10**6)}(self, n): return {_sum(draw, 'n')}").body
            node.body.sort(key=lambda member: draw.random() if isinstance(member, ast.FunctionDef) else 0)
    return ast.unparse(tree) + "\n"
