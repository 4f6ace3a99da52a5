"""Python's tokens, for comparing submissions. A notebook gives those of its code cells."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python.source.notebook import opened
from grader.languages.python.source.syntax import IMPORTS, is_docstring, parse
from grader.languages.tokens import NUMBER, STRING, VARIABLE, Grammar, Tokens, Write, read_tokens

_DEFINITIONS = frozenset({"function_definition", "class_definition"})
_TRIMMINGS = frozenset({"decorator", "type", "->", ":", ";", "string_start", "string_end", "line_continuation"})
_FALSE = re.compile(rb"\(?\s*(False|None|0|0\s*==\s*1|1\s*==\s*[02]|0\s*>\s*1|1\s*<\s*0|1\s*>\s*2)\s*\)?")
_CALL = re.compile(rb"[\w\])]\(")


def _is_in_a_class(statement: Node) -> bool:
    owner = statement.parent and statement.parent.parent
    return owner is not None and owner.type == "class_definition"


def _declares(node: Node) -> list[Node]:
    if node.type == "function_definition":
        return node.children_by_field_name("name")
    if node.type == "class_definition":
        statements = [statement for body in node.children_by_field_name("body") for statement in body.children]
        fields = [left for one in statements for part in one.children for left in part.children_by_field_name("left")]
        return node.children_by_field_name("name") + fields
    return node.children[0].children_by_field_name("attribute")


def _write(statement: Node) -> Write | None:
    change = statement.children[0]
    if change.type not in ("assignment", "augmented_assignment") or change.children[0].type != "identifier":
        return None
    if _CALL.search(change.text or b"") or change.children[-1].type == "assignment" or _is_in_a_class(statement):
        return None
    return change.children[:1], True


def _never_runs(statement: Node) -> bool:
    condition = statement.child_by_field_name("condition")
    never = condition and _FALSE.fullmatch(condition.text or b"")
    return bool(never and not statement.child_by_field_name("alternative"))


_GRAMMAR = Grammar(
    kinds={"identifier": VARIABLE, "string_content": STRING, "integer": NUMBER, "float": NUMBER},
    ignored=IMPORTS | _TRIMMINGS | {"pass_statement"},
    comments=frozenset({"comment"}),
    passages=_DEFINITIONS,
    statements=frozenset({"expression_statement", "if_statement", "while_statement"}),
    declarations=_DEFINITIONS | {"assignment"},
    declares=_declares,
    write=_write,
    never_runs=_never_runs,
    is_comment=is_docstring,
    own_object=b"self",
)


def tokens(files: Sequence[SourceFile]) -> list[Tokens]:
    return [read_tokens(file, parse(file), _GRAMMAR) for file in opened(files)]
