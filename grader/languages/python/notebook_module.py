"""Puts a notebook's work together as one module: its definitions, then its program, and none of its experiments."""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.intake.submission import SourceFile
from grader.languages.python.notebook import Cell
from grader.languages.python.program_cells import program_cells
from grader.languages.python.statements import CellStatement, statements_of, without_imports

_MAIN = 'if __name__ == "__main__":'
_BUILT_IN = frozenset(vars(builtins))


@dataclass(frozen=True)
class Wanted:
    """What the assignment and the rest of the submission say about a notebook."""

    names: Collection[str]
    program: bool
    modules: Collection[str]
    """The top-level modules that can be imported."""
    routines: Collection[str]
    """The classes, functions and methods that other files declare."""


@dataclass(frozen=True)
class Module:
    file: SourceFile
    program: tuple[int, ...]
    left_out: tuple[Cell, ...]
    """The cells that do something, or would if Python could read them, and are no part of the module."""
    broken_program: Cell | None


def module_of(path: str, cells: Sequence[Cell], wanted: Wanted) -> Module:
    every = _current([one for cell in cells for one in statements_of(cell)], wanted)
    numbers = program_cells(every, wanted.routines) if wanted.program else []
    program = [one for one in every if one.cell.number in numbers and one.kind in ("action", "broken")]
    declared = {name for one in every if one.kind in ("definition", "broken") for name in one.binds}
    roots = declared & set(wanted.names)
    optional = [one for one in every if _is_harmless(one, every, wanted)]
    shared = _needed(every, roots | {name for one in optional for name in one.uses | one.binds}, program) | {*optional}
    valid = [one for one in program if one.node]
    kept = shared | _needed(every, {name for one in valid for name in one.uses} - _set_by(valid), program) | {*valid}
    used = {name for one in kept for name in one.uses}
    lines: list[tuple[str, str]] = []
    guarded = False
    for one in _in_order([one for one in every if one in kept], numbers):
        guard = one in program and one not in shared and not one.is_main_block
        if guard and not guarded:
            lines.append((_MAIN, one.cell.place(one.start)))
        guarded = guard
        for part in without_imports(one, (), used):
            lines += _placed(part, indented=guard)
    file = SourceFile(path, "".join(f"{line}\n" for line, _ in lines), tuple(place for _, place in lines))
    left_out = {one.cell.number: one.cell for one in every if one not in kept and one.kind in ("action", "broken")}
    broken = next((one.cell for one in program if one not in kept), None)
    return Module(file, tuple(numbers), tuple(left_out.values()), broken)


def _current(statements: Sequence[CellStatement], wanted: Wanted) -> list[CellStatement]:
    """Without definitions that a later one replaces, and without imports of what the notebook holds itself."""
    definitions = [one for one in statements if one.kind in ("definition", "broken")]
    declared = {
        name for one in definitions if one.node or one.binds & {*wanted.names} for name in one.binds - one.uses_at_once
    }
    used = {name for one in statements for name in one.uses}
    replaced: set[str] = set()
    found: list[CellStatement] = []
    for one in reversed(statements):
        if one.kind == "definition":
            if one.binds <= replaced:
                continue
            replaced = (replaced | one.binds) - (one.binds & one.uses_at_once)
        source = (getattr(one.node, "module", None) or "").partition(".")[0]
        if one.kind != "import" or one.binds or source in wanted.modules:
            found += reversed(without_imports(one, declared, used))
    return found[::-1]


def _set_by(statements: Iterable[CellStatement]) -> set[str]:
    return {name for one in statements for name in one.binds}


