"""Tells whether two programs are the same code apart from names, comments, layout and order."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from zlib import crc32

from grader.languages.tokens import NAME, VARIABLE, Token, Tokens


def signature(passage: Sequence[Token]) -> int:
    """A number that is equal for passages with the same keywords, signs, numbers and texts, in any order."""
    return hash(tuple(sorted(0 if kind in (NAME, VARIABLE) else crc32(text) for kind, text, _ in passage)))


@dataclass(frozen=True)
class CodeSignature:
    """What is left of a whole program, without the passages that were handed out."""

    passages: int
    own_names: frozenset[bytes]
    library_names: frozenset[bytes]

    @staticmethod
    def of(files: Sequence[Tokens], handed_out: Collection[int]) -> "CodeSignature":
        every = [(signature(passage), passage) for file in files for passage in file.passages]
        own = [one for one in every if one[0] not in handed_out] or every
        tokens = {token[:2] for _, passage in own for token in passage}
        chosen = frozenset(text for kind, text in tokens if kind == VARIABLE).union(*(one.declared for one in files))
        library = frozenset(text for kind, text in tokens if kind == NAME) - chosen
        return CodeSignature(hash(tuple(sorted(number for number, _ in own))), chosen, library)

    def matches(self, other: "CodeSignature") -> bool:
        """`min` in place of `max` is other code. But a student may give a method a library's name, such as `size`."""
        differing = self.library_names ^ other.library_names
        return self.passages == other.passages and all(n in self.own_names or n in other.own_names for n in differing)


def same_code_groups(signatures: Sequence[CodeSignature]) -> list[list[int]]:
    """For each program, the places of all that are the same code, its own among them."""
    candidates: dict[int, list[list[int]]] = defaultdict(list)
    found = []
    for place, one in enumerate(signatures):
        groups = candidates[one.passages]
        if not (group := next((group for group in groups if signatures[group[0]].matches(one)), [])):
            groups.append(group)
        group.append(place)
        found.append(group)
    return found
