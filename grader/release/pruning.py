"""Cuts an assignment's modules down to the code that its visible checks reach."""

import ast
import io
import tokenize
from collections.abc import Collection, Iterable, Mapping

from grader.release.module_pieces import EVERYTHING, Piece, QualifiedName, pieces_of

ROOT = "checks"


class Entangled(Exception):
    """A visible check cannot do without a hidden one."""

    def __init__(self, piece: Piece, name: str) -> None:
        super().__init__(f"{piece.module}.py, line {piece.node.lineno}: this uses the hidden check {name}")


def prune(sources: Mapping[str, str], visible: Collection[str], hidden: Collection[str]) -> dict[str, str]:
    """The text of each module that a visible check reaches. `visible` and `hidden` name the check functions."""
    graph = _Graph(sources)
    own = [piece for piece in graph.pieces if piece.module == ROOT and not piece.owner]
    secret = {piece for piece in own if piece.binds & {*hidden}}
    roots = {piece for piece in own if piece.binds & {*visible}} - secret
    for_hidden = graph.reach(secret, spare=())
    spare = graph.spare_methods(for_hidden)
    kept = graph.reach(roots, spare)
    # What binds nothing, such as a call or a docstring, stays unless it leads to something of a hidden check's.
    while loose := [
        piece
        for piece in graph.pieces
        if piece.is_loose and piece not in kept and piece.module in graph.modules(kept) and piece not in secret
        if all(one.is_import for one in (graph.reach({piece}, spare) - kept) & for_hidden)
    ]:
        kept = graph.reach({*kept, *loose}, spare)
    for piece in (piece for piece in graph.pieces if piece in kept - secret):
        for other in secret.intersection(graph.needs(piece)):
            raise Entangled(piece, min(other.binds))
    if not hidden:
        return {module: sources[module] for module in graph.modules(graph.pieces)}
    return {module: _without_prose(graph.text(module, kept)) for module in graph.modules(kept)}


class _Graph:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self.pieces = [piece for module, text in sources.items() for piece in pieces_of(module, text, sources)]
        self._providers: dict[QualifiedName, list[Piece]] = {}
        for piece in (piece for piece in self.pieces if not piece.owner):
            for name in (*piece.binds, EVERYTHING):
                self._providers.setdefault((piece.module, name), []).append(piece)

    def needs(self, piece: Piece) -> list[Piece]:
        return [other for name in piece.uses for other in self._providers.get(name, ())]

    def reach(self, roots: Iterable[Piece], spare: Collection[Piece]) -> set[Piece]:
        """A `spare` method comes with its class only if something names it."""
        found: set[Piece] = set()
        waiting = list(roots)
        while waiting:
            while waiting:
                if (piece := waiting.pop()) not in found:
                    found.add(piece)
                    waiting += self.needs(piece)
            named = {word for piece in found for word in piece.words}
            methods = (one for one in self.pieces if one.owner in found and one not in found)
            waiting = [one for one in methods if one not in spare or one.binds & named]
        return found

    def spare_methods(self, for_hidden: Collection[Piece]) -> set[Piece]:
        """A listener's methods are called by the student's code, so where there are listeners all methods stay."""
        if any(piece.words & {"implement", "getattr"} for piece in self.pieces):
            return set()
        named = {word for piece in for_hidden for word in piece.words}
        return {piece for piece in self.pieces if piece.owner and piece.binds & named}

    def modules(self, pieces: Iterable[Piece]) -> list[str]:
        """Those that checks.py imports, through these pieces."""
        found, pieces = [ROOT], list(pieces)
        for module in found:
            imported = {name for piece in pieces if piece.module == module for name in piece.imports}
            found += sorted(imported - {*found})
        return found

    def text(self, module: str, kept: Collection[Piece]) -> str:
        lines = self._sources[module].split("\n")
        rows: list[str | None] = list(lines)
        statements: dict[ast.stmt, list[Piece]] = {}
        for piece in (piece for piece in self.pieces if piece.module == module):
            statements.setdefault(piece.node, []).append(piece)
        for node, pieces in statements.items():
            staying = [piece for piece in pieces if piece in kept]
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                staying = []
            span = pieces[0].span
            if not staying:
                rows[span.start : span.stop] = [None] * len(span)
            elif len(staying) < len(pieces):
                assert isinstance(node, ast.Import | ast.ImportFrom)
                node.names = [piece.alias for piece in staying if piece.alias]
                rows[node.lineno - 1 : span.stop] = [ast.unparse(node), *[None] * (span.stop - node.lineno)]
        return "\n".join(row for row in rows if row is not None).strip("\n") + "\n"


def _without_prose(text: str) -> str:
    """The text without its comments and docstrings, since any of them may speak of a hidden check."""
    rows: list[str | None] = list(text.split("\n"))
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            rows[token.start[0] - 1] = token.line[: token.start[1]].rstrip() or None
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            first = node.body[0]
            if first.lineno > node.lineno:
                end = first.end_lineno or first.lineno
                filler = None if node.body[1:] else " " * first.col_offset + "pass"
                rows[first.lineno - 1 : end] = [filler, *[None] * (end - first.lineno)]
    return "\n".join(row for row in rows if row is not None)
