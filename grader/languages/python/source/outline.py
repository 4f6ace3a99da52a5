"""What a Python file declares."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python.source import syntax
from grader.languages.python.source.details import details
from grader.languages.python.source.texts import texts
from grader.source.outline import Class, Field, Kind, Method, Outline, Visibility, imports_any, parsed_once
from grader.source.syntax import MOST_PARSED, line, part, parts, span, text

_CONSTRUCTORS = frozenset({"__init__", "__new__", "__post_init__"})
_PROPERTIES = frozenset({"property", "cached_property", "setter", "getter", "deleter"})
_ENUMS = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"})
_TOOLKITS = ("tkinter", "turtle", "pygame", "PyQt5", "PyQt6", "PySide2", "PySide6", "wx", "kivy", "customtkinter")
_DEEPEST_CLASS = 50


@dataclass
class _Reach:
    """The names that one body calls, and those that it only mentions, which may be functions passed on."""

    calls: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)


@dataclass
class _Draft:
    """A class whose members are still being gathered."""

    head: Class
    generated: bool
    """As in a dataclass: names annotated in the class body belong to each object."""
    reach: _Reach = field(default_factory=_Reach)
    fields: list[tuple[int, Field]] = field(default_factory=list)
    """Ranked: the class body, then constructors, then other methods."""
    methods: list[tuple[Method, _Reach]] = field(default_factory=list)


class _Place(NamedTuple):
    reach: _Reach
    owner: _Draft | None = None
    method: Method | None = None
    receiver: str = ""
    """What the method calls `self`."""
    prefix: str = ""


class _Reader:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.drafts: list[_Draft] = []
        self.functions: list[tuple[Method, _Reach]] = []
        self.imports: list[tuple[str, str]] = []
        self.names: set[str] = set()
        self.main = _Reach()
        self.main_span = range(0)
        self._decorated: dict[int, Node] = {}

    def read(self, root: Node) -> None:
        pending = [(root, _Place(_Reach()))]
        while pending:
            node, place = pending.pop()
            kind, below = node.type, node.named_children
            if kind == "identifier":
                self.names.add(name := text(node))
                place.reach.mentions.add(name)
            elif kind == "call":
                place.reach.calls.add(syntax.simple_name(node.child_by_field_name("function")))
            elif kind == "expression_statement" and len(below) == 1 and below[0].type in ("attribute", "identifier"):
                place = place._replace(reach=_Reach())  # A call that lacks its brackets calls nothing.
            elif kind == "assignment" and place.owner:
                place.owner.fields += _fields(node, place.owner, place)
            elif kind == "decorated_definition":
                self._decorated[below[-1].id] = node
            elif kind in ("function_definition", "class_definition") and part(node, "name"):
                self.names.add(part(node, "name"))
                below = below[1:]
                place = self._function(node, place) if kind == "function_definition" else self._class(node, place)
            elif kind in syntax.IMPORTS:
                self.imports += syntax.imported(node)
            elif kind == "if_statement" and not place.prefix and syntax.is_main_block(node):
                self.main_span = span(node)
                place = place._replace(reach=self.main)
            if below:
                pending += [(one, place) for one in below[::-1]]

    def _class(self, node: Node, place: _Place) -> _Place:
        if place.prefix.count(".") > _DEEPEST_CLASS:
            return _Place(place.reach, method=place.method, prefix=place.prefix)
        whole = self._decorated.get(node.id, node)
        name, bases = part(node, "name"), parts(node.child_by_field_name("superclasses"))
        parents = tuple(filter(None, map(syntax.simple_name, bases)))
        marks = {*parents, *(syntax.simple_name(base.child_by_field_name("value")) for base in bases)}
        data = [text(one) for one in parts(whole) if syntax.simple_name(one) == "dataclass"]
        frozen = "NamedTuple" in parents or any("frozen=True" in "".join(one.split()) for one in data)
        hidden = place.method is not None or (place.owner is not None and place.owner.head.visibility == "private")
        head = Class(
            name,
            place.prefix + name,
            line(node),
            _kind(marks, frozen),
            bool(place.prefix),
            parents,
            (),
            (),
            self.file.path,
            span(whole),
            "private" if hidden else _visibility(name),
        )
        self.drafts.append(draft := _Draft(head, frozen or bool(data)))
        return _Place(draft.reach, draft, prefix=f"{head.qualified}.")

    def _function(self, node: Node, place: _Place) -> _Place:
        if place.method:
            return place
        method, receiver = _method(node, self._decorated.get(node.id, node), place.owner is not None)
        reach = _Reach()
        (place.owner.methods if place.owner else self.functions).append((method, reach))
        return _Place(reach, place.owner, method, receiver, f"{place.prefix}{method.name}.<locals>.")


@parsed_once
def outline(file: SourceFile) -> Outline:
    root = syntax.parse(file)
    reader = _Reader(file)
    reader.read(root)
    routines = [*reader.functions, *(pair for draft in reader.drafts for pair in draft.methods)]
    defined = {method.name for method, _ in routines}
    originals = {bound: dotted.rpartition(".")[2] for dotted, bound in reader.imports}

    def calls(reach: _Reach) -> frozenset[str]:
        return frozenset(originals.get(name, name) for name in reach.calls | (reach.mentions & defined) if name)

    def finished(methods: list[tuple[Method, _Reach]]) -> tuple[Method, ...]:
        return tuple(replace(method, calls=calls(reach)) for method, reach in methods)

    classes = [
        replace(draft.head, fields=_merged(draft.fields), methods=finished(draft.methods), calls=calls(draft.reach))
        for draft in reader.drafts
    ]
    has_main = bool(reader.main_span)
    broken = root.has_error or len(file.text) > MOST_PARSED
    if broken:
        known = {cls.name for cls in classes}
        classes += [cls for cls in _salvaged_classes(file) if cls.name not in known]
        has_main = has_main or any(row.startswith("if") and "__main__" in row for row in file.text.split("\n"))
    imports = tuple(dotted for dotted, _ in reader.imports)
    return Outline(
        file,
        "",
        imports,
        tuple(classes),
        finished(reader.functions),
        frozenset(reader.names - {""}),
        has_main,
        main_calls=calls(reader.main),
        main_span=reader.main_span,
        graphical=imports_any(imports, _TOOLKITS),
        broken=broken,
        read_details=partial(details, file),
        read_texts=partial(texts, file),
    )


def _salvaged_classes(file: SourceFile) -> Iterator[Class]:
    """Where the parser gave up, a line that starts like a class is one."""
    for number, row in enumerate(file.text.split("\n"), 1):
        words = row.split(maxsplit=1)
        if len(words) == 2 and words[0] in ("class", "Class"):
            name = "".join(takewhile(lambda letter: letter.isalnum() or letter == "_", words[1]))
            if name.isidentifier() and words[1][len(name) :].lstrip()[:1] in "(:[{#;":
                lines = range(number, number + 1)
                yield Class(name, name, number, "class", row[0].isspace(), (), (), (), file.path, lines)


def _kind(marks: set[str], frozen: bool) -> Kind:
    if marks & _ENUMS:
        return "enum"
    if marks & {"ABC", "ABCMeta", "Protocol"}:
        return "interface"
    return "record" if frozen else "class"


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _visibility(name: str) -> Visibility:
    return "private" if name.startswith("_") else "public"


def _method(node: Node, whole: Node, in_class: bool) -> tuple[Method, str]:
    name = part(node, "name")
    decorators = {syntax.simple_name(one) for one in parts(whole) if one.type == "decorator"}
    listed = [one for one in parts(node.child_by_field_name("parameters")) if not one.type.endswith("_separator")]
    receiver = ""
    if in_class and "staticmethod" not in decorators and listed and "splat" not in listed[0].type:
        first = listed.pop(0)
        receiver = text(first.named_children[0] if first.named_children else first)
    method = Method(
        name,
        line(node),
        tuple(part(one, "type") or None for one in listed),
        part(node, "return_type") or None,
        "public" if _is_special(name) else _visibility(name),
        not in_class or bool(decorators & {"staticmethod", "classmethod"}),
        in_class and name in _CONSTRUCTORS,
        frozenset(),
        span(whole),
        signature=f"{name}({', '.join('_' for _ in listed)})",
        standard=_is_special(name) and name not in _CONSTRUCTORS,
        overrides="override" in decorators,
        is_property=bool(decorators & _PROPERTIES),
    )
    return method, receiver


def _fields(node: Node, owner: _Draft, place: _Place) -> Iterator[tuple[int, Field]]:
    written = part(node, "type") or None
    marker = (written or "").partition("[")[0].rpartition(".")[2]
    for target, value in syntax.assigned(node):
        holder = part(target, "object")
        if place.method is None and target.type == "identifier":
            name, rank = text(target), 0
            static = marker == "ClassVar" or (value is not None and not (owner.generated and written))
        elif place.method and holder and holder in (place.receiver, owner.head.name):
            name, rank = part(target, "attribute"), 1 if place.method.constructor else 2
            static = place.method.static or holder == owner.head.name
        else:
            continue
        constant = name.isupper() or marker == "Final" or (owner.head.kind == "enum" and rank == 0)
        final = constant or owner.head.kind == "record"
        yield rank, Field(name, line(target), written, _visibility(name), static, constant, text(value) or None, final)


def _merged(ranked: list[tuple[int, Field]]) -> tuple[Field, ...]:
    """One field for each name. A class attribute that is also set on `self` is only a default, so it is not static."""
    fields: dict[str, Field] = {}
    for _, later in sorted(ranked, key=lambda pair: pair[0]):
        first = fields.setdefault(later.name, later)
        if first is not later:
            fields[later.name] = replace(
                first,
                type=first.type or later.type,
                initial=first.initial or later.initial,
                static=first.static and later.static,
            )
    return tuple(fields.values())
