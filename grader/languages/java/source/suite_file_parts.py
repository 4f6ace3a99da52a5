"""Divides a Java file of tests into definitions, and writes it again without some of them."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source.syntax import ANNOTATIONS, CLASSES, COMMENTS, FIELDS, METHODS, NAMES, parse
from grader.languages.suite_file_parts import Definition, edited, removal
from grader.source.syntax import child, encoded, part, parts, text, walk

_LIFE_CYCLE = frozenset({"setUp", "tearDown", "suite"})
_FOR_THE_COMPILER = frozenset({"SuppressWarnings", "SafeVarargs", "Deprecated"})


def path_of_test(name: str) -> tuple[str, ...]:
    return tuple(name.partition("[")[0].split("::"))


def definitions(file: SourceFile) -> list[Definition] | None:
    return list(_definitions(parse(file), None)) if file.path.endswith(".java") else None


def without(file: SourceFile, removed: Collection[Definition]) -> str:
    """A comment outside a method goes too, since it may be about any test."""
    source = encoded(file.text)
    comments = [node for node in walk(parse(file), METHODS) if node.type in COMMENTS]
    spans = [*((one.start, one.end) for one in removed), *((one.start_byte, one.end_byte) for one in comments)]
    return edited(source, (removal(source, *span) for span in spans)).lstrip("\n")


def without_examples(file: SourceFile, tests: Collection[str]) -> str:
    """Java's comments hold no tests."""
    return file.text


def _definitions(holder: Node, parent: Definition | None) -> Iterator[Definition]:
    members = parts(holder)
    fields = {name for node in members if node.type in FIELDS for name in _variables(node)}
    for node in members:
        span, name = (node.start_byte, node.end_byte), part(node, "name")
        path, own = (*(parent.path if parent else ()), name), frozenset({name})
        if node.type == "import_declaration":
            *_, owner, last = ["", *re.findall(r"\w+|\*", text(node))]
            yield Definition("import", *span, parent, (), frozenset({last}), frozenset({owner, last}))
        elif node.type in CLASSES:
            body = node.child_by_field_name("body")
            whole = node.type != "class_declaration" or body is None
            uses = _names(node) if whole else frozenset().union(*(_names(one) for one in parts(node) if one != body))
            yield (declared := Definition("class", *span, parent, path, own, uses))
            yield from _definitions(body, declared) if body and not whole else ()
        elif node.type in METHODS:
            implicit = _annotated(node) or name in _LIFE_CYCLE or node.type != "method_declaration"
            uses = _names(node) - (_variables(node) - fields)
            yield Definition("function", *span, parent, path, own, uses, implicit)
        elif node.type in FIELDS:
            yield Definition("statement", *span, parent, (), _variables(node), _names(node), _annotated(node))
        elif node.type != "package_declaration" and node.type not in COMMENTS:
            # An initialiser belongs to the fields that it mentions.
            yield Definition("statement", *span, parent, (), _names(node) & fields, _names(node))


def _annotated(member: Node) -> bool:
    marks = {part(one, "name") for one in parts(child(member, "modifiers")) if one.type in ANNOTATIONS}
    return bool(marks - _FOR_THE_COMPILER)


def _variables(member: Node) -> frozenset[str]:
    return frozenset(part(one, "name") for one in walk(member, ("class_body",)) if one.type == "variable_declarator")


def _names(node: Node) -> frozenset[str]:
    """The names in it. An annotation gives some as text, as `@MethodSource("cases")` does."""
    inner = list(walk(node))
    quoted = (word for one in inner if one.type in ANNOTATIONS for word in re.findall(r"\w+", text(one)))
    return frozenset([*(text(one) for one in inner if one.type in NAMES), *quoted])
