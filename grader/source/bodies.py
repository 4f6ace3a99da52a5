"""Measuring the inside of a method, given what a language calls its statements, blocks and names."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from tree_sitter import Node

from grader.source.details import Statement
from grader.source.syntax import line, span, text, walk

_ANY = "_"


class Grammar(Struct, frozen=True):
    statements: frozenset[str]
    blocks: frozenset[str]
    declarations: frozenset[str]
    """Methods and classes, whose insides are measured on their own."""
    operands: frozenset[str]
    """Names, types and literals."""
    plain: frozenset[str]
    """The tokens of statements that neither decide nor compute."""
    is_comment: Callable[[Node], bool]


class BodyLayout:
    """Which lines of a file hold code, and which a comment."""

    def __init__(self, root: Node, grammar: Grammar) -> None:
        self._code: set[int] = set()
        self._comments: set[int] = set()
        pending = [root]
        while pending:
            node = pending.pop()
            if grammar.is_comment(node):
                if _says_something(text(node)):
                    self._comments.update(span(node))
            elif node.child_count:
                pending += node.children
            elif node.type != "{":  # Whether it gets a line of its own is a matter of style.
                self._code.add(line(node))

    def length(self, lines: range) -> int:
        return sum(number in self._code for number in lines)

    def commented(self, lines: range) -> bool:
        """Inside those lines, or between them and the code before."""
        start = lines.start
        while start > 1 and start - 1 not in self._code:
            start -= 1
        return not self._comments.isdisjoint(range(start, lines.stop))


def _says_something(comment: str) -> bool:
    return any(letter.isalpha() for letter in comment) and "TODO Auto-generated" not in comment


def statements(body: Node, grammar: Grammar) -> Iterator[tuple[Node, Statement]]:
    """In source order. Depth counts enclosing statements, so optional braces make no difference."""
    pending = [(node, 0) for node in body.children[::-1]]
    while pending:
        node, depth = pending.pop()
        if node.type in grammar.declarations or grammar.is_comment(node):
            continue
        if node.type in grammar.statements:
            tokens = _statement_shape(node, grammar)
            plain = all(token == _ANY or token in grammar.plain for token in tokens)
            yield node, Statement(line(node), depth, " ".join(tokens), plain)
            depth += 1
        pending += [(below, depth) for below in node.children[::-1]]


def tokens_of(node: Node, grammar: Grammar) -> str:
    """The code of a method or of a file, without comments, layout and the declarations inside it."""
    tokens, pending = [], node.children[::-1]
    while pending:
        current = pending.pop()
        if current.type in grammar.declarations or grammar.is_comment(current):
            continue
        if current.child_count and current.type not in grammar.operands:
            pending += current.children[::-1]
        else:
            tokens.append(text(current))
    return " ".join(tokens)


def _statement_shape(statement: Node, grammar: Grammar) -> list[str]:
    apart = grammar.statements | grammar.blocks | grammar.declarations
    closed = apart | grammar.operands | {"argument_list"}
    tokens: list[str] = []
    for node in (node for top in statement.children for node in walk(top, closed)):
        if node.type in apart or node.is_extra:
            continue
        if node.type in grammar.operands:
            # `this.deck` and `Card card` are each as good as one name.
            if tokens[-2:] == [_ANY, "."]:
                tokens.pop()
            elif tokens[-1:] != [_ANY]:
                tokens.append(_ANY)
        elif node.type == "argument_list":
            tokens.append("()")
        elif not node.child_count and node.type not in ("final", "else"):
            tokens.append("if" if node.type == "elif" else node.type)
    return tokens
