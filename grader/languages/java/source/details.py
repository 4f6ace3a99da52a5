"""What the bodies in a Java file hold."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source import syntax
from grader.source.bodies import BodyLayout, Grammar, statements, tokens_of
from grader.source.details import Body, Call, Details, Use
from grader.source.syntax import extent, line, part, parts, span, text, walk

_LITERALS = frozenset(
    {"string_literal", "character_literal", "null_literal", "true", "false"}
    | {"decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"}
)
_TYPES = {"integral_type", "floating_point_type", "boolean_type", "generic_type", "array_type"}
_KEYWORDS = ["expression", "if", "while", "do", "for", "enhanced_for", "return", "break", "continue", "throw", "yield"]
_GRAMMAR = Grammar(
    statements=frozenset(
        {f"{word}_statement" for word in (*_KEYWORDS, "try", "try_with_resources", "assert", "synchronized")}
        | {"local_variable_declaration", "explicit_constructor_invocation", "switch_expression", "switch_label"}
        | {"catch_clause", "finally_clause", "else"}
    ),
    blocks=frozenset({"block", "switch_block", "class_body"}),
    declarations=syntax.METHODS | frozenset(syntax.CLASSES),
    operands=_LITERALS | syntax.NAMES | _TYPES | {"this", "super"},
    plain=frozenset(
        {*"()[]{}=;,.-", "()", "new", "return", "break", "throw", "yield", "switch", "case", "default", "try"}
    ),
    is_comment=lambda node: node.type in syntax.COMMENTS,
)
_CONSTRUCTS = {
    "lambda_expression": (("lambda",), "a lambda"),
    "method_reference": (("lambda",), "a method reference, which counts as a lambda"),
    "for_statement": (("for", "loop"), "a for loop"),
    "enhanced_for_statement": (("for", "loop"), "a for loop"),
    "while_statement": (("while", "loop"), "a while loop"),
    "do_statement": (("while", "loop"), "a do-while loop"),
    "continue_statement": (("continue",), "continue"),
    "if_statement": (("if",), "an if statement"),
    "switch_expression": (("switch",), "a switch"),
    "ternary_expression": (("conditional",), "the ? : operator"),
    "try_statement": (("try",), "a try statement"),
    "try_with_resources_statement": (("try",), "a try statement"),
}
_LOOPS = frozenset(kind for kind, (constructs, _) in _CONSTRUCTS.items() if "loop" in constructs)
_INTERFACE_OF = {
    concrete: interface
    for interface, classes in {
        "List": ("ArrayList", "Vector", "CopyOnWriteArrayList"),
        "List or Deque": ("LinkedList",),
        "Deque": ("ArrayDeque", "Stack", "ConcurrentLinkedDeque", "LinkedBlockingDeque"),
        "Queue": ("PriorityQueue", "ConcurrentLinkedQueue"),
        "Map": ("HashMap", "LinkedHashMap", "Hashtable", "EnumMap", "ConcurrentHashMap"),
        "Map or SortedMap": ("TreeMap", "ConcurrentSkipListMap"),
        "Set": ("HashSet", "LinkedHashSet", "CopyOnWriteArraySet"),
        "Set or SortedSet": ("TreeSet",),
    }.items()
    for concrete in classes
}
_TYPED = syntax.FIELDS | {"local_variable_declaration", "formal_parameter", "method_declaration"}
_VARIABLES = syntax.FIELDS | {"local_variable_declaration", "formal_parameter", "enhanced_for_statement"}
_LIBRARY_METHODS = frozenset(
    {"add", "addAll", "addFirst", "addLast", "append", "charAt", "clear", "close", "compareTo", "contains", "count"}
    | {"equals", "filter", "forEach", "get", "getName", "getValue", "hashCode", "hasNext", "indexOf", "insert"}
    | {"isEmpty", "iterator", "length", "map", "max", "min", "next", "offer", "peek", "poll", "pop", "print", "println"}
    | {"push", "put", "reduce", "remove", "replace", "reverse", "set", "size", "sort", "split", "sum", "toString"}
)


def details(file: SourceFile) -> Details:
    root = syntax.parse(file)
    nodes = list(walk(root))
    imports = tuple(_use(syntax.imported(node), node) for node in nodes if node.type == "import_declaration")
    full_names = {use.what.rpartition(".")[2]: use.what for use in imports}
    return Details(
        constructs=tuple(_constructs(nodes)),
        calls=tuple(_call(node, full_names) for node in nodes if node.type in syntax.CALLS),
        imports=imports,
        names=tuple(_use(text(node), node) for node in nodes if node.type in syntax.NAMES),
        concrete_collections=tuple(_concrete_collections(nodes)),
        bodies=tuple(_bodies(nodes, BodyLayout(root, _GRAMMAR))),
    )


def _use(what: str, node: Node, words: str = "") -> Use:
    return Use(what, line(node), words, node.start_byte)


def _constructs(nodes: list[Node]) -> Iterator[Use]:
    breakable: list[Node] = []
    for node in nodes:
        constructs, words = _CONSTRUCTS.get(node.type, ((), ""))
        yield from (_use(construct, node, words) for construct in constructs)
        while breakable and breakable[-1].end_byte <= node.start_byte:
            breakable.pop()
        if node.type in _LOOPS or node.type == "switch_expression":
            breakable.append(node)
        elif node.type == "break_statement" and (parts(node) or (breakable and breakable[-1].type in _LOOPS)):
            yield _use("break", node, "break")  # The one that ends a case is no choice of the student's.
        elif node.type == "field_declaration" and syntax.modifiers(node) & {"static", "final"} == {"static"}:
            yield _use("global", node, "a static field that can change, which counts as a global variable")


def _call(node: Node, full_names: dict[str, str]) -> Use:
    receiver = node.children[0] if node.type == "method_reference" else node.child_by_field_name("object")
    if receiver is None or receiver.type == "this" or node.children[-1].type == "new":
        dotted = syntax.called(node)
    elif receiver.type in syntax.NAMES or receiver.type == "field_access":
        dotted = f"{''.join(text(receiver).split())}.{syntax.called(node)}"
    else:
        dotted = f".{syntax.called(node)}"
    first, dot, rest = dotted.partition(".")
    return _use(full_names.get(first, first) + dot + rest, node)


def _concrete_collections(nodes: list[Node]) -> Iterator[Use]:
    shuffled = {
        text(argument).rpartition(".")[2]
        for node in nodes
        if node.type == "method_invocation" and part(node, "name") == "shuffle"
        for argument in parts(node.child_by_field_name("arguments"))
    }
    for node in nodes:
        written = node.child_by_field_name("type") if node.type in _TYPED else None
        if written is None:
            continue
        names = {part(one, "name") for one in [node, *node.children_by_field_name("declarator")]}
        for one in walk(written):
            name = text(one) if one.type == "type_identifier" else ""
            # Shuffling needs a List. No interface is both that and a Deque, so a shuffled LinkedList is fair.
            if name in _INTERFACE_OF and not (name == "LinkedList" and names & shuffled):
                yield _use(name, one, _INTERFACE_OF[name])


def _bodies(nodes: list[Node], layout: BodyLayout) -> Iterator[Body]:
    fields = _declared_types(node for node in nodes if node.type in syntax.FIELDS)
    owners: list[Node] = []
    for node in nodes:
        while owners and owners[-1].end_byte <= node.start_byte:
            owners.pop()
        if node.type in syntax.CLASSES or node.type == "class_body":
            owners.append(node)
        elif node.type in syntax.METHODS and (block := node.child_by_field_name("body")):
            named = (part(one, "name") for one in owners[::-1][:2] if one.type in syntax.CLASSES)
            yield _body(node, block, layout, next(named, f"class at {owners[-1].start_byte if owners else 0}"), fields)


def _body(method: Node, block: Node, layout: BodyLayout, owner: str, fields: dict[str, str]) -> Body:
    name, found = part(method, "name"), list(statements(block, _GRAMMAR))
    inside = list(walk(block, _GRAMMAR.declarations))
    parameters = [one for one in parts(method.child_by_field_name("parameters")) if one.type != "receiver_parameter"]
    types = ChainMap({"this": owner}, _declared_types([*parameters, *inside]), fields)
    any_number = any(one.type == "spread_parameter" for one in parameters)
    return Body(
        name,
        line(method.child_by_field_name("name") or method),
        tuple(statement for _, statement in found),
        layout.length(span(block)[1:-1]),
        layout.commented(span(method)),
        stub=all(_gives_up(node) for node, _ in found),
        boilerplate=name in ("equals", "hashCode"),
        owner=owner,
        constructor=method.type != "method_declaration",
        span=span(method),
        extent=extent(method),
        tokens=tokens_of(method, _GRAMMAR),
        parameters=None if any_number else tuple(map(_declared_type, parameters)),
        calls=tuple(
            _resolved_call(node, types) for node in inside if node.type in ("method_invocation", "method_reference")
        ),
    )


def _declared_type(node: Node) -> str:
    return re.sub(r"<.*>|\s", "", part(node, "type")[:200])


def _declared_types(nodes: Iterable[Node]) -> dict[str, str]:
    """Of each variable by its name. A name that is declared with two types has none."""
    types: dict[str, str] = {}
    for node in nodes:
        if node.type in _VARIABLES:
            for name in {part(one, "name") for one in node.children_by_field_name("declarator") or [node]}:
                kind = _declared_type(node)
                types[name] = kind if types.get(name, kind) == kind != "var" else ""
    return types


def _type_of(value: Node, types: Mapping[str, str]) -> str:
    """Empty unless it is plain to see."""
    while value.type == "binary_expression" and part(value, "operator") in "+-*/%" and _is_whole(value.children[-1]):
        value = value.children[0]
    if value.type in ("cast_expression", "object_creation_expression"):
        return _declared_type(value)
    if value.type in ("identifier", "this", "field_access"):
        return types.get(part(value, "field") or text(value), "")
    return "int" if _is_whole(value) else "String" if value.type == "string_literal" else ""


def _is_whole(value: Node) -> bool:
    return value.type == "decimal_integer_literal" and text(value).isdecimal()


def _resolved_call(call: Node, types: Mapping[str, str]) -> Call:
    is_reference = call.type == "method_reference"
    receiver = call.children[0] if is_reference else call.child_by_field_name("object")
    given = (
        None if is_reference else tuple(_type_of(one, types) for one in parts(call.child_by_field_name("arguments")))
    )
    name, at = syntax.called(call), line(call)
    if receiver is None:
        return Call(name, at, types["this"], given, unqualified=True)
    written = text(receiver) if receiver.type in (*syntax.NAMES, "super") else ""
    is_class = written == "super" or (written[:1].isupper() and written not in types)
    on = written if is_class else _type_of(receiver, types) or None
    return Call(name, at, on, given, library_like=name in _LIBRARY_METHODS)


def _gives_up(statement: Node) -> bool:
    if statement.type == "throw_statement" or text(statement) == "super();":
        return True
    return statement.type == "return_statement" and all(_is_fixed(value) for value in parts(statement))


def _is_fixed(value: Node) -> bool:
    if value.type == "unary_expression":
        return all(operand.type in _LITERALS for operand in parts(value))
    empty = value.type == "object_creation_expression" or part(value, "object") in ("List", "Set", "Collections")
    return value.type in _LITERALS or part(value, "object") == "super" or (empty and part(value, "arguments") == "()")
