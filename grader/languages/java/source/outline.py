"""What a Java file declares."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source import syntax
from grader.languages.java.source.broken_file_outline import BrokenFileOutline, outline_of_broken_file
from grader.languages.java.source.details import details
from grader.languages.java.source.texts import texts
from grader.source.outline import Class, Field, Kind, Method, Outline, Visibility, imports_any, parsed_once
from grader.source.syntax import MOST_PARSED, child, line, part, parts, span, text

_MEMBER_LISTS = frozenset({"class_body", "interface_body", "enum_body", "enum_body_declarations"})
_VALUE_TYPES = frozenset({"boolean", "byte", "char", "short", "int", "long", "float", "double", "String"})
_STANDARD = frozenset({"toString()", "hashCode()", "equals(Object)", "clone()", "finalize()"})
_STANDARD_IN = {"Comparable": "compareTo", "Comparator": "compare", "Iterable": "iterator", "Runnable": "run"}
_TOOLKITS = ("javax.swing", "java.awt", "javafx")
_DEEPEST_CLASS = 50


@dataclass
class _Draft:
    """A class whose members are still being gathered."""

    head: Class
    depth: int = 0
    fields: list[Field] = field(default_factory=list)
    methods: list[tuple[Method, set[str]]] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)
    local_classes: Counter[str] = field(default_factory=Counter)

    def finished(self) -> Class:
        methods = tuple(replace(method, calls=frozenset(calls)) for method, calls in self.methods)
        return replace(self.head, fields=tuple(self.fields), methods=methods, calls=frozenset(self.calls))


@parsed_once
def outline(file: SourceFile) -> Outline:
    root = syntax.parse(file)
    top = root.children
    imports = tuple(syntax.imported(node) for node in top if node.type == "import_declaration")
    cut = len(syntax.parsed_part(file)) < len(file.text)
    broken = cut or root.is_error or any(node.has_error for node in top if node.type != "import_declaration")
    rescued = (
        outline_of_broken_file(file.text[:MOST_PARSED]) if cut or root.has_error else BrokenFileOutline("", (), False)
    )
    declared = child(root, "package_declaration")
    package = rescued.package or (syntax.imported(declared) if declared else "")
    implicit = _implicit_class(file, root, broken, rescued)
    drafts, names = _gather(file, root, package, implicit)
    classes = [draft.finished() for draft in drafts]
    known = {cls.name for cls in classes}
    classes += [
        Class(name, _qualified(package, name), at, kind, False, (), (), (), file.path, range(at, at + 1))
        for name, kind, at in rescued.classes
        if name not in known
    ]
    mains = [method for cls in classes for method in cls.methods if _is_main(method)]
    return Outline(
        file,
        package,
        imports,
        tuple(classes),
        (),
        frozenset(names),
        has_main=bool(mains) or (broken and rescued.has_main),
        main_calls=frozenset(name for main in mains for name in main.calls),
        main_span=mains[0].span if mains else range(0),
        graphical=imports_any(imports, _TOOLKITS),
        broken=broken,
        compact=implicit is not None,
        read_details=partial(details, file),
        read_texts=partial(texts, file),
    )


def _is_main(method: Method) -> bool:
    return method.signature.removeprefix("static ") in ("void main()", "void main(String[])")


def _qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def _implicit_class(file: SourceFile, root: Node, broken: bool, rescued: BrokenFileOutline) -> _Draft | None:
    """A compact source file has methods outside any class. So has a file with one closing brace too many."""
    loose = any(node.type == "method_declaration" for node in root.children)
    if (rescued.classes or not (loose or rescued.has_main)) if broken else not loose:
        return None
    stem = file.path.rpartition("/")[2]
    name = "".join(takewhile(lambda letter: letter.isalnum() or letter in "_$", stem)) or "Main"
    return _Draft(Class(name, name, 1, "class", False, (), (), (), file.path, range(1, span(root).stop), "package"))


def _gather(file: SourceFile, root: Node, package: str, implicit: _Draft | None) -> tuple[list[_Draft], set[str]]:
    """One pass over the tree. Each node comes with its class, whether it is a member, and whose calls it makes."""
    drafts = [implicit] if implicit else []
    names: set[str] = set()
    pending = [(node, implicit, True, implicit.calls if implicit else set()) for node in root.named_children[::-1]]
    while pending:
        node, owner, member, calls = pending.pop()
        kind = node.type
        if kind in syntax.NAMES:
            names.add(text(node))
            continue
        if kind in syntax.CALLS:
            calls.add(syntax.called(node))
        elif kind == "explicit_constructor_invocation" and owner:
            calls.update((owner.head.name,) if part(node, "constructor") == "this" else owner.head.parents[:1])
        elif kind in syntax.CLASSES and part(node, "name") and (owner is None or owner.depth < _DEEPEST_CLASS):
            owner = _class(file, node, package, owner, member)
            drafts.append(owner)
            calls, member = owner.calls, True
        elif member and owner:
            if kind in syntax.METHODS:
                calls = set()
                owner.methods.append((_method(node, owner.head), calls))
            elif kind in syntax.FIELDS or kind == "local_variable_declaration":
                owner.fields += _fields(node, owner.head)
            elif kind == "enum_constant":
                name = part(node, "name")
                owner.fields.append(Field(name, line(node), owner.head.name, "public", True, True, None, True))
        member = member and (kind in _MEMBER_LISTS or kind in syntax.CLASSES or kind == "ERROR")
        if node.named_child_count:
            pending += [(below, owner, member, calls) for below in node.named_children[::-1]]
    return drafts, names - {""}


def _class(file: SourceFile, node: Node, package: str, outer: _Draft | None, member: bool) -> _Draft:
    name, kind = part(node, "name"), syntax.CLASSES[node.type]
    visibility = _visibility(syntax.modifiers(node), outer.head.kind if outer else "class")
    if outer is None:
        qualified = _qualified(package, name)
    elif member:
        qualified = f"{outer.head.qualified}${name}"
    else:
        outer.local_classes[name] += 1
        qualified = f"{outer.head.qualified}${outer.local_classes[name]}{name}"
    if outer and (not member or outer.head.visibility == "private"):
        visibility = "private"
    lists = [child(node, clause) for clause in ("super_interfaces", "extends_interfaces")]
    types = [*parts(child(node, "superclass")), *(one for it in lists if it for one in parts(child(it, "type_list")))]
    parents = tuple(syntax.simple_type(one) for one in types)
    at = line(node.child_by_field_name("name") or node)
    head = Class(name, qualified, at, kind, outer is not None, parents, (), (), file.path, span(node), visibility)
    components = [
        Field(part(one, "name"), line(one), _parameter_type(one), "private", False, False, None, True)
        for one in parts(node.child_by_field_name("parameters"))
    ]
    return _Draft(head, outer.depth + 1 if outer else 0, components)


def _visibility(modifiers: set[str], owner: Kind) -> Visibility:
    written: tuple[Visibility, ...] = ("private", "protected", "public")
    unwritten: Visibility = "public" if owner == "interface" else "package"
    return next((word for word in written if word in modifiers), unwritten)


def _fields(node: Node, owner: Class) -> list[Field]:
    modifiers = syntax.modifiers(node)
    static = "static" in modifiers or owner.kind == "interface"
    final = "final" in modifiers or owner.kind == "interface"
    fields = []
    for declarator in node.children_by_field_name("declarator"):
        name, initial = part(declarator, "name"), part(declarator, "value") or None
        written = syntax.declared_type(node, declarator)
        constant = final and (static or name.isupper() or (initial is not None and written in _VALUE_TYPES))
        visibility = _visibility(modifiers, owner.kind)
        fields.append(Field(name, line(declarator), written, visibility, static, constant, initial, final))
    return fields


def _parameter_type(node: Node) -> str:
    if node.type == "spread_parameter":
        return next(text(one) for one in parts(node) if one.type != "modifiers") + "..."
    return syntax.declared_type(node, node)


def _method(node: Node, owner: Class) -> Method:
    modifiers = syntax.modifiers(node)
    name, constructor = part(node, "name"), node.type != "method_declaration"
    listed = [one for one in parts(node.child_by_field_name("parameters")) if one.type != "receiver_parameter"]
    parameters = tuple(_parameter_type(one) for one in listed)
    returns = None if constructor else syntax.declared_type(node, node)
    call = f"{name}({', '.join(_unqualified(one) for one in parameters)})"
    static = "static" in modifiers
    return Method(
        name,
        line(node.child_by_field_name("name") or node),
        parameters,
        returns,
        "private" if constructor and owner.kind == "enum" else _visibility(modifiers, owner.kind),
        static,
        constructor,
        frozenset(),
        span(node),
        signature=f"{'static ' * static}{_unqualified(returns or '')} {call}".strip(),
        standard=call in _STANDARD
        or (name, len(parameters)) == ("compareTo", 1)
        or any(_STANDARD_IN.get(parent) == name for parent in owner.parents),
        overrides="@Override" in modifiers,
    )


def _unqualified(written: str) -> str:
    """`java.util.Map<String,model.Player>` is `Map<String, Player>`."""
    spaced = written.replace("...", "[]")
    for mark in "<>,[]":
        spaced = spaced.replace(mark, f" {mark} ")
    result = ""
    for word in spaced.split():
        gap = " " if result[-1:] not in "<[" and word not in "<>,[]" else ""
        result += gap + word.rpartition(".")[2]
    return result
