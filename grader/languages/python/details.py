"""What the bodies in a Python file hold."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python import syntax
from grader.source.bodies import BodyLayout, Grammar, statements
from grader.source.details import Body, Details, Use
from grader.source.syntax import line, part, parts, span, text, walk

_LITERALS = frozenset({"string", "concatenated_string", "integer", "float", "true", "false", "none", "ellipsis"})
_KEYWORDS = ["expression", "if", "while", "for", "return", "break", "continue", "raise", "try", "with", "assert"]
_GRAMMAR = Grammar(
    statements=frozenset(
        {f"{word}_statement" for word in (*_KEYWORDS, "match", "delete", "pass")}
        | {f"{word}_clause" for word in ("elif", "else", "except", "finally", "case")}
    ),
    blocks=frozenset({"block"}),
    declarations=frozenset({"function_definition", "class_definition", "decorated_definition"}),
    operands=_LITERALS | {"identifier", "type", "case_pattern"},
    plain=frozenset({*"()[]{}=:,.", "()", "return", "break", "raise", "pass", "match", "case", "try"}),
    is_comment=lambda node: node.type == "comment" or syntax.is_docstring(node),
)
_CONSTRUCTS = {
    "lambda": (("lambda",), "a lambda"),
    "for_statement": (("for", "loop"), "a for loop"),
    "while_statement": (("while", "loop"), "a while loop"),
    "for_in_clause": (("comprehension", "loop"), "a comprehension, which is a kind of loop"),
    "break_statement": (("break",), "break"),
    "continue_statement": (("continue",), "continue"),
    "global_statement": (("global",), "a global variable"),
    "if_statement": (("if",), "an if statement"),
    "match_statement": (("switch",), "a match statement"),
    "conditional_expression": (("conditional",), "a conditional expression"),
    "try_statement": (("try",), "a try statement"),
}
_SELVES = ("self", "cls")


def details(file: SourceFile) -> Details:
    root = syntax.parse(file)
    nodes = [node for node in walk(root) if node.is_named]
    imported = [(*pair, line(node)) for node in nodes if node.type in syntax.IMPORTS for pair in syntax.imported(node)]
    full_names = {bound: dotted for dotted, bound, _ in imported}
    return Details(
        constructs=tuple(
            Use(construct, line(node), _CONSTRUCTS[node.type][1])
            for node in nodes
            if node.type in _CONSTRUCTS and not syntax.is_main_block(node)
            for construct in _CONSTRUCTS[node.type][0]
        ),
        calls=tuple(_call(node, full_names) for node in nodes if node.type == "call"),
        imports=tuple(Use(dotted, at) for dotted, _, at in imported),
        names=tuple(_names(nodes, full_names)),
        bodies=tuple(_bodies(root, nodes)),
    )


def _names(nodes: list[Node], full_names: dict[str, str]) -> Iterator[Use]:
    for node in nodes:
        if node.type == "identifier":
            yield Use(full_names.get(text(node), text(node)).rpartition(".")[2], line(node))


def _call(node: Node, full_names: dict[str, str]) -> Use:
    words: list[str] = []
    function = node.child_by_field_name("function")
    while function and function.type == "attribute":
        words.append(part(function, "attribute"))
        function = function.child_by_field_name("object")
    first = text(function) if function and function.type == "identifier" else ""
    if not (words and first in _SELVES):
        words.append(full_names.get(first, first))
    return Use(".".join(words[::-1]), line(node))


def _bodies(root: Node, nodes: list[Node]) -> Iterator[Body]:
    layout = BodyLayout(root, _GRAMMAR)
    top = list(statements(root, _GRAMMAR))
    # Beside definitions, constants and the lines that start the program are what a starter already has.
    scaffolding = any(node.type in _GRAMMAR.declarations for node in nodes) and all(
        statement.plain or syntax.is_main_block(node) for node, statement in top
    )
    yield Body("", 1, tuple(statement for _, statement in top), 0, commented=True, stub=scaffolding)
    owners: list[Node] = []
    first_lines: dict[int, int] = {}
    for node in nodes:
        while owners and owners[-1].end_byte <= node.start_byte:
            owners.pop()
        if node.type == "decorated_definition":
            first_lines[node.named_children[-1].id] = line(node)
        elif node.type == "function_definition" and (block := node.child_by_field_name("body")):
            owner = part(owners[-1], "name") if owners and owners[-1].type == "class_definition" else ""
            yield _body(node, block, layout, owner, first_lines.get(node.id, line(node)))
        if node.type in ("class_definition", "function_definition"):
            owners.append(node)


def _body(function: Node, block: Node, layout: BodyLayout, owner: str, first_line: int) -> Body:
    name, found = part(function, "name"), list(statements(block, _GRAMMAR))
    own_calls = []
    for node in walk(block, _GRAMMAR.declarations):
        called = node.child_by_field_name("function") if node.type == "call" else None
        if called and called.type == "identifier":
            own_calls.append(Use(f".{text(called)}", line(node)))
        elif called and (receiver := called.child_by_field_name("object")) and receiver.type == "identifier":
            holder = owner if text(receiver) in _SELVES else text(receiver)
            own_calls.append(Use(f"{holder}.{part(called, 'attribute')}", line(node)))
    return Body(
        name,
        line(function),
        tuple(statement for _, statement in found),
        layout.length(span(block)),
        layout.commented(range(first_line, span(function).stop)),
        stub=all(_gives_up(node) for node, _ in found),
        boilerplate=name in ("__eq__", "__hash__"),
        key=f"{owner}.{name}",
        own_calls=tuple(own_calls),
    )


def _gives_up(statement: Node) -> bool:
    if statement.type in ("pass_statement", "raise_statement"):
        return True
    return statement.type in ("return_statement", "expression_statement") and all(map(_is_fixed, parts(statement)))


def _is_fixed(value: Node) -> bool:
    if value.type in _LITERALS:
        return not any(one.type == "interpolation" for one in value.children)
    empty = ("[]", "{}", "()", "-1", "NotImplemented", "list()", "set()", "dict()", "deque()", "super().__init__()")
    return text(value) in empty
