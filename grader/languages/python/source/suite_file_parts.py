"""Divides a Python file of tests into definitions, and writes it again without some of them."""

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from grader.intake.submission import SourceFile
from grader.languages.suite_file_parts import Definition, Edit, edited, removal
from grader.source.python_variables import filled_in

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
_DOCUMENTED = ast.Module | ast.ClassDef | _FUNCTIONS
_IMPLICIT = re.compile(r"__\w+__|(?i:(async)?(set_?up|tear_?down)\w*)|pytest\w+|load_tests")


def path_of_test(name: str) -> tuple[str, ...]:
    """`test_cart.py::TestCart::test_total[3]` has the path ("TestCart", "test_total")."""
    return tuple(name.partition("[")[0].replace("::", "/", 1).replace("::", ".").rpartition("/")[2].split("."))


def definitions(file: SourceFile) -> list[Definition] | None:
    if not file.path.endswith((".py", ".doctests")):
        return None
    try:
        return _Reader(file.text).found
    except (SyntaxError, ValueError):
        return None


def without(file: SourceFile, removed: Collection[Definition]) -> str:
    reader = _Reader(file.text)
    starts = {one.start for one in removed}
    return edited(reader.source, [*reader.removals(reader.tree, starts), *reader.comments()]).lstrip("\n")


def without_examples(file: SourceFile, tests: Collection[str]) -> str:
    if not file.path.endswith(".py") or definitions(file) is None:
        return file.text
    reader = _Reader(file.text)
    return edited(reader.source, reader.examples(reader.tree, (), {path_of_test(name) for name in tests}))


class _Reader:
    def __init__(self, text: str) -> None:
        self.source, self.tree = text.encode(), ast.parse(text)
        self._rows = [0, 0, *accumulate(map(len, self.source.splitlines(keepends=True)))]
        self.found = list(self._definitions(self.tree.body, None))

    def _span(self, node: ast.stmt | ast.alias) -> tuple[int, int]:
        start = self._rows[node.lineno] + node.col_offset
        for decorator in getattr(node, "decorator_list", [])[:1]:
            start = self.source.rindex(b"@", 0, self._rows[decorator.lineno] + decorator.col_offset)
        return start, self._rows[node.end_lineno or node.lineno] + (node.end_col_offset or 0)

    def _definitions(self, body: Sequence[ast.stmt], parent: Definition | None) -> Iterator[Definition]:
        outer = parent.path if parent else ()
        variables = {name for node in body if isinstance(node, ast.Assign | ast.AnnAssign) for name in _assigned(node)}
        for node in body:
            span = self._span(node)
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    binds = frozenset({alias.asname or alias.name.partition(".")[0]})
                    uses = frozenset(alias.name.split(".")[-1:] if isinstance(node, ast.ImportFrom) else ())
                    yield Definition("import", *self._span(alias), parent, (), binds, uses)
            elif isinstance(node, ast.ClassDef):
                header = _names([*node.decorator_list, *node.bases, *node.keywords])
                yield (own := Definition("class", *span, parent, (*outer, node.name), frozenset({node.name}), header))
                yield from self._definitions(node.body, own)
            elif isinstance(node, _FUNCTIONS):
                yield _function(node, span, parent)
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                yield Definition("docstring", *span, parent, (outer or ("module",)) if node is body[0] else ())
            else:
                binds = frozenset(_assigned(node) | (filled_in(node) & variables))
                uses = _names([node]) - _loop_variables(node)
                yield Definition("statement", *span, parent, (), binds, uses, any(map(_IMPLICIT.fullmatch, binds)))

    def removals(self, holder: ast.Module | ast.ClassDef, starts: Collection[int]) -> Iterator[Edit]:
        """The edits that take out the definitions which begin at these offsets."""
        gone: list[ast.stmt] = []
        for node in holder.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [alias for alias in node.names if self._span(alias)[0] not in starts]
                if not names:
                    gone.append(node)
                elif names != node.names:
                    node.names = names
                    yield *self._span(node), ast.unparse(node)
            elif self._span(node)[0] in starts:
                gone.append(node)
            elif isinstance(node, ast.ClassDef):
                yield from self.removals(node, starts)
        for node in gone:
            start, end = self._span(node)
            before, after = self.source[:start].rpartition(b"\n")[2], self.source[end:].partition(b"\n")[0]
            empties_class = isinstance(holder, ast.ClassDef) and gone == holder.body and node is gone[0]
            shares_line = before.strip() or after.lstrip().startswith(b";")
            yield (start, end, "pass") if empties_class or shares_line else removal(self.source, start, end)

    def examples(self, node: _DOCUMENTED, path: tuple[str, ...], tests: Collection[tuple[str, ...]]) -> Iterator[Edit]:
        """The edits that cut these doctests' docstrings short before their first example."""
        if (path or ("module",)) in tests and ">>>" in (docstring := ast.get_docstring(node, clean=False) or ""):
            prose = ast.Expr(ast.Constant(docstring.partition(">>>")[0].strip()))
            yield *self._span(node.body[0]), ast.unparse(ast.Module([prose], []))
        for inner in node.body:
            if isinstance(inner, _FUNCTIONS | ast.ClassDef):
                yield from self.examples(inner, (*path, inner.name), tests)

    def comments(self) -> Iterator[Edit]:
        """The edits that take out each comment outside a function, since it may be about any test."""
        functions = [one for one in self.found if one.kind == "function"]
        for token in tokenize.generate_tokens(io.StringIO(self.source.decode()).readline):
            if token.type == tokenize.COMMENT:
                start = self._rows[token.start[0]] + len(token.line[: token.start[1]].encode())
                if not any(one.start < start < one.end for one in functions):
                    yield removal(self.source, start, start + len(token.string.encode()))


