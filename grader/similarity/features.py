"""The features of a program, as numbers: what is left of it when names, comments, layout and order are taken away."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

from grader.languages.tokens import NAME, STRING, VARIABLE, Token, Tokens
from grader.similarity.same_code import signature

SHORT_RUN, LONG_RUN = 4, 8
# The choice of words, texts and numbers is most of what tells two short programs apart, so each counts several times.
_WORD_COUNTS = 4
_ANY_NAME, _ANY_TEXT = 1, 2


@dataclass(frozen=True)
class EncodedPassage:
    """A passage, with one number for each token."""

    tokens: Sequence[Token]
    words: list[int]
    """Equal for all the names that a student chooses."""
    shapes: list[int]
    """Equal for all texts as well."""


@dataclass(frozen=True)
class Starter:
    """All the code that the course handed out in one language."""

    texts: frozenset[str]
    declared: frozenset[bytes]
    library_names: frozenset[bytes]
    """These mean the same in every submission, or the starter would not be recognised in it."""
    features: frozenset[int]
    signatures: frozenset[int]
    """Of its passages."""

    @staticmethod
    def of(files: Sequence[Tokens]) -> "Starter":
        declared = frozenset(name for file in files for name in file.declared)
        names = {text for file in files for passage in file.passages for kind, text, _ in passage if kind == NAME}
        features = features_of(_encode(passage, declared) for file in files for passage in file.passages)
        texts = frozenset(file.file.text for file in files)
        signatures = frozenset(signature(passage) for file in files for passage in file.passages)
        return Starter(texts, declared, frozenset(names - declared), frozenset(features), signatures)

    def coded(self, files: Sequence[Tokens]) -> list[list[EncodedPassage]]:
        """The passages of each of a submission's files."""
        chosen = self.declared.union(*(file.declared for file in files)) - self.library_names
        return [[_encode(passage, chosen) for passage in file.passages] for file in files]


def _encode(tokens: Sequence[Token], chosen: Collection[bytes]) -> EncodedPassage:
    words = [
        _ANY_NAME if kind == VARIABLE or (kind == NAME and text in chosen) else crc32(text) for kind, text, _ in tokens
    ]
    shapes = [_ANY_TEXT if token[0] == STRING else word for token, word in zip(tokens, words, strict=True)]
    return EncodedPassage(tokens, words, shapes)


def ngram_hashes(codes: Sequence[int], length: int) -> Iterator[int]:
    """One for each place at which a run can start. Tuples of numbers hash alike in every process."""
    return map(hash, zip(*[islice(codes, start, None) for start in range(length)], strict=False))


def features_of(passages: Iterable[EncodedPassage]) -> set[int]:
    features: set[int] = set()
    words: set[int] = set()
    for passage in passages:
        words.update(passage.words)
        features.update(
            ngram_hashes(passage.words, SHORT_RUN),
            ngram_hashes(passage.shapes, LONG_RUN),
            _variable_use_features(passage),
        )
    features.update(hash((word, count)) for word in words for count in range(_WORD_COUNTS))
    return features


def _variable_use_features(passage: EncodedPassage) -> list[int]:
    """What stands around one use of a variable and around its next. Lines put in between do not disturb that."""
    last: dict[bytes, int] = {}
    links = []
    for (kind, name, _), around in zip(passage.tokens, ngram_hashes([0, *passage.words, 0], 3), strict=True):
        if kind == VARIABLE:
            if name in last:
                links.append(hash((last[name], around)))
            last[name] = around
    return links
