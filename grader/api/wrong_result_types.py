"""Tells a check that trips over what the program gave it from a check that has a bug.

While a check runs, we note at which places in its code each result arrives. If it then raises, Python says which
expression did. The student's work is at fault only if a noted result flows into that expression.
"""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import count, islice, takewhile
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any, Literal, NamedTuple

import msgspec

from grader.api.remote import Remote
from grader.compare.collections import kind_of
from grader.compare.tables import Table
from grader.running.failures import Failure

_CAUSED_BY_A_VALUE = (TypeError, AttributeError, LookupError, ValueError, ArithmeticError, StopIteration)
_COLLECTIONS = ("grader.compare.tables", "grader.api.remote", "grader.api.case_choices")
_TAKE_VALUES = (*_COLLECTIONS, "grader.compare.", "grader.api.methods.", "grader.api.program")
"""The modules of ours that a check may hand a result of the wrong type. Any other exception in ours is our fault."""
_LOOPS = (ast.For, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class UnusableResult(Failure):
    """A check could not go on with what the program gave it."""

    def __init__(self, message: str, cause: str, error: Exception) -> None:
        super().__init__(message, cause=cause)
        self.error = error
        """What the check raised. If it does so with the model answer too, that is its own fault after all."""


class _Result(msgspec.Struct, frozen=True):
    order: int
    who: str
    describe: Callable[[], str] | None
    """Gives words such as "pair(1) gave 5". None for what is not one call's result, such as printed text."""
    value: object = None


class _Place(NamedTuple):
    node: ast.AST
    function: ast.AST
    """The outermost one around the node."""


class ResultLog:
    """The log holds the latest result that each place in a check's code has had from the program."""

    def __init__(self) -> None:
        self._arrivals: dict[tuple[bytes, str, int, int], tuple[CodeType, _Result]] = {}
        self._order = count()
        self._callback = _Result(-1, "", None)

    def note(self, who: str = "", describe: Callable[[], str] | None = None, value: object = None) -> list[int]:
        """A result is on its way to the check's code that is now running, and to all that called that.

        Returns its route: the offset of the instruction that each of the callers is at.
        """
        frame: FrameType | None
        result, frame, route = _Result(next(self._order), who, describe, value), sys._getframe(1), []
        while frame and (owner := _owner(frame.f_globals.get("__name__"))) != "engine":
            route.append(offset := frame.f_lasti)
            if owner == "check":
                code = frame.f_code  # Its hash is slow, and so is `id`, which calls every audit hook.
                self._arrivals[code.co_linetable, code.co_filename, code.co_firstlineno, offset] = code, result
            frame = frame.f_back
        return route

    def note_next(self, route: list[int]) -> None:
        """Note the next result of a generator of ours, unless it takes the same `route` as the last, as most do."""
        frame: FrameType | None = sys._getframe(1)
        for offset in route or [-1]:
            if not (frame and (frame := frame.f_back)) or frame.f_lasti != offset:
                route[:] = self.note()[2:]
                return

    def holds(self, value: object) -> bool:
        """Whether this very object is the result of a call."""
        return any(result.value is value for _, result in self._arrivals.values())

    def note_callback(self, describe: Callable[[], str]) -> None:
        """The program is calling a listener of the check's, whose parameters are therefore results."""
        self._callback = _Result(next(self._order), "A call of our listener", describe, value=())

    def explain(self, error: Exception) -> UnusableResult | None:
        """None if the exception is the check's own fault, or ours."""
        stack = _check_frames(error) if _may_be_about_a_result(error) else []
        places = [_place(frame.f_code, offset) for frame, offset in stack]
        if not places or not places[-1] or _is_misuse(places[-1].node, stack[-1][0], error):
            return None
        flow = _Flow({key: found for (*_, at), (code, found) in self._arrivals.items() if (key := _place(code, at))})
        for (frame, _), caller, place in zip(stack, [None, *places], places, strict=False):
            if place:
                is_listener = frame.f_back is not None and _module(frame.f_back) == "grader.api.objects.listeners"
                flow.enter(frame, place, self._callback if is_listener else caller)
        results = flow.results_in(places[-1].node, places[-1].function)
        return _failure(results, places[-1].node, error) if results else None


class _Flow:
    """This follows results through the variables and parameters of a check's code."""

    def __init__(self, arrivals: Mapping[_Place, _Result]) -> None:
        self._arrivals = {place.node: result for place, result in arrivals.items()}
        self._arrivals |= {node.iter: result for node, result in self._arrivals.items() if isinstance(node, ast.For)}
        self._known: dict[tuple[ast.AST, str], list[_Result]] = {}
        self._values: dict[tuple[ast.AST, str], object] = {}

    def enter(self, frame: FrameType, place: _Place, caller: _Place | _Result | None) -> None:
        """Takes in one frame of the stack, after those that called it."""
        self._values |= {(place.function, name): value for name, value in frame.f_locals.items()}
        names = frame.f_code.co_varnames[: frame.f_code.co_argcount + frame.f_code.co_kwonlyargcount]
        if isinstance(caller, _Result):
            self._known |= {(place.function, name): [caller] for name in names if name != "self"}
        elif caller and isinstance(call := caller.node, ast.Call):
            given: dict[str | None, ast.AST] = {keyword.arg: keyword.value for keyword in call.keywords}
            given |= zip(names, call.args, strict=False)
            is_direct = ast.unparse(call.func) == frame.f_code.co_name
            is_direct &= None not in given and not any(isinstance(one, ast.Starred) for one in call.args)
            for name in names:
                sources = [given[name]] if is_direct and name in given else [] if is_direct else _children(call)
                self._known[place.function, name] = [
                    found for one in sources for found in self.results_in(one, caller.function)
                ]

    def results_in(self, node: ast.AST, function: ast.AST, seen: set[str] | None = None) -> list[_Result]:
        seen = set() if seen is None else seen
        if isinstance(node, ast.For):
            node = node.iter
        if node in self._arrivals:
            return [self._arrivals[node]]
        if not isinstance(node, ast.Name):
            return [found for child in _children(node) for found in self.results_in(child, function, seen)]
        if node.id in seen:
            return []
        seen.add(node.id)
        value = self._values.get((function, node.id))
        if hasattr(type(value), "_filled_by_program"):
            return [_Result(-1, "", None)]
        sources = _assigned(node.id, function, is_container=isinstance(value, list | dict | set))
        found = [one for source in sources for one in self.results_in(source, function, seen)]
        return sorted([*found, *self._known.get((function, node.id), [])], key=lambda one: one.order)[-1:]


def _children(node: ast.AST) -> list[ast.AST]:
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt)]