def _needed(
    every: Sequence[CellStatement], names: Iterable[str], program: Sequence[CellStatement]
) -> set[CellStatement]:
    """The statements that give these names their values, and so on."""
    defined = _set_by(one for one in every if one.kind in ("definition", "import"))
    readable = _set_by(one for one in every if one.node)
    own = _set_by(program)
    providers: dict[str, list[CellStatement]] = {}
    for one in every:
        if one.kind == "action":
            quiet = not one.uses & {"print", "input"}
            sets = (one.binds - defined) | ((one.changes | (one.calls_on - defined)) if quiet else set())
            sets |= {"logging"} if "logging.basicConfig" in one.text else set()
            # A variable of the program's is the program's alone to set.
            provided = sets if one in program else sets - own
        else:
            provided = one.binds if one.node else one.binds - readable
        for name in provided:
            providers.setdefault(name, []).append(one)
    found: set[CellStatement] = set()
    waiting = list(names)
    while waiting:
        for one in providers.pop(waiting.pop(), []):
            if not one.is_main_block:
                found.add(one)
                waiting += one.uses if one.node else ()
    return found


def _is_harmless(statement: CellStatement, every: Sequence[CellStatement], wanted: Wanted) -> bool:
    """Nothing that we know of needs it, but a check may call it or read it, and it cannot stop the import."""
    node = statement.node
    if statement.kind == "import":
        return not statement.binds or getattr(node, "module", "") == "__future__"
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return _is_inert(node) and not statement.changes and all(name.isupper() for name in statement.binds)
    if statement.kind == "broken":
        # Where the assignment asks for functions, any of them may be the work.
        classes = any(re.search(r"^class ", one.text, re.MULTILINE) for one in every)
        return not classes and not wanted.program and bool(statement.binds - _set_by(one for one in every if one.node))
    if statement.kind != "definition":
        return False
    # Without a class that is asked for, this may be that class misspelt, or a function that is asked for.
    may_be_the_work = not any(one.binds & {*wanted.names} for one in every)
    needs = _needed(every, statement.binds, ())
    if any(one.uses_at_once - _set_by(needs) - _BUILT_IN for one in needs):
        return False
    computes = not all(one.kind == "import" or _is_inert(one.node) for one in needs)
    return (may_be_the_work or not computes) and all(one.node and _importable(one, wanted) for one in needs)


def _is_inert(node: ast.AST | None) -> bool:
    """Running it works nothing out, so it cannot fail."""
    if isinstance(node, ast.FunctionDef):
        return all(map(_is_inert, [*node.decorator_list, *node.args.defaults]))
    if node is None or isinstance(node, ast.Call | ast.BinOp | ast.Raise | ast.Assert | ast.While | ast.Subscript):
        return False
    decorated = isinstance(node, ast.ClassDef) and node.decorator_list
    return not decorated and all(map(_is_inert, ast.iter_child_nodes(node)))


def _importable(statement: CellStatement, wanted: Wanted) -> bool:
    node = statement.node
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    return all(name.partition(".")[0] in wanted.modules for name in names)


def _in_order(statements: Sequence[CellStatement], program: Collection[int]) -> Iterator[CellStatement]:
    """Cells are often run out of order, so imports come first, a base before its subclass, and the program last."""
    done: set[CellStatement] = set()
    latest = {name: one for one in statements if one.kind == "definition" for name in one.binds}
    constants = {name: one for one in reversed(statements) if one.cell.number not in program for name in one.binds}

    def with_needs(one: CellStatement) -> Iterator[CellStatement]:
        if one not in done:
            done.add(one)
            for name in sorted(one.uses_at_once - one.binds):
                if needed := latest.get(name) or constants.get(name):
                    yield from with_needs(needed)
            yield one

    def stage(one: CellStatement) -> int:
        if one.kind == "import":
            return 0 if getattr(one.node, "module", "") == "__future__" else 1
        return 4 if one.kind == "broken" else 3 if one.kind == "action" and one.cell.number in program else 2

    for statement in sorted(statements, key=stage):
        yield from with_needs(statement)


def _placed(statement: CellStatement, *, indented: bool) -> Iterator[tuple[str, str]]:
    texts = [node for node in statement.walk() if isinstance(node, ast.Constant | ast.JoinedStr)] if indented else []
    inside_a_text = {line for node in texts for line in range(node.lineno, node.end_lineno or 0)}
    for index, line in enumerate(statement.lines, statement.start):
        margin = ("\t" if "\n\t" in statement.cell.text else "    ") if indented and index not in inside_a_text else ""
        yield margin + line if line else line, statement.cell.place(index)
