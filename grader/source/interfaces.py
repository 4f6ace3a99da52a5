"""A student's classes, compared with the interfaces that the assignment supplies."""

from collections.abc import Iterator, Sequence

from grader.intake.submission import SourceFile
from grader.result import Finding
from grader.source.outline import Class, Field, Method


def ancestors(cls: Class, known: Sequence[Class]) -> tuple[list[Class], set[str]]:
    """The known classes above this one, and the names of those that come from a library."""
    names: set[str] = set()
    pending = list(cls.parents)
    while pending:
        if (name := pending.pop()) not in names:
            names.add(name)
            pending += [parent for other in known if other.name == name for parent in other.parents]
    above = [other for other in known if other.name in names and other is not cls]
    return above, names - {other.name for other in above}


def extra_methods(cls: Class, known: Sequence[Class]) -> Iterator[Method]:
    """Its public instance methods that nothing above it asks for."""
    above, from_libraries = ancestors(cls, known)
    inherited = [method for other in above for method in other.methods]
    for method in cls.methods:
        exempt = method.static or method.constructor or method.standard or method.is_property
        if method.visibility != "public" or exempt or (method.overrides and from_libraries):
            continue
        counts = {len(other.parameters) for other in inherited if other.name == method.name}
        overloaded = sum(other.name == method.name for other in cls.methods) > 1
        if not counts or (overloaded and len(method.parameters) not in counts):
            yield method


def changes(original: Class, copy: Class, file: SourceFile) -> Iterator[Finding]:
    def finding(line: int, change: str) -> Finding:
        return file.finding(line, f"{change} Keep the supplied {original.name} as it was given.")

    if (original.kind, set(original.parents)) != (copy.kind, set(copy.parents)):
        yield finding(
            copy.line, f"{copy.name} was supplied as {_describe_class(original)}, and is now {_describe_class(copy)}."
        )
    given, kept = _members(original), _members(copy)
    missing = {key: member for key, member in given.items() if key not in kept}
    for key, member in kept.items():
        if key in given:
            continue
        before = next((old for old, was in missing.items() if was.name == member.name), None)
        if before is None:
            yield finding(member.line, f"{key} has been added to {copy.name}.")
        else:
            del missing[before]
            yield finding(member.line, f"{before} has been changed to {key}.")
    for key in missing:
        yield finding(copy.line, f"{key} has been taken out of {copy.name}.")
    for field in original.fields:
        now = copy.field(field.name)
        if now and _is_number(field) and _is_number(now) and field.initial != now.initial:
            yield finding(now.line, f"{field.name} was {field.initial}, and is now {now.initial}.")


def _describe_class(cls: Class) -> str:
    article = "an" if cls.kind in ("interface", "enum") else "a"
    return f"{article} {cls.kind}" + (f" that extends {', '.join(cls.parents)}" if cls.parents else "")


def _is_number(field: Field) -> bool:
    return (field.initial or "").isdigit()


def _members(cls: Class) -> dict[str, Field | Method]:
    methods = [method for method in cls.methods if not method.standard and method.visibility != "private"]
    fields = [field for field in cls.fields if field.visibility != "private"]
    return {field.name: field for field in fields} | {method.signature: method for method in methods}
