"""An assignment's modules in the smallest pieces that can be left out, with what each one needs."""

import ast
import symtable
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.source.python_variables import filled_in, root_name

QualifiedName = tuple[str, str]
"""A module, and a name in it."""
EVERYTHING = "*"
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class Piece:
    """A top-level statement, one name of an import, or a method."""

    module: str
    node: ast.stmt
    span: range
    """Its rows, from 0, with the comments above it."""
    binds: frozenset[str] = frozenset()
    """Also the variables that it fills in, as `CASES.append(...)` does."""
    uses: frozenset[QualifiedName] = frozenset()
    words: frozenset[str] = frozenset()
    """Every name and attribute in it."""
    imports: frozenset[str] = frozenset()
    """Modules of the assignment."""
    is_loose: bool = False
    """It may act without anything naming it."""
    alias: ast.alias | None = None
    owner: "Piece | None" = None

    @property
    def is_import(self) -> bool:
        return self.alias is not None


def pieces_of(module: str, text: str, siblings: Collection[str]) -> Iterator[Piece]:
    tree, rows = ast.parse(text), text.split("\n")
    reader = _Reader(module, tree, siblings)
    for node, span in _spans(tree.body, rows, 0, len(rows)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (reader.imported(node, alias, span) for alias in node.names)
        elif isinstance(node, ast.ClassDef):
            yield from reader.with_methods(node, span, rows)
        else:
            yield reader.statement(node, span)


def _spans(body: Sequence[ast.stmt], rows: Sequence[str], start: int, stop: int) -> Iterator[tuple[ast.stmt, range]]:
    """Comments belong to what follows; but indented ones, and a text that describes a constant, to what precedes."""
    described = [
        isinstance(before, ast.Assign | ast.AnnAssign)
        and isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        for before, node in zip([None, *body], body, strict=False)
    ]
    for index, node in enumerate(body):
        if described[index]:
            continue
        last = body[index + 1] if described[index + 1 : index + 2] == [True] else node
        end = stop if last is body[-1] else last.end_lineno or last.lineno
        for ahead in range(end, stop):
            row = rows[ahead]
            if row.strip() and not (row.lstrip().startswith("#") and row.index("#") > node.col_offset):
                break
            end = ahead + 1 if row.strip() else end
        yield node, range(min(start, node.lineno - 1), end)
        start = end


class _Reader:
    def __init__(self, module: str, tree: ast.Module, siblings: Collection[str]) -> None:
        self._module, self._siblings = module, siblings
        self._modules: Mapping[str, str] = {
            alias.asname or alias.name: alias.name
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.level == 1 and not node.module
            for alias in node.names
        }
        self._stars = [
            node.module
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.level == 1 and node.module and node.names[0].name == "*"
        ]
        assigned = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
        self._variables = {name for node in assigned for name in _bound_names(node)}
        self._functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}

    def imported(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, span: range) -> Piece:
        uses, imports = _from_siblings(node, [alias], self._siblings)
        loose = alias.name == "*" or getattr(node, "module", "") == "__future__"
        binds = frozenset({alias.asname or alias.name.partition(".")[0]})
        return Piece(self._module, node, span, binds, uses, imports=imports, is_loose=loose, alias=alias)

    def with_methods(self, node: ast.ClassDef, span: range, rows: Sequence[str]) -> Iterator[Piece]:
        """The first member always stays, so that the class keeps a body; and a subclass keeps all, as overrides."""
        plain = not node.bases or ast.unparse(node.bases[0]) == "NamedTuple"
        members = list(_spans(node.body, rows, node.lineno, span.stop))[1:] if plain else []
        methods = {one: at for one, at in members if isinstance(one, ast.FunctionDef) and not one.name.startswith("__")}
        shell = ast.parse(ast.unparse(node)).body[0]
        assert isinstance(shell, ast.ClassDef)
        shell.body = [one for one in node.body if one not in methods]
        yield (owner := self.statement(node, span, read=shell))
        for method, at in methods.items():
            yield self.statement(method, at, owner=owner)

    def statement(self, node: ast.stmt, span: range, read: ast.stmt | None = None, owner: Piece | None = None) -> Piece:
        read = read or node
        inner = list(ast.walk(read))
        names = set(_globals(symtable.symtable(ast.unparse(read), "piece", "exec")))
        if not isinstance(read, _SCOPES):
            names -= _loop_variables(read, (ast.For, ast.comprehension))
        uses = {(module, name) for name in names for module in (self._module, *self._stars)}
        attributes = {one.value: one.attr for one in inner if isinstance(one, ast.Attribute)}
        imports: set[str] = set()
        for one in inner:
            if isinstance(one, ast.Name) and one.id in self._modules:
                uses.add((self._modules[one.id], attributes.get(one, EVERYTHING)))
            elif isinstance(one, ast.ImportFrom):
                found, modules = _from_siblings(one, one.names, self._siblings)
                uses, imports = uses | found, imports | modules
        words = {*attributes.values(), *(one.id for one in inner if isinstance(one, ast.Name))}
        binds = _bound_names(read) | (set() if isinstance(read, _SCOPES) else filled_in(read) & self._variables)
        decorators = {root_name(one) for one in getattr(node, "decorator_list", ())}
        registered = bool(decorators & (self._functions | self._variables)) and not owner
        return Piece(
            self._module,
            node,
            span,
            frozenset(binds),
            frozenset(uses),
            frozenset(words),
            frozenset(imports),
            is_loose=not binds or registered,
            owner=owner,
        )


def _from_siblings(
    node: ast.Import | ast.ImportFrom, aliases: Sequence[ast.alias], siblings: Collection[str]
) -> tuple[frozenset[QualifiedName], frozenset[str]]:
    if not isinstance(node, ast.ImportFrom) or node.level != 1:
        return frozenset(), frozenset()
    if node.module:
        uses = frozenset((node.module, alias.name) for alias in aliases if alias.name != "*")
        return uses, frozenset({node.module} & {*siblings})
    return frozenset(), frozenset({alias.name for alias in aliases} & {*siblings})


def _bound_names(node: ast.stmt) -> set[str]:
    if isinstance(node, _SCOPES):
        return {node.name}
    symbols = symtable.symtable(ast.unparse(node), "piece", "exec").get_symbols()
    bound = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    return bound - _loop_variables(node, (ast.comprehension,))  # Python 3.12 counts these as the module's.


def _loop_variables(node: ast.stmt, loops: tuple[type[ast.For | ast.comprehension], ...]) -> set[str]:
    """Two loops that share a variable's name need nothing of each other."""
    targets = [inner.target for inner in ast.walk(node) if isinstance(inner, loops)]
    return {name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)}


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        local = isinstance(table, symtable.Function) and not symbol.is_global()
        if not local and (symbol.is_referenced() or symbol.is_declared_global()):
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _globals(inner)
