"""What the bodies in a Python file hold."""

import builtins
import io
from collections import ChainMap, deque
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python.source import syntax
from grader.source.bodies import BodyLayout, Grammar, statements, tokens_of
from grader.source.details import Body, Call, Details, Use
from grader.source.syntax import extent, line, part, parts, span, text, walk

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
_LINKS = ("left", "right", "next", "rest", "child", "parent", "node")
"""What holds another node of a structure, and so is no list or text."""
_LIBRARY_METHODS = frozenset(name for kind in (list, dict, set, str, deque, io.StringIO) for name in dir(kind))


def details(file: SourceFile) -> Details:
    root = syntax.parse(file)
    nodes = [node for node in walk(root) if node.is_named]
    imported = [(*pair, node) for node in nodes if node.type in syntax.IMPORTS for pair in syntax.imported(node)]
    full_names = {bound: dotted for dotted, bound, _ in imported}
    bound = {*full_names, *_bound_names(nodes)}
    return Details(
        constructs=tuple(
            Use(construct, line(node), _CONSTRUCTS[node.type][1], node.start_byte)
            for node in nodes
            if node.type in _CONSTRUCTS and not syntax.is_main_block(node)
            for construct in _CONSTRUCTS[node.type][0]
        ),
        calls=tuple(_call(node, full_names, bound) for node in nodes if node.type == "call"),
        imports=tuple(Use(dotted, line(node), at=node.start_byte) for dotted, _, node in imported),
        names=tuple(_names(nodes, full_names)),
        bodies=tuple(_bodies(root, nodes, _made_as(nodes), set(full_names))),
    )


def _names(nodes: list[Node], full_names: dict[str, str]) -> Iterator[Use]:
    for node in nodes:
        if node.type == "identifier":
            yield Use(full_names.get(text(node), text(node)).rpartition(".")[2], line(node), at=node.start_byte)


def _bound_names(nodes: list[Node]) -> Iterator[str]:
    """Those that can hide a built-in function. A method cannot."""
    methods = set()
    for node in nodes:
        if node.type == "class_definition":
            methods |= {(one.child_by_field_name("definition") or one).id for one in parts(node.children[-1])}
        elif node.type == "function_definition" and node.id not in methods:
            yield part(node, "name")
        elif node.type == "assignment" and node.children[-1].type == "lambda":
            yield part(node, "left")


def _call(node: Node, full_names: dict[str, str], bound: set[str]) -> Use:
    words: list[str] = []
    function = node.child_by_field_name("function")
    while function and function.type == "attribute":
        words.append(part(function, "attribute"))
        function = function.child_by_field_name("object")
    first = text(function) if function and function.type == "identifier" else ""
    whose = ""
    if not words and first not in full_names:
        whose = "own" if first in bound else "library" if hasattr(builtins, first) else ""
    if not (words and first in _SELVES):
        words.append(full_names.get(first, first))
    return Use(".".join(words[::-1]), line(node), whose, node.start_byte)


def _made_as(nodes: list[Node]) -> dict[str, str]:
    """For each attribute or variable, the class whose constructor fills it, as in `self.left = Node(value)`."""
    made: dict[str, str] = {}
    for node in nodes:
        value, target = node.children[-1] if node.type == "assignment" else None, node.child_by_field_name("left")
        while value and value.type == "boolean_operator":
            value = value.children[-1]
        function = value.child_by_field_name("function") if value else None
        if target and function and (kind := _last_name(function))[:1].isupper():
            name = _last_name(target)
            made[name] = kind if made.get(name, kind) == kind else ""
    return made


def _last_name(node: Node) -> str:
    return text(node) if node.type == "identifier" else part(node, "attribute")


def _bodies(root: Node, nodes: list[Node], made_as: dict[str, str], imported: set[str]) -> Iterator[Body]:
    layout = BodyLayout(root, _GRAMMAR)
    top = list(statements(root, _GRAMMAR))
    # Beside definitions, constants and the lines that start the program are what a starter already has.
    scaffolding = any(node.type in _GRAMMAR.declarations for node in nodes) and all(
        statement.plain or syntax.is_main_block(node) for node, statement in top
    )
    yield Body(
        "",
        1,
        tuple(statement for _, statement in top),
        0,
        commented=True,
        stub=scaffolding,
        tokens=tokens_of(root, _GRAMMAR),
    )
    owners: list[Node] = []
    first_lines: dict[int, int] = {}
    for node in nodes:
        while owners and owners[-1].end_byte <= node.start_byte:
            owners.pop()
        if node.type == "decorated_definition":
            first_lines[node.named_children[-1].id] = line(node)
        elif node.type == "function_definition" and (block := node.child_by_field_name("body")):
            body = _body(node, block, layout, owners, first_lines.get(node.id, line(node)))
            classes = [part(one, "name") for one in owners if one.type == "class_definition"]
            selves = dict.fromkeys(_SELVES, classes[-1]) if classes else {}
            yield replace(body, calls=tuple(_calls(block, ChainMap(selves, made_as), imported)))
        if node.type in ("class_definition", "function_definition"):
            owners.append(node)


def _body(function: Node, block: Node, layout: BodyLayout, around: list[Node], first_line: int) -> Body:
    name, found = part(function, "name"), list(statements(block, _GRAMMAR))
    local = bool(around) and around[-1].type == "function_definition"
    return Body(
        name,
        line(function),
        tuple(statement for _, statement in found),
        layout.length(span(block)),
        layout.commented(range(first_line, span(function).stop)),
        stub=all(_gives_up(node) for node, _ in found),
        boilerplate=name in ("__eq__", "__hash__"),
        owner=part(around[-1], "name") if around and not local else "",
        local=local,
        span=span(function),
        extent=extent(function),
        tokens=tokens_of(function, _GRAMMAR),
    )


def _calls(block: Node, types: Mapping[str, str], imported: set[str]) -> Iterator[Call]:
    for node in walk(block, _GRAMMAR.declarations):
        called = node.child_by_field_name("function") if node.type == "call" else None
        if called and called.type == "identifier":
            yield Call(text(called), line(called), "")
            given = parts(node.child_by_field_name("arguments")) if text(called) in ("map", "filter") else []
            yield from (Call(text(one), line(one), "") for one in given[:1] if one.type == "identifier")
        elif called and (receiver := called.child_by_field_name("object")):
            name, holder = _last_name(called), _last_name(receiver)
            on = types.get(holder) or (holder if holder[:1].isupper() else None)
            if receiver.type == "call" and part(receiver, "function") == "super":
                on = "super"
            like = (name in _LIBRARY_METHODS and holder.strip("_") not in _LINKS) or holder in imported
            yield Call(name, line(called), on, receiver=holder, library_like=like)


def _gives_up(statement: Node) -> bool:
    if statement.type in ("pass_statement", "raise_statement"):
        return True
    return statement.type in ("return_statement", "expression_statement") and all(map(_is_fixed, parts(statement)))


def _is_fixed(value: Node) -> bool:
    if value.type in _LITERALS:
        return not any(one.type == "interpolation" for one in value.children)
    empty = ("[]", "{}", "()", "-1", "NotImplemented", "list()", "set()", "dict()", "deque()", "super().__init__()")
    return text(value) in empty
