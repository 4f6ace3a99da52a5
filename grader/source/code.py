"""`program.code`: all that a check can ask about the student's source."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial, reduce
from typing import NamedTuple

from grader.intake.submission import SourceFile
from grader.result import ClassBox, Finding
from grader.source import diagram, interfaces, repeats, scope
from grader.source.call_graph import CallGraph, Routine
from grader.source.details import Body, Details, Text, Use
from grader.source.member_spelling import named, same_name
from grader.source.outline import Class, Method, Outline
from grader.source.unwritten import has_own_code
from grader.source.whole_program import WholeProgram, classes_in

CONSTRUCTS = (
    *("lambda", "loop", "for", "while", "comprehension", "break", "continue"),
    *("if", "switch", "conditional", "try", "recursion", "global", "goto"),
)


class Baselines(NamedTuple):
    """These say whether code is the student's own work. Each is read only when that is in question."""

    starter: Callable[[], Sequence[Outline]]
    solution: Callable[[], Sequence[Outline]]
    """Empty where the model answer is not at hand."""
    refusal: Callable[[str], Exception]
    """Makes the failure for a message."""


class Code:
    """This answers questions about one program's source, or about a part of it."""

    def __init__(
        self, outlines: Sequence[Outline], supplied: Sequence[Outline] = (), renamed: Mapping[str, str] | None = None
    ) -> None:
        """`renamed` gives the student's own name for each class that was asked for under another, or "" for none."""
        self.outlines = tuple(outlines)
        self.supplied = tuple(supplied)
        self._parts = scope.own_parts(self.outlines, self.supplied)
        self._renamed = {name: theirs for name, theirs in (renamed or {}).items() if theirs}
        self._lacking = {name for name, theirs in (renamed or {}).items() if not theirs}
        self._whole = WholeProgram(self.outlines, self.supplied)
        self._graph = CallGraph(self.outlines)
        self._absent: tuple[str, ...] = ()
        self._narrowings: tuple[tuple[str, ...], ...] = ()
        """The names given to each `only` that led here."""
        self._refusal: Callable[[str], Exception] = _not_found
        self._baselines: Baselines | None = None
        self._require: Callable[[str], None] = lambda question: None

    def only(self, *names: str) -> "Code":
        """The same questions, asked of these classes, methods, functions or files, and the helpers that they use."""
        lacking = [name for name in names if name.partition(".")[0] in self._lacking]
        asked = {self._theirs(name): name for name in names if name not in lacking}
        narrower = copy(self)
        narrower._parts, absent = scope.narrowed(self._parts, list(asked), self._graph)
        narrower._absent = (*self._absent, *lacking, *(asked[name] for name in absent))
        narrower._narrowings = (*self._narrowings, names)
        return narrower

    def has(self, name: str) -> bool:
        """Whether `only` would find anything of this name."""
        return name not in self.only(name)._absent

    def _for_grading(
        self, refusal: Callable[[str], Exception], baselines: Baselines, require: Callable[[str], None]
    ) -> "Code":
        """`refusal` says why a name, or with "" any code at all, was not found.

        `require` raises an error for a question that the language has no answer to.
        """
        same = copy(self)
        same._refusal, same._baselines, same._require = refusal, baselines, require
        return same

    # What is declared

    @property
    def classes(self) -> list[Class]:
        """The student's own, nested ones too."""
        return [cls for part in self._parts for cls in part.classes()]

    def find_class(self, name: str) -> Class | None:
        name = self._theirs(name)
        found = [cls for cls in classes_in(self.outlines) if name in (cls.name, cls.qualified)]
        return min(found, key=lambda cls: cls.nested, default=None)

    def find_function(self, name: str) -> Method | None:
        """A function outside any class, or failing that a static method."""
        functions = [function for outline in self.outlines for function in outline.functions if not function.owner]
        statics = [method for cls in classes_in(self.outlines) for method in cls.methods if method.static]
        return next(iter(named(functions, name) or named(statics, name)), None)

    def finding(self, where: Class | Text, message: str, line: int | None = None) -> Finding:
        """A finding of the check's own, at a class or a text, or at another line of its file."""
        file = next(outline.file for outline in self.outlines if outline.file.path == where.path)
        return file.finding(line or where.line, message)

    def diagram(self) -> tuple[ClassBox, ...]:
        return diagram.boxes(classes_in(self.outlines))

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
                pending += self._whole.callees.get(name, ())
        return any(same_name(name, target) for name in seen)

    def texts(self) -> list[Text]:
        """The string content of each simple statement and field declaration."""
        self._require("texts")
        return [
            text
            for text in self._whole.texts
            if any(part.outline.file.path == text.path and part.holds(text.line) for part in self._parts)
        ]

    def statements(self) -> int:
        """How much real code there is. Stubs, which only give up or return a fixed value, count for nothing."""
        return sum(len(body.statements) for _, body in self._bodies() if not body.stub)

    def may_recurse(self) -> bool:
        """For a task that demands recursion. Unlike `uses`, it counts a call that may or may not lead back."""
        routines = (Routine(part.outline, body) for part in self._parts for body in part.bodies())
        if any(self._graph.recursive_call(routine, surely=False) for routine in routines):
            return True
        return bool(self._answer(()))

    # Design: each returns what it found, so an empty list means no fault

    def uses(self, *constructs: str) -> list[Finding]:
        if unknown := [construct for construct in constructs if construct not in CONSTRUCTS]:
            raise ValueError(f"{unknown[0]!r} is not a construct. Choose from: {', '.join(CONSTRUCTS)}.")
        found = [
            file.finding(use.line, f"This line uses {use.words}.")
            for file, use in self._uses(lambda details: details.constructs)
            if use.what in constructs
        ]
        return self._answer([*found, *(self._recursion() if "recursion" in constructs else ())])

    def calls(self, *names: str) -> list[Finding]:
        """Calls of `sort` or `Collections.sort`. A call of the student's own method of that name is not one."""
        return self._answer(
            file.finding(use.line, f"This line calls {name}.")
            for file, use in self._uses(lambda details: details.calls)
            for name in names
            if _ends_with(use.what, name) and not self._is_own(use)
        )

    def imports(self, *names: str) -> list[Finding]:
        """Imports of these classes or packages, or of anything in them. With no names, every import."""
        return self._answer(
            file.finding(use.line, f"This line imports {use.what}.")
            for file, use in self._uses(lambda details: details.imports)
            if not names or any(_is_import_of(use, name) for name in names)
        )

    def mentions(self, *names: str) -> list[Finding]:
        """Where the code names these classes, other than inside them."""
        names = tuple(map(self._theirs, names))
        inside = [cls for cls in classes_in(self.outlines) if cls.name in names]
        found = (
            file.finding(use.line, f"This line names {use.what}, which ties the code to that one class.")
            for file, use in self._uses(lambda details: details.names)
            if use.what in names and not any(cls.path == file.path and use.line in cls.span for cls in inside)
        )
        return self._answer(found, fields=True)

    def exposed_fields(self) -> list[Finding]:
        """Fields that are not private, constants aside."""
        self._require("exposed_fields")
        found = (
            self.finding(cls, f"The field {field.name} of {cls.name} is not private.", field.line)
            for cls in self.classes
            if cls.visibility != "private" and (cls.kind != "record" or self._has_interface(cls))
            for field in cls.fields
            if field.visibility != "private" and not field.constant and field.name not in self._properties(cls)
        )
        return self._answer(found, fields=True)

    def extra_public_methods(self) -> list[Finding]:
        """Public instance methods that no interface of their class declares. A helper with no interface is free."""
        self._require("extra_public_methods")
        return self._answer(
            self.finding(
                cls, f"{method.name} is public, but no interface of {cls.name} has it. Make it private.", method.line
            )
            for cls in self.classes
            if cls.visibility != "private" and cls.kind != "interface" and self._has_interface(cls)
            for method in interfaces.extra_methods(cls, self._whole.classes)
        )

    def concrete_collections(self) -> list[Finding]:
        """Fields, variables, parameters and results that are declared as, say, `ArrayList` rather than `List`."""
        self._require("concrete_collections")
        own = {cls.name for cls in self._whole.classes}
        found = (
            file.finding(use.line, f"This is declared as {use.what}. Declare it by its interface, {use.words}.")
            for file, use in self._uses(lambda details: details.concrete_collections)
            if use.what not in own
        )
        return self._answer(found, fields=True)

    def changed_signatures(self, *names: str) -> list[Finding]:
        """How the student's copies differ from the named supplied types; by default, from all but the clients."""
        self._require("changed_signatures")
        files = {outline.file.path: outline.file for outline in self.outlines}
        found: list[Finding] = []
        for outline in self.supplied:
            for original in outline.classes:
                wanted = original.name in names if names else not outline.has_main
                if wanted and (mine := self.find_class(original.qualified) or self.find_class(original.name)):
                    found += interfaces.changes(original, mine, files[mine.path])
        if not found:
            self._require_own_code(fields=True)
        return _in_order(found)

    def repeated_blocks(self, lines: int = 8) -> list[Finding]:
        """Blocks of at least this many lines that repeat another, with only names, values and arguments changed."""
        if lines < 2:
            raise ValueError(f"A repeated block has at least 2 lines, not {lines}.")
        return self._answer(repeats.repeats(self._bodies(), lines))

    def uncommented_methods(self, longer_than: int = 15) -> list[Finding]:
        found = (
            file.finding(body.line, f"{body.name} has {body.length} lines of code, and no comment to say what it does.")
            for file, body in self._bodies()
            if body.length > longer_than and not body.commented
        )
        return self._answer(found, comments=True)

    def _answer(self, findings: Iterable[Finding], *, comments: bool = False, fields: bool = False) -> list[Finding]:
        """Finding nothing counts only in code that the student has written, which may be `comments` or `fields`."""
        found = _in_order(findings)
        if not found and (self._absent or all(part.is_empty() for part in self._parts)):
            raise self._refusal(self._absent[0] if self._absent else "")
        if not found:
            self._require_own_code(comments=comments, fields=fields)
        return found

    def _require_own_code(self, *, comments: bool = False, fields: bool = False) -> None:
        """A stub or a piece of the starter is enough only where the model answer has no more than that."""
        if not self._baselines:
            return
        is_written = partial(has_own_code, starter=self._baselines.starter(), comments=comments, fields=fields)
        if is_written(self._parts):
            return
        model = Code(self._baselines.solution(), self.supplied)
        if not model.outlines or is_written(
            reduce(lambda code, names: code.only(*names), self._narrowings, model)._parts
        ):
            names = sorted({body.name for _, body in self._bodies() if body.name})
            where = " and ".join(names) if 0 < len(names) < 3 else "this part of your work"
            raise self._baselines.refusal(
                f"This is judged once you have written {where}. So far there is only a stub, or the starter's code."
            )

    def _uses(self, pick: Callable[[Details], Iterable[Use]]) -> Iterator[tuple[SourceFile, Use]]:
        for part in self._parts:
            yield from ((part.outline.file, use) for use in pick(part.outline.details) if part.holds(use.line, use.at))

    def _bodies(self) -> list[tuple[SourceFile, Body]]:
        held = {id(body): (part.outline.file, body) for part in self._parts for body in part.bodies()}
        return list(held.values())

    def _recursion(self) -> Iterator[Finding]:
        for part in self._parts:
            for body in part.bodies():
                if call := self._graph.recursive_call(Routine(part.outline, body)):
                    message = f"This line uses recursion: the call leads back to {body.name}."
                    yield part.outline.file.finding(call.line, message)

    def _is_own(self, call: Use) -> bool:
        if call.words == "by name":
            return call.what.rpartition(".")[2] in self._whole.own_callees
        return call.words == "own" if call.words else ".".join(call.what.split(".")[-2:]) in self._whole.own_callees

    def _theirs(self, name: str) -> str:
        owner, dot, member = name.partition(".")
        return self._renamed.get(owner, owner) + dot + member

    def _entry_calls(self, owner: Class | None) -> list[str]:
        mains = [outline for outline in self.outlines if outline.has_main]
        beside = [outline for outline in mains if owner and outline.file.path == owner.path]
        return [name for outline in beside or mains for name in outline.main_calls]

    def _methods_of(self, cls: Class | None) -> list[Method]:
        family = [cls, *interfaces.ancestors(cls, self._whole.classes)[0]] if cls else []
        owners = {member.name for member in family}
        outside = [one for outline in self.outlines for one in outline.functions if one.owner in owners]
        return [*(method for member in family for method in member.methods), *outside]

    def _properties(self, cls: Class) -> set[str]:
        return {method.name for method in self._methods_of(cls) if method.is_property}

    def _has_interface(self, cls: Class) -> bool:
        given = {other.name for other in classes_in(self.supplied)}
        above, _ = interfaces.ancestors(cls, self._whole.classes)
        return any(other.name in given if given else other.kind == "interface" for other in above)


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.path, finding.line))


def _not_found(name: str) -> Exception:
    return AssertionError(f"We could not find {name or 'any code of your own'} in your work.")


def _ends_with(dotted: str, name: str) -> bool:
    have, want = dotted.split("."), name.replace("::", ".").split(".")
    return len(have) >= len(want) and all(map(same_name, have[::-1], want[::-1]))


def _is_import_of(use: Use, name: str) -> bool:
    if use.words == "file":
        return use.what == name.strip('<>"')
    return f"{use.what}.".startswith(f"{name}.") or use.what == f"{name.rpartition('.')[0]}.*"