def _assigned(name: str, function: ast.AST, *, is_container: bool) -> Iterator[ast.AST]:
    """The expressions whose values the function puts into this variable."""
    for node in ast.walk(function):
        match node:
            case ast.Assign(targets, value) if any(name in _names_set(target) for target in targets):
                yield value
            case (
                ast.AugAssign(target, _, value)
                | ast.AnnAssign(target, _, value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
            ) if value and name in _names_set(target):
                yield value
            case ast.Expr(ast.Call(ast.Attribute(receiver), arguments)) if is_container and name in _names_set(
                receiver
            ):
                yield from arguments


def _names_set(target: ast.AST) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for item in target.elts for name in _names_set(item)]
    if isinstance(target, ast.Starred | ast.Subscript | ast.Attribute):
        return _names_set(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


@cache
def _owner(module: object) -> Literal["engine", "api", "check"]:
    """Whose code a module holds. This is asked of every frame, at each turn of a dialogue."""
    name = str(module)
    return "engine" if name.startswith("grader.grading.") else "api" if name.startswith("grader.") else "check"


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


def _check_frames(error: Exception) -> list[tuple[FrameType, int]]:
    """The assignment's own frames, outermost first, each with its instruction. Empty if our own code failed."""
    stack: list[tuple[FrameType, int]] = []
    traceback = error.__traceback__
    while traceback:
        if stack or _module(traceback.tb_frame).partition(".")[0] not in ("grader", "contextlib"):
            stack.append((traceback.tb_frame, traceback.tb_lasti))
        traceback = traceback.tb_next
    if not stack:
        return []
    package = _module(stack[0][0]).partition(".")[0]

    def is_own(frame: FrameType) -> bool:
        return _module(frame).partition(".")[0] == package

    below = [_module(frame) for frame, _ in takewhile(lambda one: not is_own(one[0]), reversed(stack))]
    allowed = _TAKE_VALUES if isinstance(error, TypeError | AttributeError) else _COLLECTIONS
    if any(name.startswith("grader.") and not name.startswith(allowed) for name in below):
        return []
    # A `part` catches an exception on its way, and the traceback then lacks the callers.
    callers = [(frame, frame.f_lasti) for frame, _ in walk_stack(stack[0][0].f_back)][::-1]
    return [one for one in [*callers, *stack] if is_own(one[0])]


def _may_be_about_a_result(error: Exception) -> bool:
    if isinstance(error, AttributeError):
        return kind_of(error.obj) != "object" or isinstance(error.obj, Remote | Table)
    return isinstance(error, _CAUSED_BY_A_VALUE)


def _is_misuse(node: ast.AST, frame: FrameType, error: Exception) -> bool:
    """Whether the check raised this itself, or called a function with arguments that do not fit its parameters."""
    traceback = error.__traceback__
    while traceback and traceback.tb_next:
        traceback = traceback.tb_next
    if not (isinstance(node, ast.Call) and traceback and traceback.tb_frame is frame):
        return isinstance(node, ast.Raise)
    variables, callee = {**frame.f_globals, **frame.f_locals}, None
    match node.func:
        case ast.Name(name):
            callee = variables.get(name)
        case ast.Attribute(ast.Name(name), method):
            callee = getattr(type(variables.get(name)), method, None)
    return isinstance(callee, FunctionType | MethodType)


def _place(code: CodeType, offset: int) -> _Place | None:
    """The expression or statement that an instruction belongs to."""
    line, last_line, start, end = next(islice(code.co_positions(), offset // 2, None))
    if line is None or last_line is None or start is None or end is None:
        return None
    linecache.checkcache(code.co_filename)
    return _place_in("".join(linecache.getlines(code.co_filename)), (line, start), (last_line, end))


@lru_cache(maxsize=4096)
def _place_in(source: str, start: tuple[int, int], end: tuple[int, int]) -> _Place | None:
    def holds(node: Any) -> bool:
        is_placed = isinstance(node, ast.expr | ast.stmt)
        return is_placed and (node.lineno, node.col_offset) <= start and end <= (node.end_lineno, node.end_col_offset)

    around = [node for node in _nodes(source) if holds(node)]
    functions = [node for node in around if isinstance(node, ast.FunctionDef | ast.Lambda)]
    return _Place(around[-1], functions[0]) if functions else None


@lru_cache(maxsize=64)
def _nodes(source: str) -> list[ast.AST]:
    """Each comes after those that hold it."""
    return list(ast.walk(ast.parse(source)))


def _failure(results: list[_Result], node: ast.AST, error: Exception) -> UnusableResult:
    calls = {result.describe(): result for result in results[:3] if result.describe}
    if not calls:
        message = "What your program printed or did here is not in the form that this check needs."
        return UnusableResult(message, "", error)
    first, gave = next(iter(calls.values())), " and ".join(calls)
    if len(calls) == 1 and first.value is None:
        return UnusableResult(f"{gave}, but we needed a value from it.", f"{first.who} returns nothing.", error)
    cause = f"{first.who} gives a value that the checks cannot use." if len(calls) == 1 else ""
    return UnusableResult(f"{gave}, but we needed {_needed(first.value, node, error)}.", cause, error)


def _needed(value: object, node: ast.AST, error: Exception) -> str:
    if isinstance(error, KeyError) and isinstance(value, Mapping) and error.args:
        return f"the key {error.args[0]!r:.100} in it"
    if isinstance(error, AttributeError):
        return f"something that has `{error.name}`"
    if isinstance(node, ast.Tuple | ast.List) and not any(isinstance(one, ast.Starred) for one in node.elts):
        return f"{len(node.elts)} values together"
    if (
        isinstance(error, TypeError)
        and isinstance(node, (*_LOOPS, ast.Subscript))
        and kind_of(value) in ("number", "truth")
    ):
        return "a list or another collection"
    tried = ast.unparse(node.iter if isinstance(node, ast.For) else node).partition("\n")[0].removeprefix("assert ")
    return f"{'another kind of value' if isinstance(error, TypeError) else 'another value'} to work out `{tried[:120]}`"
