"""What the bodies in a C or C++ file hold. A macro counts as a small function."""

from collections.abc import Iterable, Iterator, Mapping

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.c.source import syntax
from grader.source.bodies import BodyLayout, Grammar, statements, tokens_of
from grader.source.details import Body, Call, Details, Use
from grader.source.syntax import extent, line, part, parts, span, text, walk

_LITERALS = frozenset({"number_literal", "string_literal", "char_literal", "true", "false", "null"})
_KEYWORDS = ("expression", "if", "while", "do", "for", "return", "break", "continue", "goto", "switch", "case", "throw")
_GRAMMAR = Grammar(
    statements=frozenset({*(f"{word}_statement" for word in _KEYWORDS), "declaration", "for_range_loop", "else"}),
    blocks=frozenset({"compound_statement", "else_clause"}),
    declarations=frozenset({"function_definition"}),
    operands=_LITERALS | syntax.NAMES | {"primitive_type", "sized_type_specifier", "qualified_identifier", "this"},
    plain=frozenset({*"()[]{}=;,.:", "()", "->", "<<", ">>", "new", "return", "break", "switch", "case", "default"}),
    is_comment=lambda node: node.type == "comment",
)
_CONSTRUCTS = {
    "lambda_expression": (("lambda",), "a lambda"),
    "for_statement": (("for", "loop"), "a for loop"),
    "for_range_loop": (("for", "loop"), "a for loop"),
    "while_statement": (("while", "loop"), "a while loop"),
    "do_statement": (("while", "loop"), "a do-while loop"),
    "continue_statement": (("continue",), "continue"),
    "goto_statement": (("goto",), "goto"),
    "if_statement": (("if",), "an if statement"),
    "switch_statement": (("switch",), "a switch"),
    "conditional_expression": (("conditional",), "the ? : operator"),
    "try_statement": (("try",), "a try statement"),
}
_LOOPS = frozenset(kind for kind, (constructs, _) in _CONSTRUCTS.items() if "loop" in constructs)
_VARIABLES = frozenset({"declaration", "field_declaration", "parameter_declaration", "optional_parameter_declaration"})
_LOCAL = frozenset({"function_definition", "lambda_expression", "friend_declaration"})
_LIBRARY_METHODS = frozenset(
    {"append", "at", "back", "begin", "clear", "close", "count", "empty", "end", "erase", "find", "front", "get"}
    | {"insert", "length", "open", "pop", "pop_back", "pop_front", "push", "push_back", "push_front", "remove"}
    | {"reset", "resize", "reverse", "size", "sort", "swap", "top"}
)
_MOST_MACROS = 200


def details(file: SourceFile, language: str) -> Details:
    root = syntax.parse(file, language)
    nodes, layout = list(walk(root)), BodyLayout(root, _GRAMMAR)
    macros = list(macros_in(file, language, nodes))
    types, names = _declared_types(nodes), {name for name, _, _ in macros}
    bodies = [_body(*found[:3], layout, types, names, language) for found in functions_in(nodes)]
    for name, node, inside in macros:
        nodes += inside
        aims = tuple(call for call in _resolved_calls(inside, name, "", types, names) if call.name != name)
        if aims or any(_constructs(inside)):
            bodies.append(
                Body(name, line(node), (), 0, True, True, span=span(node)[:-1], extent=extent(node), calls=aims)
            )
    includes = [node for node in nodes if node.type == "preproc_include"]
    return Details(
        constructs=(*_constructs(nodes), *_globals(root)),
        calls=tuple(_call(node, types) for node in nodes if node.type == "call_expression"),
        imports=tuple(_use(part(node, "path").strip('<>"'), node, "file") for node in includes),
        names=tuple(_use("".join(text(node).split()), node) for node in nodes if node.type in syntax.NAMES),
        bodies=tuple(bodies),
    )


def macros_in(file: SourceFile, language: str, nodes: list[Node]) -> Iterator[tuple[str, Node, list[Node]]]:
    """Each macro that holds more than a value, with its name and the nodes of its text."""
    found = [node for node in nodes if node.type in syntax.MACROS and not part(node, "value").strip().isdecimal()]
    for node in found[:_MOST_MACROS]:
        if value := node.child_by_field_name("value"):
            yield part(node, "name"), node, list(walk(syntax.parse(file, language, only=value)))


def functions_in(nodes: list[Node]) -> Iterator[tuple[Node, Node, str, bool]]:
    """Each definition, with its heading, its class, and whether it is written inside that class."""
    classes: list[Node] = []
    for node in nodes:
        while classes and classes[-1].end_byte <= node.start_byte:
            classes.pop()
        if node.type in syntax.CLASSES and node.child_by_field_name("body"):
            classes.append(node)
        elif node.type == "function_definition" and node.child_by_field_name("body"):
            heading = syntax.function_heading(node.child_by_field_name("declarator"))
            is_inside = bool(classes and node.parent and node.parent.type != "friend_declaration")
            if heading:
                scope = syntax.scoped_name(heading.child_by_field_name("declarator"))[0]
                yield node, heading, syntax.class_name(classes[-1]) if is_inside else scope, is_inside


def calls_in(nodes: list[Node]) -> set[str]:
    return {call.name for call in _resolved_calls(nodes, "", "", _declared_types(nodes), set())}


def _use(what: str, node: Node, words: str = "") -> Use:
    return Use(what, line(node), words, node.start_byte)


