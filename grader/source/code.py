"""`program.code`: all that a check can ask about the student's source."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property

from grader.intake.submission import SourceFile
from grader.result import ClassBox, Finding
from grader.source import diagram, interfaces, repeats, scope
from grader.source.details import Body, Details, Text, Use
from grader.source.outline import Class, Method, Outline
from grader.source.spelling import named, same_name

CONSTRUCTS = (
    *("lambda", "loop", "for", "while", "comprehension", "break", "continue"),
    *("if", "switch", "conditional", "try", "recursion", "global"),
)


class Code:
    def __init__(self, outlines: Sequence[Outline], supplied: Sequence[Outline] = ()) -> None:
        self.outlines = tuple(outlines)
        self.supplied = tuple(supplied)
        self._parts = scope.own_parts(self.outlines, self.supplied)

    def only(self, *names: str) -> "Code":
        """The same questions, asked of these classes (or functions, or files) and the helpers that they use."""
        narrower = copy(self)
        narrower._parts = scope.narrowed(self._parts, names)
        return narrower

    # What is declared

    @property
    def classes(self) -> list[Class]:
        """The student's own, nested ones too."""
        return [cls for part in self._parts for cls in part.classes()]

    def find_class(self, name: str) -> Class | None:
        found = [cls for cls in _classes(self.outlines) if name in (cls.name, cls.qualified)]
        return min(found, key=lambda cls: cls.nested, default=None)

    def find_function(self, name: str) -> Method | None:
        """A function outside any class, or failing that a static method."""
        functions = [function for outline in self.outlines for function in outline.functions]
        statics = [method for cls in _classes(self.outlines) for method in cls.methods if method.static]
        return next(iter(named(functions, name) or named(statics, name)), None)

    def finding(self, where: Class | Text, message: str, line: int | None = None) -> Finding:
        """A finding of the check's own, at a class or a text, or at another line of its file."""
        file = next(outline.file for outline in self.outlines if outline.file.path == where.path)
        return file.finding(line or where.line, message)

    def diagram(self) -> tuple[ClassBox, ...]:
        return diagram.boxes(_classes(self.outlines))

    # What it does

    def reaches(self, cls: Class | str | None, method: str | None, target: str) -> bool:
        """Whether a method, or with None the entry point, calls `target` directly or through the student's code."""
        owner = self.find_class(cls) if isinstance(cls, str) else cls
        if method is None:
            pending = self._entry_calls(owner)
        else:
            starts = self._methods_of(owner) if cls else [f for outline in self.outlines for f in outline.functions]
            pending = [name for start in named(starts, method) for name in start.calls]
        seen: set[str] = set()
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                pending += self._callees.get(name, ())
        return any(same_name(name, target) for name in seen)

    def texts(self) -> list[Text]:
        """The string content of each simple statement and field declaration."""
        held = {part.outline.file.path: part for part in self._parts}
        return [text for text in self._texts if text.path in held and held[text.path].holds(text.line)]

    def statements(self) -> int:
        """How much real code there is. Stubs, which only give up or return a fixed value, count for nothing."""
        return sum(len(body.statements) for _, body in self._bodies() if not body.stub)

    # Design: each returns what it found, so an empty list is a clean bill

    def uses(self, *constructs: str) -> list[Finding]:
        if unknown := [construct for construct in constructs if construct not in CONSTRUCTS]:
            raise ValueError(f"{unknown[0]!r} is not a construct. Choose from: {', '.join(CONSTRUCTS)}.")
        found = [
            file.finding(use.line, f"This line uses {use.words}.")
            for file, use in self._uses(lambda details: details.constructs)
            if use.what in constructs
        ]
        return _tidy([*found, *(self._recursion() if "recursion" in constructs else ())])

    def calls(self, *names: str) -> list[Finding]:
        """Calls of `sort` or `Collections.sort`. A call of the student's own method of that name is not one."""
        return _tidy(
            file.finding(use.line, f"This line calls {name}.")
            for file, use in self._uses(lambda details: details.calls)
            for name in names
            if _ends_with(use.what, name) and use.what not in self._own_methods
        )

    def imports(self, *names: str) -> list[Finding]:
        """Imports of these classes or packages, or of anything in them. With no names, every import."""
        return _tidy(
            file.finding(use.line, f"This line imports {use.what}.")
            for file, use in self._uses(lambda details: details.imports)
            if not names or any(f"{use.what}.".startswith(f"{name}.") or use.what == _star(name) for name in names)
        )

    def mentions(self, *names: str) -> list[Finding]:
        """Where the code names these classes, other than inside them."""
        inside = [cls for cls in _classes(self.outlines) if cls.name in names]
        return _tidy(
            file.finding(use.line, f"This line names {use.what}, which ties the code to that one class.")
            for file, use in self._uses(lambda details: details.names)
            if use.what in names and not any(cls.path == file.path and use.line in cls.span for cls in inside)
        )

    def exposed_fields(self) -> list[Finding]:
        """Fields that are not private, constants aside."""
        return _tidy(
            self.finding(cls, f"The field {field.name} of {cls.name} is not private.", field.line)
            for cls in self.classes
            if cls.visibility != "private" and (cls.kind != "record" or self._has_interface(cls))
            for field in cls.fields
            if field.visibility != "private" and not field.constant and field.name not in self._properties(cls)
        )

    def extra_public_methods(self) -> list[Finding]:
        """Public instance methods that no interface of their class declares. A helper with no interface is free."""
        return _tidy(
            self.finding(
                cls, f"{method.name} is public, but no interface of {cls.name} has it. Make it private.", method.line
            )
            for cls in self.classes
            if cls.visibility != "private" and cls.kind != "interface" and self._has_interface(cls)
            for method in interfaces.extra_methods(cls, self._known)
        )

    def concrete_collections(self) -> list[Finding]:
        """Fields, variables, parameters and results that are declared as, say, `ArrayList` rather than `List`."""
        own = {cls.name for cls in self._known}
        return _tidy(
            file.finding(use.line, f"This is declared as {use.what}. Declare it by its interface, {use.words}.")
            for file, use in self._uses(lambda details: details.concrete_collections)
            if use.what not in own
        )

    def changed_signatures(self, *names: str) -> list[Finding]:
        """How the student's copies differ from the named supplied types; by default, from all but the clients."""
        files = {outline.file.path: outline.file for outline in self.outlines}
        found: list[Finding] = []
        for outline in self.supplied:
            for original in outline.classes:
                wanted = original.name in names if names else not outline.has_main
                if wanted and (mine := self.find_class(original.qualified) or self.find_class(original.name)):
                    found += interfaces.changes(original, mine, files[mine.path])
        return _tidy(found)

    def repeated_blocks(self, lines: int = 8) -> list[Finding]:
        """Blocks of at least this many lines that repeat another, with only names, values and arguments changed."""
        if lines < 2:
            raise ValueError(f"A repeated block has at least 2 lines, not {lines}.")
        return _tidy(repeats.repeats(list(self._bodies()), lines))

    def uncommented_methods(self, longer_than: int = 15) -> list[Finding]:
        return _tidy(
            file.finding(body.line, f"{body.name} has {body.length} lines of code, and no comment to say what it does.")
            for file, body in self._bodies()
            if body.length > longer_than and not body.commented
        )

    def _uses(self, pick: Callable[[Details], Iterable[Use]]) -> Iterator[tuple[SourceFile, Use]]:
        for part in self._parts:
            yield from ((part.outline.file, use) for use in pick(part.outline.details) if part.holds(use.line))

    def _bodies(self) -> Iterator[tuple[SourceFile, Body]]:
        for part in self._parts:
            for body in part.outline.details.bodies:
                # A script's top level is in question only where the whole file is.
                if part.holds(body.line) if body.name else not part.left_out:
                    yield part.outline.file, body

    def _recursion(self) -> Iterator[Finding]:
        bodies = list(self._bodies())
        counts = Counter((file.path, body.key) for file, body in bodies)
        # Without types, overloads with as many parameters cannot be told apart, so they get the benefit of the doubt.
        graph = {(file.path, body.key): body.own_calls for file, body in bodies if counts[file.path, body.key] == 1}
        for file, body in bodies:
            pending = [(call.what, call.line) for call in graph.get((file.path, body.key), ())]
            seen: set[str] = set()
            while pending:
                key, line = pending.pop()
                if key == body.key:
                    yield file.finding(line, f"This line uses recursion: the call leads back to {body.name}.")
                    break
                if key not in seen:
                    seen.add(key)
                    pending += [(call.what, line) for call in graph.get((file.path, key), ())]

    def _entry_calls(self, owner: Class | None) -> list[str]:
        mains = [outline for outline in self.outlines if outline.has_main]
        beside = [outline for outline in mains if owner and outline.file.path == owner.path]
        return [name for outline in beside or mains for name in outline.main_calls]

    def _methods_of(self, cls: Class | None) -> list[Method]:
        family = [cls, *interfaces.ancestors(cls, self._known)[0]] if cls else []
        return [method for member in family for method in member.methods]

    def _properties(self, cls: Class) -> set[str]:
        return {method.name for method in self._methods_of(cls) if method.is_property}

    def _has_interface(self, cls: Class) -> bool:
        given = {other.name for other in _classes(self.supplied)}
        above, _ = interfaces.ancestors(cls, self._known)
        return any(other.name in given if given else other.kind == "interface" for other in above)

    @cached_property
    def _known(self) -> list[Class]:
        return _classes([*self.outlines, *self.supplied])

    @cached_property
    def _own_methods(self) -> set[str]:
        functions = {function.name for outline in self.outlines for function in outline.functions}
        return functions | {method.name for cls in self._known for method in cls.methods if not method.constructor}

    @cached_property
    def _callees(self) -> dict[str, set[str]]:
        """What a call of each name may go on to call. Making an object runs its initialisers and its parents'."""
        callees: dict[str, set[str]] = {}
        for outline in self.outlines:
            for function in outline.functions:
                callees.setdefault(function.name, set()).update(function.calls)
            for cls in outline.classes:
                callees.setdefault(cls.name, set()).update(cls.calls, cls.parents)
                for method in cls.methods:
                    callees.setdefault(cls.name if method.constructor else method.name, set()).update(method.calls)
        return callees

    @cached_property
    def _texts(self) -> list[Text]:
        # A constant may be declared after its use or in another file, and be made of others: read until they settle.
        known: dict[str, str] = {}
        for _ in range(4):
            read = [outline.read_texts(known) for outline in self.outlines]
            constants = {name: value for texts in read for name, value in texts.constants.items()}
            if constants == known:
                break
            known = constants
        return [text for texts in read for text in texts.statements]


def _classes(outlines: Sequence[Outline]) -> list[Class]:
    return [cls for outline in outlines for cls in outline.classes]


def _ends_with(dotted: str, name: str) -> bool:
    have, want = dotted.split("."), name.split(".")
    return len(have) >= len(want) and all(map(same_name, have[::-1], want[::-1]))


def _star(name: str) -> str:
    return f"{name.rpartition('.')[0]}.*"


def _tidy(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.path, finding.line))
