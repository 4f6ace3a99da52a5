"""Each piece of work, boiled down to what is compared."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from zlib import crc32

from grader.intake.submission import SourceFile
from grader.languages.capabilities import Similarity
from grader.languages.registry import LANGUAGES, files_in, with_capability
from grader.languages.tokens import Tokens
from grader.similarity.compared_work import HandedOut, Work
from grader.similarity.features import Starter, features_of
from grader.similarity.same_code import CodeSignature
from grader.similarity.shared_quirks import Writing, normalised_words, writing_in
from grader.storage import digest
from grader.workers.pool import Pool

MOST_CHARACTERS = 500_000
"""Of one submission's code. Beyond that it holds a library or data."""
_SMALL_CLASS, _BATCH, _MOST_JOBS = 96, 16, 6


@dataclass(frozen=True)
class Profile:
    work: Work
    """With only the files that were compared, a notebook as its code, and no checks."""
    language: str
    features: Sequence[int]
    """Without the starter's."""
    phrases: Sequence[int]
    """Every three words in a row of its own comments."""
    writing: Writing
    text: str
    """A digest that is equal for the same files, whatever they are called."""
    signature: CodeSignature
    cut_short: bool


@dataclass(frozen=True)
class Profiled:
    profiles: tuple[Profile, ...]
    starters: dict[str, Starter]
    left_out: tuple[Work, ...]
    """Those with no code of their own."""


def build_profiles(works: Iterable[Work], handed_out: HandedOut, jobs: int = 1) -> Profiled:
    starters: dict[str, Starter] = {}
    given_phrases = _phrase_hashes([normalised_words(handed_out.handout)])
    for name, language in with_capability(Similarity).items():
        if handed_out.starters and name not in handed_out.starters:
            continue
        files = handed_out.starters.get(name, ())
        tokens = language.tokens(files) if files else []
        starters[name] = Starter.of(tokens)
        given_phrases |= _phrase_hashes(writing_in(tokens).comments)
    choices, left_out = [], []
    for work, found in _read_in_batches(partial(_profiles, starters, given_phrases), iter(works), jobs):
        if found:
            choices.append(found)
        else:
            left_out.append(replace(work, files=(), checks=()))
    # A kit for two languages holds a second starter, which many hand in as it came.
    holders = Counter(profile.text for found in choices for profile in found)
    profiles = (max(found, key=lambda one: len(one.features) / holders[one.text]) for found in choices)
    return Profiled(tuple(profiles), starters, tuple(left_out))


def _read_in_batches(
    read: Callable[[Work], list[Profile]], works: Iterator[Work], jobs: int
) -> Iterator[tuple[Work, list[Profile]]]:
    """A batch at a time, since notebooks are large until they are read. A small class is not worth a process."""
    first = list(islice(works, _SMALL_CLASS))
    everyone = chain(first, works)
    if jobs == 1 or len(first) < _SMALL_CLASS:
        yield from ((work, read(work)) for work in everyone)
        return
    batches = iter(lambda: list(islice(everyone, _BATCH)), [])
    with closing(Pool(ExitStack, min(jobs, _MOST_JOBS))) as pool:
        for batch, found in pool.in_order(partial(_read_all, read), batches):
            yield from zip(batch, found, strict=True)


def _read_all(read: Callable[[Work], list[Profile]], _: object, batch: list[Work]) -> list[list[Profile]]:
    return list(map(read, batch))


def _profiles(starters: dict[str, Starter], given_phrases: set[int], work: Work) -> list[Profile]:
    return [one for name, starter in starters.items() if (one := _profile(work, name, starter, given_phrases))]


def _profile(work: Work, language: str, starter: Starter, given_phrases: set[int]) -> Profile | None:
    distinct = {file.text: file for file in files_in(LANGUAGES[language], work.files)[::-1]}
    own = [file for text, file in distinct.items() if text not in starter.texts]
    if not own:
        return None
    files, cut_short = _within_the_limit(own, language)
    features = features_of(passage for file in starter.coded(files) for passage in file) - starter.features
    if not features:
        return None
    writing = writing_in(files, work.checks)
    return Profile(
        replace(work, files=tuple(file.file for file in files), checks=()),
        language,
        array("q", sorted(features)),
        array("q", sorted(_phrase_hashes(writing.comments) - given_phrases)),
        writing,
        digest(sorted({file.file.text for file in files})),
        CodeSignature.of(files, starter.signatures),
        cut_short,
    )


def _within_the_limit(files: Sequence[SourceFile], language: str) -> tuple[list[Tokens], bool]:
    """A student's own files lie nearer the top than a library's. A notebook's size is that of its code."""
    found: list[Tokens] = []
    size = 0
    for file in sorted(files, key=lambda file: (file.path.count("/"), file.path)):
        if size > MOST_CHARACTERS:
            return found, True
        for tokens in with_capability(Similarity)[language].tokens([file]):
            found.append(tokens)
            size += len(tokens.parsed)
    return found, False


def _phrase_hashes(sentences: Iterable[str]) -> set[int]:
    phrases: set[int] = set()
    for sentence in sentences:
        words = list(map(crc32, sentence.encode(errors="replace").split()))
        phrases.update(map(hash, zip(words, words[1:], words[2:], strict=False)))
    return phrases
