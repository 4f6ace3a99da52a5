"""Proves that a program can change nothing outside its own modules.

Forking is most of the cost of a run. Such a program needs no fork between runs, because dropping its modules and
collecting the garbage leaves nothing of the last one. The proof is a list of what is allowed: anything else gets the
forks, and so does every second opinion.
"""

import ast
import builtins
from collections.abc import Collection

_RANDOM = "choice choices gauss getrandbits randint random randrange sample seed shuffle uniform Random SystemRandom"
_CALLS = {
    *(f"random.{name}" for name in _RANDOM.split()),
    *(f"secrets.{name}" for name in ("choice", "randbelow", "randbits", "SystemRandom")),
    *(f"math.{name}" for name in ("ceil", "floor", "sqrt", "pow", "fabs", "isclose", "gcd", "trunc")),
    *(f"time.{name}" for name in ("sleep", "time", "time_ns", "monotonic", "perf_counter")),
    *("sys.exit", "sys.stdin.readline", "sys.stdout.write", "sys.stdout.flush", "os.system", "input"),
}
"""May be called, but never held: a function or class written in Python could be given attributes."""
_VALUES = {"math.pi", "math.e", "math.inf", "os.linesep", "os.name", "__name__"}
_BUILTINS = """abs all any bool chr classmethod dict divmod enumerate exit filter float format frozenset int isinstance
iter len list map max min next object ord pow print property quit range repr reversed round set sorted staticmethod str
sum tuple zip NotImplemented"""
_UNCHANGEABLE = {
    *_BUILTINS.split(),
    *(name for name in dir(builtins) if name.endswith(("Error", "Exception", "Interrupt"))),
}
_MODULES = {name.partition(".")[0] for name in _CALLS if "." in name}
_LEADS_OUT = ("__", "gi_", "cr_", "ag_", "tb_", "f_", "mro", "obj")
"""Attributes that reach a class, a frame or a module from an ordinary value."""
_RUNS_LATER = (ast.Yield, ast.YieldFrom, ast.AsyncFunctionDef)
_SPECIAL = "init str repr eq ne lt le gt ge hash len iter contains getitem"
_ORDINARY_METHODS = {f"__{name}__" for name in _SPECIAL.split()}


def is_self_contained(nodes: list[ast.AST], own_modules: Collection[str]) -> bool:
    """`nodes` are those of all its modules, parents first."""
    borrowed = _borrowed_names(nodes, own_modules)
    if borrowed is None:
        return False
    approved: set[ast.AST] = set()
    for node in nodes:  # A parent comes before its children.
        if isinstance(node, ast.Call) and _dotted(node.func, borrowed) in _CALLS:
            approved.update(ast.walk(node.func))
        elif isinstance(node, ast.Attribute | ast.Name) and _dotted(node, borrowed) in _VALUES:
            if not isinstance(node.ctx, ast.Load):
                return False
            approved.update(ast.walk(node))
        elif node not in approved and not _is_harmless(node, borrowed):
            return False
    return True


def _borrowed_names(nodes: list[ast.AST], own_modules: Collection[str]) -> dict[str, str] | None:
    """What each name that any module takes from the standard library stands for. None if an import is not allowed."""
    own = {name.partition(".")[0] for name in own_modules}
    borrowed: dict[str, str] = {}
    passed_on = set()
    for node in nodes:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        for alias in node.names:
            full = f"{node.module or ''}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            if getattr(node, "level", 0) or full.partition(".")[0] in own:
                passed_on.update(full.split("."))
            elif (
                full not in {*_MODULES, *_CALLS, *_VALUES}
                or borrowed.setdefault(alias.asname or alias.name, full) != full
            ):
                return None
    smuggles = any(name in borrowed or name.startswith("__") for name in passed_on)
    return None if smuggles or any(name.startswith("__") for name in borrowed) else borrowed


def _dotted(node: ast.expr, borrowed: dict[str, str]) -> str:
    """`sys.stdout.write`, however it was imported. Empty for anything that starts from a value of the student's."""
    if isinstance(node, ast.Attribute):
        base = _dotted(node.value, borrowed)
        return base and f"{base}.{node.attr}"
    if isinstance(node, ast.Name):
        return borrowed.get(node.id, node.id if node.id in ("input", "__name__") else "")
    return ""


def _is_harmless(node: ast.AST, borrowed: dict[str, str]) -> bool:
    if isinstance(node, ast.Name):
        outside = node.id.startswith("__") or (hasattr(builtins, node.id) and node.id != "_")
        return node.id not in borrowed and (not outside or node.id in _UNCHANGEABLE)
    if isinstance(node, ast.Attribute):
        private = node.attr.startswith("__") and not node.attr.endswith("__")
        return (private or not node.attr.startswith(_LEADS_OUT)) and node.attr not in borrowed
    if isinstance(node, ast.FunctionDef):
        return not node.name.endswith("__") or node.name in _ORDINARY_METHODS
    if isinstance(node, ast.ClassDef):
        return not node.keywords and not node.name.startswith("__")
    if isinstance(node, ast.MatchClass):
        return not node.kwd_attrs and not node.patterns
    return not isinstance(node, _RUNS_LATER)
