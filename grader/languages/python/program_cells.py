"""Which of a notebook's cells are its program, and which only try things out. docs/students.md states the rule."""

import ast
import builtins
import re
from collections.abc import Iterable, Sequence

from grader.languages.python.statements import CellStatement

_SAYS_PROGRAM = re.compile(r"demo|\bmain\b", re.IGNORECASE)
_SAYS_SCRATCH = re.compile(r"\b(scratch|experiment|debug)", re.IGNORECASE)
_ALWAYS_THERE = frozenset(vars(builtins)) - {"_", "display", "get_ipython"}
_MOST_CELLS = 300


def program_cells(statements: Sequence[CellStatement], others: Iterable[str]) -> list[int]:
    """`others` names the classes, functions and methods in the files beside the notebook."""
    return _Cells(statements, others).program()


class _Cells:
    def __init__(self, statements: Sequence[CellStatement], others: Iterable[str]) -> None:
        self._routines: dict[str, set[str]] = {name: set() for name in others}
        self._globals: dict[str, frozenset[str]] = {}
        self._actions: dict[int, list[CellStatement]] = {}
        self._bound = {name for one in statements for name in one.binds} | _ALWAYS_THERE
        self._star = any(one.kind == "import" and not one.binds for one in statements)
        for one in statements:
            if one.kind == "definition":
                self._globals |= dict.fromkeys(one.binds, one.uses)
                for node in one.walk():
                    if isinstance(node, ast.FunctionDef | ast.ClassDef):
                        self._routines.setdefault(node.name, set()).update(_called(node))
            elif one.kind == "broken" and one.binds and "__main__" not in one.text:
                self._routines |= {name: set() for name in one.binds - self._routines.keys()}
            elif one.kind != "import" and not _is_idle(one) and len(self._actions) < _MOST_CELLS:
                self._actions.setdefault(one.cell.number, []).append(one)
        self._reaches = {number: self._reached(number) for number in self._actions}
        self._actions = {number: some for number, some in self._actions.items() if not self._is_setting(number)}
        self._inputs = {number: self._sources(number) for number in self._actions}

    def program(self) -> list[int]:
        if marked := [number for number in self._actions if self._is_marked(number)]:
            return self._with_inputs(max(marked, key=lambda number: self._merit(self._with_inputs(number))))
        if candidates := [self._spread(number) for number in self._actions if self._reaches[number]]:
            return max(candidates, key=self._merit)
        # Nothing calls a class or a function, so this is a plain script.
        return [number for number in self._actions if self._is_sound(number)] or list(self._actions)

    def _merit(self, cells: list[int]) -> tuple[int, ...]:
        reach = self._reach(cells)
        nodes = [node for number in cells for one in self._actions[number] for node in one.walk()]
        attributes = sum(isinstance(node, ast.Attribute) for node in nodes)
        calls = sum(isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) for node in nodes)
        # Of two cells that run as much, the one that pokes at fields is the experiment.
        sound, titled = all(map(self._is_sound, cells)), bool(_SAYS_PROGRAM.search(self._title(cells[-1])))
        return bool(reach), sound, titled, len(reach), calls - attributes, cells[-1]

    def _spread(self, number: int) -> list[int]:
        """A program may go on over several cells that share their variables."""
        own = self._with_inputs(number)
        cells = set(own)
        for other in self._actions:
            if self._inputs[other] & cells and self._is_sound(other):
                cells.update(self._with_inputs(other))
        enough = [self._with_inputs(one) for one in sorted(cells)]
        enough = [some for some in enough if self._reach(some) == self._reach(cells)]
        return min(enough, key=len, default=sorted(cells))

    def _with_inputs(self, number: int) -> list[int]:
        cells = {number}
        for other in reversed(self._actions):
            if other in cells:
                cells |= self._inputs[other]
        return sorted(cells)

    def _sources(self, number: int) -> set[int]:
        """The cells above that set the variables which this one reads."""
        wanted: set[str] = set()
        own: set[str] = set()
        for one in self._actions[number]:
            fresh = one.binds - one.changes if not isinstance(one.node, ast.Assign) else frozenset()
            wanted |= {name for used in one.uses for name in (used, *self._globals.get(used, ()))} - own - fresh
            own |= one.binds
        found = set()
        for other in reversed([other for other in self._actions if other < number]):
            if binds := wanted & {name for one in self._actions[other] if one.node for name in one.binds}:
                found.add(other)
                wanted -= binds
        return found

    def _reach(self, cells: Iterable[int]) -> set[str]:
        return {name for number in cells for name in self._reaches[number]}

    def _reached(self, number: int) -> set[str]:
        waiting = [name for one in self._actions[number] for name in (_called(one.node) if one.node else one.uses)]
        found = set()
        while waiting:
            if (name := waiting.pop()) in self._routines and name not in found:
                found.add(name)
                waiting += self._routines[name]
        return found

    def _is_setting(self, number: int) -> bool:
        """It only gives values to names that the definitions use."""
        statements = self._actions[number]
        speaks = self._reaches[number] or any(one.uses & {"print", "input"} for one in statements)
        return not speaks and any(one.binds & used for one in statements for used in self._globals.values())

    def _is_marked(self, number: int) -> bool:
        starts = [one for one in self._actions[number] if one.is_main_block or "main" in one.uses or not one.node]
        marked = any(one.node or "__main__" in one.text for one in starts)
        return marked and bool(self._reaches[number] or not self._routines)

    def _title(self, number: int) -> str:
        first = self._actions[number][0]
        return first.lines[0] if first.lines[0].startswith("#") else first.cell.heading

    def _is_sound(self, number: int) -> bool:
        """It is not sure to fail, and does not call itself an experiment."""
        if _SAYS_SCRATCH.search(self._title(number)):
            return False
        for one in self._actions[number]:
            unknown = one.uses - self._bound and not self._star
            if not one.node or unknown or isinstance(one.node, ast.Raise | ast.Assert):
                return False
            if any(_divides_by_zero(node) for node in one.walk()):
                return False
        return True


def _called(node: ast.AST) -> set[str]:
    if isinstance(node, ast.ClassDef):
        return {name for one in node.body if getattr(one, "name", "") == "__init__" for name in _called(one)}
    functions = [inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call)]
    return {getattr(function, "attr", None) or getattr(function, "id", "") for function in functions}


def _divides_by_zero(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and getattr(node.right, "value", None) == 0


def _is_idle(statement: CellStatement) -> bool:
    """A value that is only there to be displayed, or a main block that is still empty."""
    if not (statement.is_main_block or isinstance(statement.node, ast.Expr)):
        return False
    return not any(isinstance(node, ast.Call) for node in statement.walk())
