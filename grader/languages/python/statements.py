"""A notebook's top-level statements, with the names that each one binds and uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.languages.python.notebook import Cell

_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_DECLARES = re.compile(r"^[ \t]*[Cc]lass\s+(\w+)|^def\s+(\w+)|^([A-Z_]+)\s*=", re.MULTILINE)
StatementKind = Literal["import", "definition", "action", "broken"]


@dataclass(frozen=True, eq=False)
class CellStatement:
    """One statement, with the comments above it; or a whole cell that Python cannot read."""

    cell: Cell
    start: int
    lines: tuple[str, ...]
    kind: StatementKind
    node: ast.stmt | None
    binds: frozenset[str]
    uses: frozenset[str]
    uses_at_once: frozenset[str] = frozenset()
    """Those that must exist when the statement runs, rather than when its functions are called."""
    changes: frozenset[str] = frozenset()
    """As in `Card.FACES = ...`."""
    calls_on: frozenset[str] = frozenset()
    """As in `faces.append(...)`."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_main_block(self) -> bool:
        return isinstance(self.node, ast.If) and "__main__" in ast.unparse(self.node.test)

    def walk(self) -> Iterator[ast.AST]:
        return ast.walk(self.node) if self.node else iter(())


def statements_of(cell: Cell) -> list[CellStatement]:
    if cell.error:
        binds = frozenset("".join(groups) for groups in _DECLARES.findall(cell.text))
        return [CellStatement(cell, 0, cell.lines, "broken", None, binds, frozenset(re.findall(r"\w+", cell.text)))]
    with warnings.catch_warnings(action="ignore"):
        body = ast.parse(cell.text).body
        found, start = [], 0
        for index, node in enumerate(body):
            end = node.end_lineno or node.lineno
            shares_a_line = node.lineno <= start or any(after.lineno == end for after in body[index + 1 : index + 2])
            if shares_a_line:
                found.append(_statement(cell, node.lineno - 1, [ast.unparse(node)], node))
            elif not isinstance(node, ast.Pass):
                found.append(_statement(cell, start, cell.lines[start:end], node))
            start = end
    return found


def without_imports(statement: CellStatement, declared: Collection[str], used: Collection[str]) -> list[CellStatement]:
    """An import of only what is used, and is not declared in the notebook itself."""
    node = statement.node
    if not isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "module", "") == "__future__":
        return [statement]
    own = [alias for alias in node.names if isinstance(node, ast.ImportFrom) and alias.name in declared]
    names = [one for one in node.names if one not in own and (one.asname or one.name.split(".")[0]) in {*used, "*"}]
    if names == node.names:
        return [statement]
    nodes = [ast.parse(f"{alias.asname} = {alias.name}").body[0] for alias in own if alias.asname]
    if names:
        nodes.append(
            ast.Import(names) if isinstance(node, ast.Import) else ast.ImportFrom(node.module, names, node.level)
        )
    return [_statement(statement.cell, node.lineno - 1, [ast.unparse(one)], one) for one in nodes]


def _statement(cell: Cell, start: int, lines: Sequence[str], node: ast.stmt) -> CellStatement:
    table = symtable.symtable(ast.unparse(node), "cell", "exec")
    binds = {one.get_name() for one in table.get_symbols() if one.is_assigned() or one.is_imported()}
    kind: StatementKind = "import" if isinstance(node, ast.Import | ast.ImportFrom) else "action"
    if isinstance(node, _DEFINITIONS):
        kind, binds = "definition", {node.name}
    changes: set[str] = set()
    calls_on: set[str] = set()
    for inner in ast.walk(node) if kind == "action" else ():
        if isinstance(inner, ast.Attribute | ast.Subscript) and isinstance(inner.ctx, ast.Store):
            changes.add(_root(inner))
        elif isinstance(inner, ast.AugAssign):
            changes.add(_root(inner.target))
        elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
            calls_on.add(_root(inner.value.func) if isinstance(inner.value.func, ast.Attribute) else "")
    uses = frozenset(_globals(table, at_once=False)) | (changes - {""})
    if kind == "action":
        uses -= _loop_variables(node, (ast.For, ast.comprehension))
        binds -= _loop_variables(node, (ast.comprehension,))  # Python 3.12 counts these as the module's.
    at_once = frozenset(_globals(table, at_once=True)) if kind == "definition" else uses
    return CellStatement(
        cell, start, tuple(lines), kind, node, frozenset(binds), uses, at_once, frozenset(changes), frozenset(calls_on)
    )


def _globals(table: symtable.SymbolTable, *, at_once: bool) -> Iterator[str]:
    for symbol in table.get_symbols():
        # In a class body, `TAX = TAX` reads the global first.
        if symbol.is_referenced() and (symbol.is_global() or not isinstance(table, symtable.Function)):
            yield symbol.get_name()
    for inner in table.get_children():
        if not (at_once and isinstance(inner, symtable.Function)):
            yield from _globals(inner, at_once=at_once)


def _loop_variables(node: ast.stmt, loops: tuple[type[ast.For | ast.comprehension], ...]) -> set[str]:
    targets = [inner.target for inner in ast.walk(node) if isinstance(inner, loops)]
    return {name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)}


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
