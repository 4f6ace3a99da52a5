"""Which of the program's own methods each call may run, as far as the source alone can tell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from grader.source.details import Body, Call
from grader.source.outline import Outline


class Routine(NamedTuple):
    """A method or a function, with the file that holds it."""

    outline: Outline
    body: Body

    @property
    def key(self) -> tuple[int, int]:
        return id(self.outline), self.body.extent.start


class CallGraph:
    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._outlines = outlines

    @cached_property
    def routines(self) -> list[Routine]:
        return [Routine(one, body) for one in self._outlines for body in one.details.bodies if body.name]

    @cached_property
    def _by_name(self) -> dict[str, list[Routine]]:
        found: dict[str, list[Routine]] = {}
        for routine in self.routines:
            found.setdefault(routine.body.name, []).append(routine)
        return found

    @cached_property
    def _parents(self) -> dict[str, tuple[str, ...]]:
        return {cls.name: cls.parents for outline in self._outlines for cls in outline.classes}

    def with_helpers(self, starts: Iterable[Routine]) -> list[Routine]:
        found = {routine.key: routine for routine in starts}
        pending = list(found.values())
        while pending:
            caller = pending.pop()
            inner = [one for one in self.routines if one.key[0] == caller.key[0] and one.key[1] in caller.body.extent]
            for routine in (
                *inner,
                *(one for call in caller.body.calls for one in self._possible_targets(caller, call)),
            ):
                if routine.key not in found:
                    found[routine.key] = routine
                    pending.append(routine)
        return list(found.values())

    def recursive_call(self, routine: Routine, *, surely: bool = True) -> Call | None:
        """Its first call that surely leads back to it, or else that could."""
        targets = self._sure_target if surely else self._targets_at_run_time
        seen: set[tuple[int, int]] = set()
        for call in routine.body.calls:
            pending = list(targets(routine, call))
            while pending:
                if (reached := pending.pop()).key == routine.key:
                    return call
                if reached.key not in seen:
                    seen.add(reached.key)
                    pending += [one for onward in reached.body.calls for one in targets(reached, onward)]
        return None

    def _sure_target(self, caller: Routine, call: Call) -> list[Routine]:
        targets = self._possible_targets(caller, call)
        return targets if len(targets) == 1 else []

    def _targets_at_run_time(self, caller: Routine, call: Call) -> list[Routine]:
        """Also the methods that override a target, and those like a list's where the object has no name to go by."""
        found = self._possible_targets(caller, call if call.receiver else replace(call, library_like=False))
        if call.on == call.receiver:  # A function, or a method that is called through its class's name.
            return found
        bases = {call.on} if call.on else {one.body.owner for one in found}
        named = (one for one in self._by_name.get(call.name, ()) if _takes_as_many(one.body, call))
        return found + [one for one in named if bases & set(list(self._class_and_ancestors(one.body.owner))[1:])]

    def _possible_targets(self, caller: Routine, call: Call) -> list[Routine]:
        named = [one for one in self._by_name.get(call.name, ()) if _takes_as_many(one.body, call)]
        found = self._reachable(caller, call, named)
        return [one for one in found if one.body.parameters == call.arguments] or found

    def _reachable(self, caller: Routine, call: Call, named: list[Routine]) -> list[Routine]:
        if call.on is None:
            in_module = [one for one in named if not one.body.owner and one.outline.stem == call.receiver]
            return in_module or ([] if call.library_like else self._on_unknown_object(caller, named))
        if call.on == "":
            functions = [one for one in named if not one.body.owner]
            here = [one for one in functions if one.outline is caller.outline]
            inner = [one for one in here if one.key[1] in caller.body.extent or one.key == caller.key]
            return inner or [one for one in here if not one.body.local] or here or functions
        for owner in self._class_and_ancestors(call.on):
            if found := [one for one in named if one.body.owner == owner]:
                return [one for one in found if one.outline is caller.outline] or found
        # An inner class may call the methods around it, and any class those that it imports.
        return [one for one in named if one.body.owner] if call.unqualified else []

    def _on_unknown_object(self, caller: Routine, named: list[Routine]) -> list[Routine]:
        """A tree's `size` calls its node's, which calls its own. So a class that wraps the caller's is ruled out."""
        methods = [one for one in named if one.body.owner and not self._wraps(one, caller)]
        return [one for one in methods if self._wraps(caller, one)] or methods

    def _wraps(self, outer: Routine, inner: Routine) -> bool:
        spans = [cls.span for cls in outer.outline.classes if cls.name == outer.body.owner] or [outer.body.span]
        return outer.body.owner != inner.body.owner and any(
            use.what == inner.body.owner and use.line in span for use in outer.outline.details.names for span in spans
        )

    def _class_and_ancestors(self, name: str) -> Iterator[str]:
        names = [name]
        for one in names:
            yield one
            names += [parent for parent in self._parents.get(one, ()) if parent not in names]


def _takes_as_many(body: Body, call: Call) -> bool:
    return body.parameters is None or call.arguments is None or len(body.parameters) == len(call.arguments)
