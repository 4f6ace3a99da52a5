"""The syntax trees of C and C++, and the few things that every reader of them needs."""

import re
from functools import lru_cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from grader.intake.submission import SourceFile
from grader.source.syntax import MOST_PARSED, encoded, parts, text, walk

CLASSES = frozenset({"class_specifier", "struct_specifier", "union_specifier"})
NAMES = frozenset({"identifier", "type_identifier", "field_identifier", "operator_name", "destructor_name"})
MACROS = frozenset({"preproc_def", "preproc_function_def"})
_UNTYPED_FUNCTION = re.compile(
    r"(?:\A|[;}>/\d]\s{0,99}\n)(?!(?:if|for|while|switch)\b)[a-z]\w* ?\([^;()]{0,200}\)\s*\{"
)
_CONDITION = re.compile(r"\s*#\s*(if 0\b(?!\s*\|)|if|el|endif)")
# The parser's memory grows with the square of a run like `a < a < a`, which may be templates or comparisons.
_MOST_ANGLES = 2500
# It also reads to the end of the file for each comment that is never closed.
_MOST_UNCLOSED = 50


def parsed_part(file: SourceFile) -> str:
    """All of any file written by hand."""
    source = file.text[:MOST_PARSED]
    angles = [found.start() for found in re.finditer(r"(?<!<)<(?![<=])", source)]
    closed, closer, rest = source[: min(angles[_MOST_ANGLES:], default=None)].rpartition("*/")
    return closed + closer + "/*".join(rest.split("/*", _MOST_UNCLOSED)[:_MOST_UNCLOSED])


def parse(file: SourceFile, language: str, only: Node | None = None) -> Node:
    """`only` is the text of a macro, which the grammar leaves unread."""
    grammar, source = _prepared(file, language)
    parser = Parser(grammar, included_ranges=[only.range]) if only else Parser(grammar)
    return parser.parse(source).root_node


@lru_cache(maxsize=2)
def _prepared(file: SourceFile, language: str) -> tuple[Language, bytes]:
    if language == "c" and _UNTYPED_FUNCTION.search(file.text[:MOST_PARSED]):
        language = "cpp"  # Old C leaves out `int`, as in `main() {`. Only this grammar reads that, as a constructor.
    return Language(import_module(f"tree_sitter_{language}").language()), _without_dead_code(parsed_part(file))


def _without_dead_code(source: str) -> bytes:
    """What `#if 0` turns off is blanked. Everything else keeps its place."""
    lines, depth = [], 0
    for row in source.split("\n"):
        word = found[1] if (found := _CONDITION.match(row)) else ""
        if depth == 1 and word in ("el", "endif"):
            depth = 0
            row = (row[: row.index("#")] + "#if 1").ljust(len(encoded(row))) if word == "el" else _blank(row)
        elif depth or word == "if 0":
            depth += word.startswith("if") - (word == "endif")
            row = _blank(row)
        lines.append(row)
    return encoded("\n".join(lines))


def _blank(row: str) -> str:
    return " " * len(encoded(row))


def declarators(node: Node) -> list[Node]:
    """The layers of a declarator from the outside in, as in `*name[3] = {0}`. The last is the name, if it has one."""
    layers = [node]
    while layers[-1].type.endswith("_declarator"):
        inner = layers[-1].child_by_field_name("declarator")
        if inner is None and layers[-1].type.startswith(("parenthesized", "reference")):
            inner = next(reversed(parts(layers[-1])), None)
        if inner is None:
            break
        layers.append(inner)
    return layers


def function_heading(declarator: Node | None) -> Node | None:
    """The layer with the name and the parameters, if this declares a function and not a pointer to one."""
    layers = declarators(declarator) if declarator else []
    return layers[-2] if len(layers) > 1 and layers[-2].type == "function_declarator" else None


def scoped_name(node: Node | None) -> tuple[str, str]:
    """`geometry::Shape<int>::area` is `Shape` and `area`."""
    scope = ""
    while node and node.type in ("qualified_identifier", "template_function", "template_method", "template_type"):
        if node.type == "qualified_identifier":
            scope = text(node.child_by_field_name("scope")).partition("<")[0]
        node = node.child_by_field_name("name")
    if node and node.type in CLASSES:
        node = node.child_by_field_name("name")
    return scope, "".join(text(node).split())


def variables(declaration: Node) -> list[Node]:
    """The names of the variables, fields or parameters that it declares."""
    every = declaration.children_by_field_name("declarator")
    return [declarators(one)[-1] for one in every if not function_heading(one)]


def is_constant(declaration: Node) -> bool:
    """`const char *name` counts, as it does for those who write it."""
    closed = {"initializer_list", "field_declaration_list", "template_argument_list", "parameter_list"}
    return any(node.type in ("const", "constexpr") for node in walk(declaration, closed))


def has_word(declaration: Node, word: str) -> bool:
    return any(node.type == "storage_class_specifier" and text(node) == word for node in declaration.children)


def class_name(node: Node) -> str:
    """A struct with no name of its own goes by that of its typedef."""
    name = node.child_by_field_name("name")
    if name is None and node.parent and node.parent.type == "type_definition":
        name = node.parent.child_by_field_name("declarator")
    return scoped_name(name)[1]
