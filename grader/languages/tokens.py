"""A file as the tokens that a disguise leaves alone, for comparing one student's work with another's."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from grader.intake.submission import SourceFile

if TYPE_CHECKING:
    from tree_sitter import Node

VARIABLE, NAME, NUMBER, STRING = "<variable>", "<name>", "<number>", "<string>"
"""The kinds of token beside keywords and signs. A NAME is a type, a member or something that is called."""

Token = tuple[str, bytes, int]
"""Its kind, its text, and the byte of the file at which it starts. A plain tuple, since a class has millions."""


@dataclass
class Tokens:
    file: SourceFile
    parsed: bytes
    """The text in which the tokens' places are counted. It has the file's lines."""
    passages: list[list[Token]] = field(default_factory=list)
    """The parts that can be put in any order, such as methods."""
    comments: list[Token] = field(default_factory=list)
    declared: set[bytes] = field(default_factory=set)
    """The classes, methods and fields to which this file gives a name."""


Write = tuple[Sequence["Node"], bool]
"""The variables that a statement sets without doing anything else, and whether it makes them local."""


@dataclass(frozen=True)
class Grammar:
    """What a language's kinds of node mean to `read_tokens`."""

    kinds: Mapping[str, str]
    """Nodes that are one token of another kind, such as every sort of number."""
    ignored: frozenset[str]
    """Nodes that can be added or taken away without changing what the program does."""
    comments: frozenset[str]
    passages: frozenset[str]
    statements: frozenset[str]
    """The nodes to ask `is_comment`, `never_runs` and `write` about."""
    declarations: frozenset[str]
    """The nodes to ask `declares` about."""
    declares: Callable[[Node], Sequence[Node]]
    write: Callable[[Node], Write | None]
    never_runs: Callable[[Node], bool]
    is_comment: Callable[[Node], bool]
    own_object: bytes
    """`this.size` is read as `size`."""

    @cached_property
    def special(self) -> frozenset[str]:
        return self.ignored | self.comments | self.passages | self.statements | self.declarations


@dataclass
class _Passage:
    tokens: list[Token] = field(default_factory=list)
    writes: list[tuple[Node, Write]] = field(default_factory=list)


def read_tokens(file: SourceFile, root: Node, grammar: Grammar) -> Tokens:
    # The root starts at the first thing that is not blank.
    row, column = root.start_point
    found = Tokens(file, (b"\n" * row + b" " * column).rjust(root.start_byte) + (root.text or b""))
    waiting, passages = [root], []
    while waiting:
        passages.append(_read_passage(waiting.pop(), grammar, found, waiting))
    for passage in passages:
        # What stands outside every method can be read from inside any.
        scope = passages if passage is passages[0] else [passage]
        if tokens := _without_unread_variables(passage, scope) if passage.writes else passage.tokens:
            found.passages.append(tokens)
    return found


def _read_passage(top: Node, grammar: Grammar, found: Tokens, waiting: list[Node]) -> _Passage:
    """The passages inside it are put on `waiting`."""
    passage, source, kinds, special = _Passage(), found.parsed, grammar.kinds, grammar.special
    tokens, pending, before = passage.tokens, top.children[::-1], ""
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in special:
            if kind in grammar.ignored:
                continue
            if kind in grammar.declarations:
                found.declared.update(name.text or b"" for name in grammar.declares(node))
            if kind in grammar.passages:
                waiting.append(node)
                continue
            if kind in grammar.comments or (kind in grammar.statements and grammar.is_comment(node)):
                found.comments.append((kind, node.text or b"", node.start_byte))
                continue
            if kind in grammar.statements:
                if grammar.never_runs(node):
                    continue
                if write := grammar.write(node):
                    passage.writes.append((node, write))
        if kind in kinds:
            kind = kinds[kind]
        elif node.child_count:
            pending += node.children[::-1]
            continue
        if before == "." and kind == VARIABLE:
            if len(tokens) > 1 and tokens[-2][1] == grammar.own_object:
                del tokens[-2:]
            else:
                kind = NAME
        elif before == VARIABLE and kind == "(":
            tokens[-1] = (NAME, tokens[-1][1], tokens[-1][2])
        start = node.start_byte
        tokens.append((kind, source[start : node.end_byte], start))
        before = kind
    return passage


def _without_unread_variables(passage: _Passage, scope: Sequence[_Passage]) -> list[Token]:
    """Leaves out the statements that only set local variables which nothing else reads."""
    tokens = passage.tokens
    starts = [start for _, _, start in tokens]
    reads = Counter([text for each in scope for _, text, _ in each.tokens])
    local = {target.text for _, (targets, makes_local) in passage.writes if makes_local for target in targets}
    writes = []
    for statement, (targets, _) in passage.writes:
        names = {target.text or b"" for target in targets}
        if names <= local:
            place = range(bisect_left(starts, statement.start_byte), bisect_left(starts, statement.end_byte))
            writes.append((names, place))
            for index in place:
                if tokens[index][1] in names:
                    reads[tokens[index][1]] -= 1
    dead: set[int] = set()
    for names, place in reversed(writes):
        if all(reads[name] <= 0 for name in names):
            dead.update(place)
            reads.subtract(tokens[index][1] for index in place if tokens[index][1] not in names)
    return [token for index, token in enumerate(tokens) if index not in dead] if dead else tokens
