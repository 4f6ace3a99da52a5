"""Java's tokens, for comparing submissions."""

import re

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source.syntax import ANNOTATIONS, CLASSES, COMMENTS, FIELDS, METHODS, parse
from grader.languages.tokens import NAME, NUMBER, STRING, VARIABLE, Grammar, Tokens, Write, read_tokens

_NUMBERS = ("decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point")
_FALSE = re.compile(rb"\(\s*(false|0\s*==\s*1|1\s*==\s*[02]|0\s*>\s*1|1\s*<\s*0|1\s*>\s*2)\s*\)")
# Making a collection or a text does nothing by itself, but a student's constructor may run the whole program.
_CALL = re.compile(rb"\b(?!(String|StringBuilder|Object|Random)\b)\w+\s*\(")


def _variables(declaration: Node) -> list[Node]:
    return [declarator.children[0] for declarator in declaration.children_by_field_name("declarator")]


def _declares(node: Node) -> list[Node]:
    if node.type in FIELDS:
        return _variables(node)
    return node.children[:1] if node.type == "type_parameter" else node.children_by_field_name("name")


def _write(statement: Node) -> Write | None:
    if _CALL.search(statement.text or b""):
        return None
    if statement.type == "local_variable_declaration":
        return _variables(statement), True
    change = statement.children[0]
    if change.type in ("assignment_expression", "update_expression"):
        target = change.named_children[0]
        return ([target], False) if target.type == "identifier" else None
    return None


def _never_runs(statement: Node) -> bool:
    condition = statement.child_by_field_name("condition")
    return bool(condition and _FALSE.fullmatch(condition.text or b"") and statement.child_count <= 3)


_GRAMMAR = Grammar(
    kinds={
        "identifier": VARIABLE,
        "type_identifier": NAME,
        "string_literal": STRING,
        "character_literal": STRING,
        **{f"{number}_literal": NUMBER for number in _NUMBERS},
    },
    ignored=frozenset({"package_declaration", "import_declaration", "modifiers", "throws", "{", "}", *ANNOTATIONS}),
    comments=COMMENTS,
    passages=frozenset({*CLASSES, *METHODS, *FIELDS}),
    statements=frozenset({"local_variable_declaration", "expression_statement", "if_statement", "while_statement"}),
    declarations=frozenset({*CLASSES, *FIELDS, "method_declaration", "enum_constant", "type_parameter"}),
    declares=_declares,
    write=_write,
    never_runs=_never_runs,
    is_comment=lambda statement: False,
    own_object=b"this",
)


def tokens(file: SourceFile) -> Tokens:
    return read_tokens(file, parse(file), _GRAMMAR)