def _function(node: _FUNCTIONS, span: tuple[int, int], parent: Definition | None) -> Definition:
    options = {one.arg: one.value for mark in node.decorator_list for one in getattr(mark, "keywords", ())}
    fixture_name = getattr(options.get("name"), "value", node.name)
    shared = {name for one in ast.walk(node) if isinstance(one, ast.Global) for name in one.names}
    uses = _names([node]) - (_stored(node) - shared - _names([node.args, *node.decorator_list]) - _attributes(node))
    path = (*(parent.path if parent else ()), node.name)
    implicit = "autouse" in options or bool(_IMPLICIT.fullmatch(node.name))
    decorators = [getattr(mark, "func", mark) for mark in node.decorator_list]
    registered = any(isinstance(mark, ast.Name) and not hasattr(builtins, mark.id) for mark in decorators)
    binds = frozenset({node.name, str(fixture_name)})
    return Definition("function", *span, parent, path, binds, uses, implicit, registered)


def _names(nodes: Sequence[ast.AST]) -> frozenset[str]:
    """The names that are used as a variable, an attribute, a fixture or the argument of a call."""
    found: set[str] = set()
    for one in (inner for node in nodes for inner in ast.walk(node)):
        if isinstance(one, ast.Name):
            found.add(one.id)
        elif isinstance(one, ast.Attribute):
            found.add(one.attr)
        elif isinstance(one, ast.arg):
            found.add(one.arg)
        elif isinstance(one, ast.alias):
            found.add(one.name)
        elif isinstance(one, ast.Call) and re.search("fixture|getattr", ast.unparse(one.func)):
            found |= {str(argument.value) for argument in one.args if isinstance(argument, ast.Constant)}
    return frozenset(found)


def _attributes(node: ast.AST) -> set[str]:
    return {one.attr for one in ast.walk(node) if isinstance(one, ast.Attribute)}


def _stored(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and not isinstance(one.ctx, ast.Load)}


def _loop_variables(node: ast.stmt) -> set[str]:
    loops = [one for one in ast.walk(node) if isinstance(one, ast.For | ast.comprehension)]
    opened = [one.optional_vars for one in ast.walk(node) if isinstance(one, ast.withitem) and one.optional_vars]
    return {name for target in (*(loop.target for loop in loops), *opened) for name in _stored(target)}


def _assigned(node: ast.stmt) -> set[str]:
    inner = list(ast.walk(node))
    declared = {one.name for one in inner if isinstance(one, _FUNCTIONS | ast.ClassDef)}
    imported = {one.asname or one.name for one in inner if isinstance(one, ast.alias)}
    return (_stored(node) - _loop_variables(node)) | declared | imported