def _constructs(nodes: list[Node]) -> Iterator[Use]:
    breakable: list[Node] = []
    for node in nodes:
        if node.type == "do_statement" and part(node, "condition").strip("( )") == "0":
            continue  # The usual wrapping of a macro, which runs once.
        constructs, words = _CONSTRUCTS.get(node.type, ((), ""))
        yield from (_use(construct, node, words) for construct in constructs)
        while breakable and node.start_byte not in extent(breakable[-1]):
            breakable.pop()
        if node.type in _LOOPS or node.type == "switch_statement":
            breakable.append(node)
        elif node.type == "break_statement" and breakable and breakable[-1].type in _LOOPS:
            yield _use("break", node, "break")  # The one that ends a case is no choice of the student's.


def _globals(root: Node) -> Iterator[Use]:
    for node in walk(root, _LOCAL | {"compound_statement", "ERROR"}):
        is_shared = node.type == "declaration" or (node.type == "field_declaration" and syntax.has_word(node, "static"))
        if is_shared and not syntax.is_constant(node) and not syntax.has_word(node, "extern"):
            for name in syntax.variables(node):
                if name.type in ("identifier", "field_identifier"):
                    yield _use("global", name, f"a global variable, {text(name)}")


def _declared_types(nodes: Iterable[Node]) -> dict[str, str]:
    """Of each variable by its name, without `*` or `&`. A name that is declared with two types has none."""
    types: dict[str, str] = {}
    for node in nodes:
        if node.type in _VARIABLES or node.type == "for_range_loop":
            kind = syntax.scoped_name(node.child_by_field_name("type"))[1]
            is_plain = kind not in ("auto", "unique_ptr", "shared_ptr", "iterator")
            for name in map(text, syntax.variables(node)):
                types[name] = kind if types.get(name, kind) == kind and is_plain else ""
    return types


def _callee(call: Node) -> tuple[str | None, str, str]:
    """The object that it is made on, if any, then the scope that it names, and the function."""
    function = call.child_by_field_name("function")
    if function and function.type == "field_expression":
        return part(function, "argument"), *syntax.scoped_name(function.child_by_field_name("field"))
    return None, *syntax.scoped_name(function)


def _call(node: Node, types: Mapping[str, str]) -> Use:
    receiver, scope, name = _callee(node)
    if receiver is None and scope:
        return _use(f"{scope}.{name}", node, "library" if scope == "std" else "by name")
    if receiver is None:
        return _use(f"std.{name}", node, "own" if name in types else "by name")
    if kind := types.get(receiver):
        return _use(f"{kind}.{name}", node)
    return _use(f"{receiver if receiver.isidentifier() else ''}.{name}", node, "by name")


def _resolved_calls(
    nodes: list[Node], caller: str, owner: str, types: Mapping[str, str], macros: set[str]
) -> Iterator[Call]:
    for node in nodes:
        if node.type == "call_expression":
            receiver, scope, name = _callee(node)
            given = tuple(types.get(text(one), "") for one in parts(node.child_by_field_name("arguments")))
            if receiver is not None:
                on = scope or (owner if receiver == "this" else types.get(receiver)) or None
                yield Call(name, line(node), on, given, library_like=name in _LIBRARY_METHODS)
            elif scope or name not in types:
                # The source alone does not tell a class from a namespace, or a method from a function.
                is_global = part(node, "function").startswith("::")
                places = {scope} if scope == "std" or is_global else {scope or owner, ""}
                yield from (Call(name, line(node), on, given) for on in sorted(places))
        elif node.type == "argument_list":
            passed = {text(one).lstrip("&") for one in parts(node)} - {caller}  # Such as qsort's comparison.
            yield from (Call(one, line(node), "") for one in sorted(passed) if one.isidentifier() and one not in types)
        elif node.type == "identifier" and text(node) in macros:
            yield Call(text(node), line(node), "")
        elif node.type == "new_expression" or (node.type == "declaration" and "*" not in part(node, "declarator")):
            made = node.child_by_field_name("type")
            if made and made.type != "primitive_type" and (name := syntax.scoped_name(made)[1]) != caller:
                yield Call(name, line(node), name)


def _body(
    node: Node, heading: Node, owner: str, layout: BodyLayout, outer: dict[str, str], macros: set[str], language: str
) -> Body:
    name, block = syntax.scoped_name(heading.child_by_field_name("declarator"))[1], parts(node)[-1]
    found, inside = list(statements(block, _GRAMMAR)), list(walk(block))
    parameters = [one for one in parts(heading.child_by_field_name("parameters")) if text(one) != "void"]
    is_fixed = language == "cpp" and all(one.type == "parameter_declaration" for one in parameters)
    local = _declared_types([*parameters, *inside])
    # Another function's variable may share its name with a function that this one calls.
    members = {key: kind for key, kind in outer.items() if owner and key != name}
    return Body(
        name,
        line(heading),
        tuple(statement for _, statement in found),
        layout.length(span(block)[1:-1]),
        layout.commented(span(node)),
        stub=all(_gives_up(one) for one, _ in found),
        owner=owner,
        constructor=name == owner,
        span=span(node),
        extent=extent(node),
        tokens=tokens_of(node, _GRAMMAR),
        parameters=tuple(syntax.scoped_name(one.child_by_field_name("type"))[1] for one in parameters)
        if is_fixed
        else None,
        calls=tuple(_resolved_calls(inside, name, owner, members | local, macros)),
    )


def _gives_up(statement: Node) -> bool:
    """`(void) name;` is how a stub keeps the compiler quiet."""
    if statement.type == "throw_statement" or "".join(text(statement).split()).startswith("(void)"):
        return statement.type == "throw_statement" or text(statement).count("(") == 1
    return statement.type == "return_statement" and all(value.type in _LITERALS for value in parts(statement))
