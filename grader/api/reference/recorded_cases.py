"""What the reference did in a check's cases, and which cases those are."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Cases, holds_nothing
from grader.api.objects.object_run import ObjectRun
from grader.api.reference.related_arguments import related_cases
from grader.api.remote import Unchanged
from grader.api.run_inputs import Files
from grader.api.some import Drawing, drawn, edges_of, is_drawn, leaves
from grader.compare.codec import Stored, loaded, stored
from grader.compare.collections import native
from grader.compare.function_display import show_function
from grader.compare.recordings import Inputs, Observe
from grader.errors import GraderFault
from grader.running.chance import Chance, derive

CASES_DRAWN = 60
MOST_EDGES = 90
FEWEST_ORDINARY = 25


class Reference:
    """The model answer, as one attempt at a check knows it."""

    def __init__(
        self,
        built: BuiltSubmission,
        cases: Callable[[], Cases],
        start: Callable[[Chance | None, Files | None], ObjectRun],
    ) -> None:
        self.built = built
        self.start = start
        """Starts the program afresh."""
        self._cases = cases
        self._shared_at: tuple[int, ...] | None = None

    @property
    def _check(self) -> str:
        if self._cases().picked or not self._cases().check:
            raise GraderFault("A recorded case is fixed, so it cannot follow `pick`, or be in `once` or `outcomes`.")
        return self._cases().check

    def recall(self, case: Inputs, observe: Observe, *, shared: bool = False) -> Any:
        """`shared` says that a near miss earns a share of all the points at stake, so that no case may follow."""
        cases = self._cases()
        here = cases.position[:2] if cases.outer_loops else ()
        if self._shared_at == here:
            raise GraderFault(
                "A dialogue with `part_marks` needs points of its own. Put it in a `program.part`, "
                "or in `program.each` in a check with `per_case=True`."
            )
        self._shared_at = here if shared else None
        return self.built.recordings.answer(self._check, case, observe)

    def new_part(self) -> None:
        self._shared_at = None

    def summary(self, name: str, value: str, summarise: Callable[[list[Any]], Any]) -> Any:
        """What `summarise` makes of all this check's answers for one function or class."""
        key = summarise, self._check, name, value
        if key not in self.built.remembered:
            self.built.remembered[key] = summarise(self.built.recordings.answers_to(self._check, name, value))
        return self.built.remembered[key]

    def cases(self, subject: Inputs, template: list[Any]) -> Iterable[list[Any]]:
        """The template itself if it is fixed; else the cases that were drawn from it, the smallest first."""
        if not is_drawn(template):
            return [template]
        described = {**subject, "drawn from": stored(template)}
        recorded = self.built.recordings.drawn(
            self._check, described, partial(_draw, template, is_call="call" in subject)
        )
        functions = {show_function(leaf): leaf for leaf in leaves(template) if callable(leaf)}

        def function(text: str) -> object:
            if text not in functions:
                raise GraderFault(f"A function cannot be made by `map`, as {text} is. List them in `some.one_of`.")
            return functions[text]

        others = {"function": function, "unchanged": Unchanged}
        rounds = self._cases().each(recorded, lambda case: _is_empty(subject, native(loaded(case, others))))
        return (native(loaded(case, others)) for case in rounds)


def _is_empty(subject: Inputs, case: list[Any]) -> bool:
    if "main" in subject:
        return not "".join(map(str, [*case[0], *case[1]])).strip(" 0") and not case[2]
    if "call" in subject:
        return holds_nothing((*case[0], *case[1].values()))
    return holds_nothing(case[-1])


def _draw(template: list[Any], numbers: Sequence[float], *, is_call: bool) -> list[Stored]:
    drawing = Drawing(Random(derive("draw", json.dumps(stored(template)))), numbers)
    cases = {json.dumps(stored(case)): None for case in edges_of(template, drawing)[:MOST_EDGES]}
    wanted = max(CASES_DRAWN, len(cases) + FEWEST_ORDINARY)
    for _ in range(20 * wanted):
        if len(cases) < wanted:
            drawing.earlier.clear()
            cases[json.dumps(stored(drawn(template, drawing)))] = None
    cases |= {json.dumps(stored(case)): None for case in related_cases(template, drawing, with_fixed=is_call)}
    return sorted(map(json.loads, cases), key=_size)


def _size(case: Stored) -> tuple[int, float]:
    """How many things it holds, and then how large they are."""
    atoms = list(_atoms(case))
    texts = sum(len(atom) for atom in atoms if isinstance(atom, str))
    return len(atoms), texts + sum(
        min(abs(atom), 1e300) + (atom < 0) / 2 for atom in atoms if isinstance(atom, int | float)
    )


def _atoms(value: Stored) -> Iterator[object]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _atoms(item)
    else:
        yield value
