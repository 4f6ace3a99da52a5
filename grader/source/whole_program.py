"""Facts about a whole program, worked out once however the questions are narrowed."""

from collections.abc import Sequence
from functools import cached_property

from grader.source.details import Text
from grader.source.outline import Class, Outline


def classes_in(outlines: Sequence[Outline]) -> list[Class]:
    return [cls for outline in outlines for cls in outline.classes]


class WholeProgram:
    def __init__(self, outlines: Sequence[Outline], supplied: Sequence[Outline]) -> None:
        self._outlines, self._supplied = outlines, supplied

    @cached_property
    def classes(self) -> list[Class]:
        """The supplied ones too."""
        return classes_in([*self._outlines, *self._supplied])

    @cached_property
    def own_callees(self) -> set[str]:
        """How a call of the program's own code reads: `sort`, `Sorter.sort` or `sorter.sort`."""
        found = set()
        for outline in (*self._outlines, *self._supplied):
            found |= {f"{outline.stem}.{function.name}" for function in outline.functions}
            for cls in outline.classes:
                names = [method.name for method in cls.methods if not method.constructor]
                found |= {*names, *(f"{cls.name}.{name}" for name in names)}
            found |= {body.name for body in outline.details.bodies if not body.constructor}
        return found

    @cached_property
    def callees(self) -> dict[str, set[str]]:
        """What a call of each name may go on to call. Making an object runs its initialisers and its parents'."""
        callees: dict[str, set[str]] = {}
        for outline in self._outlines:
            for function in outline.functions:
                callees.setdefault(function.name, set()).update(function.calls)
            for cls in outline.classes:
                callees.setdefault(cls.name, set()).update(cls.calls, cls.parents)
                for method in cls.methods:
                    callees.setdefault(cls.name if method.constructor else method.name, set()).update(method.calls)
        return callees

    @cached_property
    def texts(self) -> list[Text]:
        # A constant may be declared after its use or in another file, and be made of others: read until they settle.
        known: dict[str, str] = {}
        for _ in range(4):
            read = [outline.read_texts(known) for outline in self._outlines]
            constants = {name: value for texts in read for name, value in texts.constants.items()}
            if constants == known:
                break
            known = constants
        return [text for texts in read for text in texts.statements]
