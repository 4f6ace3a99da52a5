"""Takes things out of Java source: a model answer's bodies, and members of tests that do not compile."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source.syntax import ANNOTATIONS, CLASSES, COMMENTS, FIELDS, METHODS, NAMES, modifiers, parse
from grader.languages.suite_file_parts import Edit, edited
from grader.languages.suites import UNBUILT
from grader.result import Finding
from grader.source.syntax import child, encoded, part, parts, span, text, walk

_DEFAULTS = {"boolean": "false", "char": "' '"} | dict.fromkeys(
    ("byte", "short", "int", "long", "float", "double"), "0"
)


def _edited(file: SourceFile, edits: Iterable[Edit]) -> SourceFile:
    return replace(file, text=edited(encoded(file.text), edits))


def _in_place(node: Node, new: str = "") -> Edit:
    """Every line keeps its number."""
    return node.start_byte, node.end_byte, new + "\n" * text(node).count("\n")


def _cut(node: Node) -> Edit:
    """With the comments above it and beside it."""
    first, end = node, node.end_byte
    while (before := first.prev_sibling) and before.type in COMMENTS and not _is_trailing_comment(before):
        first = before
    if (after := node.next_sibling) and after.type in COMMENTS and _is_trailing_comment(after):
        end = after.end_byte
    return first.prev_sibling.end_byte if first.prev_sibling else first.start_byte, end, ""


def _is_trailing_comment(comment: Node) -> bool:
    return bool(comment.prev_sibling and comment.prev_sibling.end_point[0] == comment.start_point[0])


def _members(holder: Node) -> Iterator[Node]:
    """Of a file or a class, and of the classes in it."""
    for node in parts(holder.child_by_field_name("body") if holder.type in CLASSES else holder):
        if node.type == "enum_body_declarations":
            yield from _members(node)
        else:
            yield node
            if node.type in CLASSES:
                yield from _members(node)


def _names_of(member: Node) -> set[str]:
    if member.type in FIELDS:
        return {part(one, "name") for one in member.children_by_field_name("declarator")}
    if member.type == "import_declaration":
        return {text(member).rstrip("; ").rpartition(".")[2]}
    return {part(member, "name")}


@lru_cache(maxsize=256)
def switched_on(file: SourceFile) -> SourceFile:
    """A test that is disabled whatever happens is there for students to switch on."""
    return _edited(file, map(_in_place, _disabling_annotations(file)))


@lru_cache(maxsize=256)
def disabled(file: SourceFile) -> tuple[str, ...]:
    return tuple(
        part(node.parent.parent, "name") for node in _disabling_annotations(file) if node.parent and node.parent.parent
    )


def _disabling_annotations(file: SourceFile) -> list[Node]:
    found = [node for node in walk(parse(file)) if node.type in ANNOTATIONS]
    return [node for node in found if part(node, "name").rpartition(".")[2] in ("Disabled", "Ignore")]


def with_equals_watched(file: SourceFile) -> SourceFile:
    """An `equals` that never asks for its argument's class first shows its object to Equality.java."""
    if not re.search(r"boolean\s+equals\b", file.text):
        return file
    methods = [one for one in walk(parse(file)) if one.type == "method_declaration" and part(one, "name") == "equals"]
    bodies = [one.child_by_field_name("body") for one in methods if "static" not in modifiers(one)]
    starts = [one.start_byte + 1 for one in bodies if one and not re.search("instanceof|getClass", text(one))]
    return _edited(file, [(start, start, "gradewright.Equality.compared(this);") for start in starts])


