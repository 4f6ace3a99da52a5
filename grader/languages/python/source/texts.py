"""The text that each Python statement holds."""

import re
import textwrap
from collections.abc import Mapping
from contextlib import suppress

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python.source import syntax
from grader.source.details import Texts
from grader.source.strings import Elements, Number, StringReader, joined
from grader.source.syntax import part, parts, text, walk

# These two read the inside of a string that the parser has already found.
_PERCENT = re.compile(r"%[-#+ \d.]{0,12}([a-zA-Z%])")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w{0,80})[^{}]{0,80}\}")
_HEADS = {"if_statement": "condition", "elif_clause": "condition", "while_statement": "condition"}


def texts(file: SourceFile, known: Mapping[str, str]) -> Texts:
    reader = _Reader(file, known)
    function_ends = 0
    for node in walk(syntax.parse(file)):
        inside = node.start_byte < function_ends
        if not inside:
            reader.variables.clear()
        if node.type == "function_definition":
            function_ends = max(function_ends, node.end_byte)
        elif node.type == "parameters":
            reader.take_parameters(node)
        elif node.type == "import_from_statement":
            for dotted, bound in syntax.imported(node):
                reader.store(bound, reader.member(dotted.rpartition(".")[2]), local=inside)
        elif node.type == "expression_statement" and parts(node) and not syntax.is_docstring(node):
            reader.run(node, local=inside)
        elif node.type in ("return_statement", "raise_statement", "assert_statement"):
            reader.record(node, reader.in_a_row(parts(node)))
        elif node.type in _HEADS:  # As in `while int(input("Guess: ")) != secret:`.
            condition = node.child_by_field_name("condition")
            if condition and any(one.type == "call" for one in walk(condition)):
                reader.record(node, reader.value(condition))
    return reader.texts()


class _Reader(StringReader):
    def take_parameters(self, node: Node) -> None:
        for one in parts(node):
            name = text(one.named_children[0] if one.named_children else one)
            self.store(name, self.value(one.child_by_field_name("value")), local=True)

    def run(self, statement: Node, local: bool) -> None:
        whole, node = self.in_a_row(parts(statement)), parts(statement)[0]
        if node.type in ("assignment", "augmented_assignment"):
            for target, source in syntax.assigned(node):
                value = self.value(source) if node.type == "assignment" else whole
                if target.type in ("identifier", "attribute"):
                    self.store(syntax.simple_name(target), value, local=local and target.type == "identifier")
        self.record(statement, whole)

    def member(self, name: str) -> str | None:
        return "\n" if name == "linesep" else self.constant(name)

    def evaluate(self, node: Node) -> str | None:
        match node.type:
            case "string":
                return "".join(self._piece(one) for one in node.children).replace("\r\n", "\n")
            case "integer":
                return Number(text(node))
            case "identifier":
                return self.lookup(text(node))
            case "attribute":
                return self.member(part(node, "attribute"))
            case "binary_operator" if part(node, "operator") == "+":
                return self.added(node)
            case "binary_operator" if part(node, "operator") == "%":
                return self._percent(node)
            case "assignment":
                return self.value(node.child_by_field_name("right"))
            case "keyword_argument" | "named_expression":
                return self.value(node.child_by_field_name("value"))
            case "list" | "tuple" | "expression_list":
                return Elements.of(map(self.value, parts(node)))
            case "call":
                return self._call(node)
        return self.in_a_row(parts(node))

    def _piece(self, node: Node) -> str:
        if node.type == "interpolation":
            return self.value(node.child_by_field_name("expression")) or ""
        if node.type != "string_content":
            return ""
        source, result, done = node.text or b"", "", 0
        for escape in node.named_children:
            result += source[done : escape.start_byte - node.start_byte].decode(errors="replace") + _unescaped(escape)
            done = escape.end_byte - node.start_byte
        return result + source[done:].decode(errors="replace")

    def _percent(self, node: Node) -> str | None:
        pattern, given = (self.value(node.child_by_field_name(side)) for side in ("left", "right"))
        if pattern is None or isinstance(pattern, Number):
            return None
        unused = iter(given.items if isinstance(given, Elements) else [given or ""])
        return _PERCENT.sub(lambda found: "%" if found[1] == "%" else next(unused, ""), pattern)

    def _call(self, node: Node) -> str | None:
        function = node.child_by_field_name("function")
        name, receiver = syntax.simple_name(function), function.child_by_field_name("object") if function else None
        arguments = parts(node.child_by_field_name("arguments"))
        ordered = [one for one in arguments if one.type != "keyword_argument"]
        if name == "chr" and [text(one) for one in arguments] == ["10"]:
            return "\n"
        if name == "str" and arguments:
            return self.value(arguments[0])
        if name in ("dedent", "cleandoc") and arguments:
            first, newline, rest = (self.value(arguments[0]) or "").partition("\n")
            return (
                textwrap.dedent(first + newline + rest) if name == "dedent" else first + newline + textwrap.dedent(rest)
            )
        if name not in ("print", "join", "format"):
            return self.in_a_row([receiver, *arguments])
        values = [self.value(one) for one in ordered]
        keyed = {part(one, "name"): self.value(one) for one in arguments if one.type == "keyword_argument"}
        if name == "join":
            return joined(self.value(receiver), values)
        if name == "format":
            return _formatted(self.value(receiver), values, keyed)
        if all(value is None or isinstance(value, Number) for value in values):
            return keyed.get("end")
        return joined(keyed.get("sep", " "), values) + (keyed.get("end") or "")


def _unescaped(node: Node) -> str:
    if node.type == "escape_interpolation":
        return text(node)[:1]
    with suppress(UnicodeError):
        return (node.text or b"").decode("unicode_escape")
    return text(node)


def _formatted(pattern: str | None, values: list[str | None], keyed: dict[str, str | None]) -> str | None:
    unused = iter(values)
    by_name = {str(index): value for index, value in enumerate(values)} | keyed

    def filled(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        return (by_name.get(found[1]) if found[1] else next(unused, None)) or ""

    return None if pattern is None else _BRACES.sub(filled, pattern)
