"""The tokens of C and C++, for comparing submissions."""

import re

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.c.source import syntax
from grader.languages.tokens import NAME, NUMBER, STRING, VARIABLE, Grammar, Tokens, Write, read_tokens

_FALSE = re.compile(rb"\(\s*(0|false|0\s*==\s*1|1\s*==\s*[02]|0\s*>\s*1|1\s*<\s*0|1\s*>\s*2)\s*\)")
# A call, a stream or a step inside a statement does more than set its variable.
_EFFECT = re.compile(rb"\w\s*\(|<<|>>|=.*(\+\+|--)")


def _declares(node: Node) -> list[Node]:
    if node.type in ("function_definition", "field_declaration", "type_definition"):
        names = [syntax.declarators(one)[-1] for one in node.children_by_field_name("declarator")]
        return [one.child_by_field_name("name") or one for one in names]
    return node.children_by_field_name("name") if node.type not in syntax.CLASSES or node.child_count > 2 else []


def _write(statement: Node) -> Write | None:
    if _EFFECT.search(statement.text or b""):
        return None
    if statement.type == "declaration":
        return (names, True) if (names := syntax.variables(statement)) else None
    change = statement.children[0]
    if change.type in ("assignment_expression", "update_expression"):
        target = change.named_children[0]
        return ([target], False) if target.type == "identifier" else None
    return None


def _never_runs(statement: Node) -> bool:
    """A prototype is no code either: it comes and goes with the order of the functions."""
    if statement.type == "declaration":
        return not syntax.variables(statement) and bool(statement.parent and not statement.parent.parent)
    condition = statement.child_by_field_name("condition")
    return bool(condition and _FALSE.fullmatch(condition.text or b"") and statement.child_count <= 3)


_GRAMMAR = Grammar(
    kinds={
        **dict.fromkeys(("identifier", "field_identifier", "statement_identifier"), VARIABLE),
        **dict.fromkeys(("string_literal", "raw_string_literal", "char_literal"), STRING),
        "type_identifier": NAME,
        "number_literal": NUMBER,
        "->": ".",
    },
    ignored=frozenset(
        {"preproc_include", "preproc_call", "using_declaration", "namespace_identifier", "::", "{", "}"}
        | {"type_qualifier", "storage_class_specifier", "access_specifier"}
    ),
    comments=frozenset({"comment"}),
    passages=frozenset({"function_definition", "field_declaration", "type_definition", *syntax.MACROS}),
    statements=frozenset({"declaration", "expression_statement", "if_statement", "while_statement"}),
    declarations=syntax.CLASSES
    | syntax.MACROS
    | {"function_definition", "field_declaration", "type_definition", "enumerator"},
    declares=_declares,
    write=_write,
    never_runs=_never_runs,
    is_comment=lambda statement: False,
    own_object=b"this",
)


def tokens(file: SourceFile, language: str) -> Tokens:
    return read_tokens(file, syntax.parse(file, language), _GRAMMAR)