def with_stand_ins(file: SourceFile, errors: Sequence[Finding], unbuilt: list[Finding]) -> SourceFile:
    """A body with an error throws instead, naming its place in `unbuilt`. Any other member with one is taken out."""
    members = list(_members(parse(file)))
    edits: dict[int, Edit] = {}
    for error in errors:
        around = [node for node in members if error.line in span(node)]
        if not around:
            return replace(file, text="")
        member = around[-1]
        # An error that only follows from a member that was taken out is told by its first cause.
        lost = re.search(r"symbol: +(?:variable|method|class) (\w+)", error.message)
        causes = [one for one in unbuilt if lost and one.path == file.path and one.advice == f"took out {lost[1]}"]
        body = member.child_by_field_name("body") if member.type in METHODS else None
        if body and error.line in span(body) and UNBUILT not in text(body):
            edits[member.id] = (
                _in_place(body, f'{{ throw new LinkageError("{UNBUILT}{len(unbuilt)}"); }}')
                if member.id not in edits
                else edits[member.id]
            )
            unbuilt.append(causes[0] if causes else error)
        elif member.id not in edits:
            edits[member.id] = _in_place(member)
            first = causes[0] if causes else error
            unbuilt += [
                Finding(file.path, first.line, first.message, first.source, f"took out {name}")
                for name in _names_of(member)
            ]
    return _edited(file, edits.values())


def constants(file: SourceFile) -> list[str]:
    """The names of its constants that others can see, and whose values are written out."""
    fields = [one for one in _members(parse(file)) if one.type in FIELDS and "private" not in modifiers(one)]
    fields = [one for one in fields if one.type == "constant_declaration" or {"static", "final"} <= {*modifiers(one)}]
    declarators = [one for field in fields for one in field.children_by_field_name("declarator")]
    values = {part(one, "name"): one.child_by_field_name("value") for one in declarators}
    return [name for name, value in values.items() if value and not any(one.type in NAMES for one in walk(value))]


def emptied(file: SourceFile, kept: Collection[str], whole: Collection[str] = ()) -> SourceFile:
    """The constants in `whole` keep their values."""
    root = parse(file)
    edits = [edit for member in _members(root) for edit in _emptied(member, whole)]
    bare = _edited(file, edits)
    used = {text(node) for node in walk(parse(bare), ("import_declaration",)) if node.type in NAMES}
    unused = [node for node in parts(root) if node.type == "import_declaration" and not _names_of(node) & {*used, "*"}]
    made = _edited(file, [*edits, *map(_cut, unused)])
    return replace(made, text=re.sub(r"\n{3,}", "\n\n", made.text).lstrip("\n"))


def _emptied(member: Node, whole: Collection[str]) -> Iterator[Edit]:
    private, body = "private" in modifiers(member), member.child_by_field_name("body")
    in_enum = bool(member.parent and member.parent.type == "enum_body_declarations")
    constructs = member.type in METHODS and member.type != "method_declaration"
    owner = member.parent.parent if member.parent else None
    if member.type in ("block", "static_initializer") or (private and not constructs and member.type not in CLASSES):
        yield _cut(member)
    elif member.type in FIELDS:
        for declarator in member.children_by_field_name("declarator"):
            if part(declarator, "name") in whole and declarator.child_by_field_name("value"):
                continue
            value = _DEFAULTS.get(part(member, "type") + part(declarator, "dimensions"), "null")
            yield declarator.start_byte, declarator.end_byte, f"{text(declarator).partition('=')[0].strip()} = {value}"
    elif member.type == "enum_constant" and body:
        for method in parts(body):
            yield from _emptied(method, whole)
    elif member.type in METHODS and body:
        if (
            constructs
            and owner
            and owner.child_by_field_name("superclass")
            and "Exception" in part(owner, "superclass")
        ):
            return
        margin = _margin(member)
        step = "\t" if "\t" in margin else "    "
        chained = child(body, "explicit_constructor_invocation")
        lines = [text(chained)] if chained else []
        if not (constructs and (in_enum or private or chained)):
            lines.append(f'throw new UnsupportedOperationException("Write {part(member, "name")}.");')
        yield body.start_byte, body.end_byte, "{" + "".join(f"{margin}{step}{line}" for line in lines) + margin + "}"


def _margin(member: Node) -> str:
    """A line break, and the tabs or spaces that lead up to the member."""
    around = member.parent or member
    before = (around.text or b"")[: member.start_byte - around.start_byte].rpartition(b"\n")[2]
    return "\n" + (before.decode() if before.isspace() and b"\t" in before else " " * member.start_point[1])
