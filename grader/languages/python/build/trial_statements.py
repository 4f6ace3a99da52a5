"""Finds the statements of a notebook that may only try its code out."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from grader.languages.python.build.compiler import kind_of_statement, parsed
from grader.languages.python.source.notebook import Cell


def without_trials(cells: Sequence[Cell], level: str) -> tuple[Cell, ...]:
    """The cells with such statements blanked. Only a main block shows which cell starts the program."""
    bodies = {cell: parsed(cell.text, level).body for cell in cells}
    others = [body for body in bodies.values() if "main" not in map(kind_of_statement, body)]
    if len(others) == len(bodies):
        return tuple(cells)
    every = [one for body in bodies.values() for one in body]
    loose = [one for body in others for one in body if kind_of_statement(one) == "other"]
    variables = {name for one in loose for name in _names(one, ast.Store)}
    own = variables | {getattr(one, "name", "") for one in every} | {"print", "input"}
    trials = {one for one in loose if _names(one) & own}
    setters: dict[str, set[ast.stmt]] = {name: set() for name in variables}
    for one in trials:
        for name in _may_set(one) & variables:
            setters[name].add(one)
    kept = [one for one in every if one not in trials]
    for one in kept:  # What a kept statement needs is kept too.
        needed = {setter for name in _free_names(one) for setter in setters.pop(name, ())} & trials
        kept += needed
        trials -= needed
    return tuple(_blanked(cell, body, trials) for cell, body in bodies.items())


def _names(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, context)}


def _free_names(node: ast.stmt) -> set[str]:
    shared = {name for one in ast.walk(node) if isinstance(one, ast.Global) for name in one.names}
    parameters = {one.arg for one in ast.walk(node) if isinstance(one, ast.arg)}
    return (_names(node) - _names(node, ast.Store) - parameters) | shared


def _may_set(node: ast.stmt) -> set[str]:
    """`DECK.append(card)` sets a variable too, but `print(DECK)` does not."""
    return _names(node, ast.Store) if "print" in _names(node) else _names(node)


def _blanked(cell: Cell, body: Sequence[ast.stmt], trials: set[ast.stmt]) -> Cell:
    spans = {one: range(one.lineno - 1, one.end_lineno or one.lineno) for one in body}
    kept = {index for one in body if one not in trials for index in spans[one]}
    gone = {index for one in body if kept.isdisjoint(spans[one]) for index in spans[one]}
    return replace(cell, lines=tuple("" if index in gone else line for index, line in enumerate(cell.lines)))
