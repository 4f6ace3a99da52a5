"""What a C or C++ file declares."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.c.source import syntax
from grader.languages.c.source.details import calls_in, details, functions_in, macros_in
from grader.source.outline import Class, Field, Method, Outline, Visibility, parsed_once
from grader.source.syntax import child, line, part, parts, span, text, walk

_ACCESS: dict[str, Visibility] = {"public": "public", "protected": "protected", "private": "private"}


def _outline(language: str, file: SourceFile) -> Outline:
    root = syntax.parse(file, language)
    nodes = list(walk(root))
    # A macro's calls are made by the function that uses it.
    macros = {name: calls_in(inside) for name, _, inside in macros_in(file, language, nodes)}
    functions = [
        _method(node, heading, macros, owner, "public")
        for node, heading, owner, is_inside in functions_in(nodes)
        if not is_inside
    ]
    main = next((one for one in functions if one.name == "main" and not one.owner), None)
    defined = [node for node in nodes if node.type in syntax.CLASSES and node.child_by_field_name("body")]
    return Outline(
        file,
        "",
        tuple(part(node, "path").strip('<>"') for node in nodes if node.type == "preproc_include"),
        tuple(_class(file, node, macros) for node in defined if syntax.class_name(node)),
        tuple(functions),
        frozenset(text(node) for node in nodes if node.type in syntax.NAMES),
        has_main=main is not None,
        main_calls=main.calls if main else frozenset(),
        main_span=main.span if main else range(0),
        broken=root.has_error or len(syntax.parsed_part(file)) < len(file.text),
        read_details=partial(details, file, language),
    )


OUTLINE_READERS = {language: parsed_once(partial(_outline, language)) for language in ("c", "cpp")}


def _class(file: SourceFile, node: Node, macros: dict[str, set[str]]) -> Class:
    name, fields, methods = syntax.class_name(node), [], []
    for member, access in _members(node):
        for declarator in member.children_by_field_name("declarator"):
            if heading := syntax.function_heading(declarator):
                methods.append(_method(member, heading, macros, name, access))
                continue
            variable, constant = syntax.declarators(declarator)[-1], syntax.is_constant(member)
            static, initial = syntax.has_word(member, "static"), part(member, "default_value") or None
            written = _type(member, declarator, variable)
            fields.append(Field(text(variable), line(variable), written, access, static, constant, initial, constant))
    bases = [one for one in parts(child(node, "base_class_clause")) if one.type != "access_specifier"]
    return Class(
        name,
        name,
        line(node),
        "class" if node.type == "class_specifier" else "record",
        bool(node.parent and node.parent.type == "field_declaration"),
        tuple(syntax.scoped_name(base)[1] for base in bases),
        tuple(fields),
        tuple(methods),
        file.path,
        span(node),
    )


def _members(node: Node) -> Iterator[tuple[Node, Visibility]]:
    access: Visibility = "private" if node.type == "class_specifier" else "public"
    for member in parts(node.child_by_field_name("body")):
        if member.type == "access_specifier":
            access = _ACCESS.get(text(member), access)
        elif member.type != "type_definition":
            yield parts(member)[-1] if member.type == "template_declaration" else member, access


def _type(declaration: Node, declarator: Node | None, name: Node | None) -> str:
    """As written, less the name: `const char *` or `int [3]`."""
    source, start = declaration.text or b"", declaration.start_byte
    around = b""
    if declarator and name:
        around = source[declarator.start_byte - start : name.start_byte - start]
        around += source[name.end_byte - start : declarator.end_byte - start] if name.type in syntax.NAMES else b""
    words = [text(one) for one in declaration.children if one.type == "type_qualifier"]
    return " ".join([*words, *part(declaration, "type").split(), around.decode(errors="replace").strip()]).strip()


def _parameter_type(parameter: Node) -> str:
    declarator = parameter.child_by_field_name("declarator")
    if declarator and declarator.type.startswith("abstract"):
        return f"{_type(parameter, None, None)} {text(declarator)}"
    return _type(parameter, declarator, declarator and syntax.declarators(declarator)[-1]) or text(parameter)


def _method(node: Node, heading: Node, macros: dict[str, set[str]], owner: str, access: Visibility) -> Method:
    name = syntax.scoped_name(heading.child_by_field_name("declarator"))[1]
    listed = [one for one in parts(heading.child_by_field_name("parameters")) if text(one) != "void"]
    inside = [one for below in node.children if below.type == "compound_statement" for one in walk(below)]
    calls = calls_in(inside).union(*(macros.get(text(one), ()) for one in inside if one.type == "identifier"))
    returns = _type(node, node.child_by_field_name("declarator"), heading) or None
    static, parameters = syntax.has_word(node, "static"), tuple(map(_parameter_type, listed))
    return Method(
        name,
        line(heading),
        parameters,
        returns,
        access,
        static,
        name == owner,
        frozenset(calls),
        span(node),
        owner=owner,
    )
