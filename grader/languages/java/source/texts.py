"""The text that each Java statement holds."""

import re
import textwrap
from collections.abc import Mapping

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source import syntax
from grader.source.details import Texts
from grader.source.strings import Elements, Number, StringReader, joined
from grader.source.syntax import part, parts, text, walk

# These two read the inside of a string that the parser has already found.
_ESCAPE = re.compile(r"\\(u+[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_PLACEHOLDER = re.compile(r"%(?:(\d{1,3})\$)?[-#+ 0,(<\d.]{0,12}([a-zA-Z%])")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_DECLARATIONS = syntax.FIELDS | {"local_variable_declaration"}
_TESTS = frozenset({"if_statement", "while_statement", "do_statement"})
_SIMPLE = frozenset({"return_statement", "throw_statement", "yield_statement", "explicit_constructor_invocation"})


def texts(file: SourceFile, known: Mapping[str, str]) -> Texts:
    reader = _Reader(file, known)
    method_ends = 0
    for node in walk(syntax.parse(file)):
        inside = node.start_byte < method_ends
        if not inside:
            reader.variables.clear()
        if node.type in syntax.METHODS or node.type in ("block", "static_initializer"):
            method_ends = max(method_ends, node.end_byte)
        elif node.type == "formal_parameter":
            reader.store(part(node, "name"), None, local=True)
        elif node.type in _DECLARATIONS:
            reader.declare(node, local=inside)
        elif node.type == "expression_statement" and parts(node):
            reader.run(parts(node)[0])
        elif node.type in _SIMPLE or node.type == "enum_constant":
            reader.record(node, reader.in_a_row(one for one in parts(node) if one != node.child_by_field_name("name")))
        elif node.type == "lambda_expression":
            reader.record(node, reader.value(node.child_by_field_name("body")))
        elif node.type in _TESTS and (condition := node.child_by_field_name("condition")):
            calls = any(one.type == "method_invocation" for one in walk(condition))
            reader.record(condition, reader.value(condition) if calls else None)
    return reader.texts()


class _Reader(StringReader):
    def declare(self, node: Node, local: bool) -> None:
        for declarator in node.children_by_field_name("declarator"):
            value = self.value(declarator.child_by_field_name("value"))
            self.store(part(declarator, "name"), value, local=local, fixed="final" in syntax.modifiers(node))
            self.record(declarator, value)

    def run(self, node: Node) -> None:
        value, target = self.value(node), None
        if node.type == "assignment_expression":
            target = node.child_by_field_name("left")
        elif part(node, "name") == "append":
            target = node
            while target and target.type == "method_invocation":
                target = target.child_by_field_name("object")
        if target and target.type == "identifier":
            self.store(text(target), value, local=text(target) in self.variables)
        elif target and target.type == "field_access":
            self.store(part(target, "field"), value, local=False)
        self.record(node, value)

    def evaluate(self, node: Node) -> str | None:
        match node.type:
            case "string_literal" | "character_literal":
                return _literal(text(node))
            case "decimal_integer_literal":
                return Number(text(node))
            case "identifier":
                return self.lookup(text(node))
            case "field_access":
                return self.constant(part(node, "field"))
            case "binary_expression" if part(node, "operator") == "+":
                return self.added(node)
            case "assignment_expression" if part(node, "operator") == "=":
                return self.value(node.child_by_field_name("right"))
            case "cast_expression" if (part(node, "type"), part(node, "value")) == ("char", "10"):
                return "\n"
            case "array_initializer":
                return Elements.of(map(self.value, parts(node)))
            case "method_invocation":
                return self._call(node)
            case "block" | "class_body" | "switch_block" | "lambda_expression":
                return None  # Their statements are read on their own.
        return self.in_a_row(parts(node))

    def _call(self, node: Node) -> str | None:
        name, receiver = part(node, "name"), node.child_by_field_name("object")
        arguments = parts(node.child_by_field_name("arguments"))
        if name == "lineSeparator":
            return "\n"
        if name == "getProperty" and arguments:
            return "\n" if self.value(arguments[0]) == "line.separator" else None
        if name == "join" and arguments:
            return joined(self.value(arguments[0]), map(self.value, arguments[1:]))
        if name in ("of", "asList"):
            return Elements.of(map(self.value, arguments))
        if name == "formatted":
            return _formatted([self.value(one) for one in (receiver, *arguments)])
        if name in ("format", "printf", "readLine") and arguments:
            return _formatted([self.value(one) for one in arguments[text(arguments[0]).startswith("Locale.") :]])
        if name == "append":
            return self._appended(node)
        return self.in_a_row([receiver, *arguments])

    def _appended(self, node: Node) -> str:
        pieces: list[Node] = []
        while part(node, "name") == "append" and (receiver := node.child_by_field_name("object")):
            pieces += parts(node.child_by_field_name("arguments"))[:1]
            node = receiver
        first = parts(node.child_by_field_name("arguments")) if part(node, "name") == "append" else [node]
        return "".join(self.value(one) or "" for one in [*first, *pieces[::-1]])


def _literal(source: str) -> str:
    inside = source[1:-1]
    if source.startswith('"""'):
        # The closing quotes count towards the indentation, so they stay until it is taken off.
        rows = textwrap.dedent(source.partition("\n")[2])[:-3].split("\n")
        inside = "\n".join(row.rstrip(" \t") for row in rows)
    return _ESCAPE.sub(_unescaped, inside).replace("\r\n", "\n")


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) > 4:
        return chr(int(code[-4:], 16))
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)


def _formatted(values: list[str | None]) -> str | None:
    pattern, *arguments = values
    if pattern is None:
        return joined("", arguments) or None
    unused = iter(arguments)

    def filled(found: re.Match[str]) -> str:
        if found[2] in "n%":
            return "\n" if found[2] == "n" else "%"
        return (next(iter(arguments[int(found[1]) - 1 :]), None) if found[1] else next(unused, None)) or ""

    return _PLACEHOLDER.sub(filled, pattern)
