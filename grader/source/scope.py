"""The part of a submission that a design question is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.source.outline import Class, Method, Outline
from grader.source.spelling import same_name


@dataclass(frozen=True)
class Part:
    """One file, less the lines that are left out."""

    outline: Outline
    left_out: tuple[range, ...] = ()

    def holds(self, line: int) -> bool:
        return not any(line in lines for lines in self.left_out)

    def classes(self) -> list[Class]:
        return [cls for cls in self.outline.classes if self.holds(cls.line)]


def own_parts(outlines: Sequence[Outline], supplied: Sequence[Outline]) -> tuple[Part, ...]:
    """Everything but the student's copies of what was supplied."""
    given = {unit.name for outline in supplied for unit in _units(outline)}
    parts = []
    for outline in outlines:
        units = _units(outline)
        copies = [unit for unit in units if unit.name in given and _is_supplied(unit, outline, supplied)]
        if not any(outline.file.text == other.file.text for other in supplied) and (
            len(copies) < len(units) or not units
        ):
            parts.append(Part(outline, tuple(unit.span for unit in copies)))
    return tuple(parts)


def _is_supplied(unit: Class | Method, outline: Outline, supplied: Sequence[Outline]) -> bool:
    """A class is known by its name. Functions share names such as `main`, so their file must match as well."""
    return isinstance(unit, Class) or any(_stem(other) == _stem(outline) for other in supplied)


def narrowed(parts: Sequence[Part], names: Sequence[str]) -> tuple[Part, ...]:
    """The named classes, functions or files, and whatever of the student's own they use, clients and GUI code aside."""
    units = [(part, unit) for part in parts for unit in _units(part.outline) if part.holds(unit.line)]
    whole: list[Part] = []
    pending: list[tuple[Part, Class | Method]] = []
    for name in names:
        found = [(part, unit) for part, unit in units if _declares(part, unit, name)]
        if not found:
            files = [part for part in parts if _stem(part.outline) == _folded(name)]
            whole += files
            found = [(part, unit) for part, unit in units if any(part is file for file in files)]
        pending += found
    chosen = {id(unit) for _, unit in pending}
    used = {use.what for part in whole for use in part.outline.details.names}
    while True:
        for part, unit in pending:
            used.update(_names_used(part, unit))
        pending = [
            (part, unit)
            for part, unit in units
            if id(unit) not in chosen and unit.name in used and _is_helper(part.outline, unit, used)
        ]
        if not pending:
            break
        chosen.update(id(unit) for _, unit in pending)
    return tuple(_keeping(parts, whole, chosen))


def _keeping(parts: Sequence[Part], whole: Sequence[Part], chosen: set[int]) -> Iterator[Part]:
    for part in parts:
        units = _units(part.outline)
        kept = [unit.span for unit in units if id(unit) in chosen]
        if any(part is file for file in whole):
            yield part
        elif kept:
            others = [*(unit.span for unit in units), part.outline.main_span]
            # Where two classes share a line, the line stays.
            apart = [lines for lines in others if not any(lines.start in span for span in kept)]
            yield Part(part.outline, (*part.left_out, *apart))


def _units(outline: Outline) -> list[Class | Method]:
    return [*(cls for cls in outline.classes if not cls.nested), *outline.functions]


def _declares(part: Part, unit: Class | Method, name: str) -> bool:
    if isinstance(unit, Method):
        return same_name(unit.name, name)
    return any(cls.name == name and cls.line in unit.span for cls in part.outline.classes)


def _names_used(part: Part, unit: Class | Method) -> Iterator[str]:
    outline = part.outline
    spans = [*(other.span for other in _units(outline)), outline.main_span]
    imports = {use.line for use in outline.details.imports}
    for use in outline.details.names:
        # What a module sets up at its top level serves every class in it; an import alone uses nothing.
        if use.line in unit.span or not (use.line in imports or any(use.line in span for span in spans)):
            yield use.what


def _is_helper(outline: Outline, unit: Class | Method, used: set[str]) -> bool:
    if outline.graphical:
        return False
    if isinstance(unit, Method) or outline.main_span.start not in unit.span:
        return True
    # A class with a `main` is a client, unless the code in question calls its other methods.
    return any(method.name in used for method in unit.methods if method.span != outline.main_span)


def _folded(name: str) -> str:
    return name.partition(".")[0].replace("_", "").lower()


def _stem(outline: Outline) -> str:
    return _folded(outline.file.path.rpartition("/")[2])
