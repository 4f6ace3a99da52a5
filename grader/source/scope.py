"""The part of a submission that a design question is about."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.source.call_graph import CallGraph, Routine
from grader.source.details import Body
from grader.source.member_spelling import same_name, squashed
from grader.source.outline import Class, Method, Outline


class Part(Struct, frozen=True):
    """One file, less the lines that are left out."""

    outline: Outline
    left_out: tuple[range, ...] = ()
    methods: tuple[Body, ...] | None = None
    """If given, nothing but these."""

    def holds(self, line: int, at: int | None = None) -> bool:
        if self.methods is not None:
            return any(line in body.span if at is None else at in body.extent for body in self.methods)
        return not any(line in lines for lines in self.left_out)

    def classes(self) -> list[Class]:
        return [cls for cls in self.outline.classes if self.methods is None and self.holds(cls.line)]

    def is_empty(self) -> bool:
        return not self.classes() and not any(body.name or body.statements for body in self.bodies())

    def bodies(self) -> list[Body]:
        """A script's top level is among them only where the whole file is in question."""
        is_whole = not self.left_out and self.methods is None
        every = self.outline.details.bodies
        return [body for body in every if (self.holds(body.line, body.extent.start) if body.name else is_whole)]


def own_parts(outlines: Sequence[Outline], supplied: Sequence[Outline]) -> tuple[Part, ...]:
    """Everything but the student's copies of what was supplied."""
    given = {unit.name for outline in supplied for unit in _top_level_definitions(outline)}
    parts = []
    for outline in outlines:
        units = _top_level_definitions(outline)
        copies = [unit for unit in units if unit.name in given and _is_supplied(unit, outline, supplied)]
        if not any(outline.file.text == other.file.text for other in supplied) and (
            len(copies) < len(units) or not units
        ):
            parts.append(Part(outline, tuple(unit.span for unit in copies)))
    return tuple(parts)


def _is_supplied(unit: Class | Method, outline: Outline, supplied: Sequence[Outline]) -> bool:
    """A class is known by its name. Functions share names such as `main`, so their file must match as well."""
    return isinstance(unit, Class) or any(squashed(other.stem) == squashed(outline.stem) for other in supplied)


def narrowed(parts: Sequence[Part], names: Sequence[str], graph: CallGraph) -> tuple[tuple[Part, ...], list[str]]:
    """What is named, and whatever of the student's own that uses; then the names that nothing answers to."""
    wide = [name for name in names if _is_class_or_file(parts, name)]
    routines = {name: _routines(parts, name) for name in names if name not in wide}
    helped = graph.with_helpers(routine for found in routines.values() for routine in found)
    chosen = list(_classes_and_files(parts, wide))
    for part in parts:
        bodies = [one.body for one in helped if one.outline is part.outline]
        if held := tuple(body for body in bodies if part.holds(body.line, body.extent.start)):
            chosen.append(Part(part.outline, methods=held))
    return tuple(chosen), [name for name, found in routines.items() if not found]


def _is_class_or_file(parts: Sequence[Part], name: str) -> bool:
    """`median` in median.py means the function, and `median.py` the file."""
    if any(cls.name == name for part in parts for cls in part.classes()):
        return True
    return any(_is_file(part, name) for part in parts) and not (name[:1].islower() and _routines(parts, name))


def _is_file(part: Part, name: str) -> bool:
    path = part.outline.file.path
    return squashed(name) in (squashed(part.outline.stem), squashed(path.rpartition("/")[2]))


def _routines(parts: Sequence[Part], name: str) -> list[Routine]:
    """With all their overloads. `Lists.sum` is a method of that class, or a function of that module."""
    owner, _, member = name.rpartition(".")
    named = [(part, body) for part in parts for body in part.bodies() if body.name and same_name(body.name, member)]
    functions = [(part, body) for part, body in named if not body.owner and not body.local]
    if not owner:
        found = functions or named
    else:
        found = [(part, body) for part, body in named if body.owner == owner]
        found = found or [(part, body) for part, body in functions if _is_file(part, owner)]
        if not any(_is_file(part, owner) or owner in (cls.name for cls in part.classes()) for part in parts):
            found = found or functions  # A notebook stands for a module of any name.
        found = found or [(part, body) for part, body in named if part.outline.compact and _is_file(part, owner)]
    return [Routine(part.outline, body) for part, body in found]


def _classes_and_files(parts: Sequence[Part], names: Sequence[str]) -> tuple[Part, ...]:
    """With their helpers, clients and GUI code aside."""
    units = [(part, unit) for part in parts for unit in _top_level_definitions(part.outline) if part.holds(unit.line)]
    whole: list[Part] = []
    pending: list[tuple[Part, Class | Method]] = []
    for name in names:
        found = [(part, unit) for part, unit in units if _declares(part, unit, name)]
        if not found:
            files = [part for part in parts if _is_file(part, name)]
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
    return tuple(_parts_holding(parts, whole, chosen))


def _parts_holding(parts: Sequence[Part], whole: Sequence[Part], chosen: set[int]) -> Iterator[Part]:
    for part in parts:
        units = _top_level_definitions(part.outline)
        kept = [unit.span for unit in units if id(unit) in chosen]
        if any(part is file for file in whole):
            yield part
        elif kept:
            others = [*(unit.span for unit in units), part.outline.main_span]
            # Where two classes share a line, the line stays.
            apart = [lines for lines in others if not any(lines.start in span for span in kept)]
            yield Part(part.outline, (*part.left_out, *apart))


def _top_level_definitions(outline: Outline) -> list[Class | Method]:
    return [*(cls for cls in outline.classes if not cls.nested), *outline.functions]


def _declares(part: Part, unit: Class | Method, name: str) -> bool:
    return isinstance(unit, Class) and any(cls.name == name and cls.line in unit.span for cls in part.outline.classes)


def _names_used(part: Part, unit: Class | Method) -> Iterator[str]:
    outline = part.outline
    spans = [*(other.span for other in _top_level_definitions(outline)), outline.main_span]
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
