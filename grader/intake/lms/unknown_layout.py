"""For a layout that we do not know: finds the roster's logins, numbers and names inside the entries' names."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from grader.intake.files.tree import ARCHIVE_SUFFIX
from grader.intake.lms.download import Download, Entry, with_unique_ids
from grader.intake.lms.layouts.attempt import Attempt
from grader.intake.people.matching import any_id
from grader.intake.people.names import in_order, loose_keys, rotations, words
from grader.intake.people.person import FORMERLY, HANDLE, Person
from grader.phrasing import counted
from grader.result import Flag

UNKNOWN_LAYOUTS = ("folder", "github", "ilias")
_LONGEST_RUN = 8
Spelling = Literal["id", "exact", "rearranged", "unaccented"]
"""How the words that were found stand to what the roster has, the surest first."""


@dataclass(frozen=True)
class Inference:
    places: frozenset[int]
    """Of the people who are named."""
    found: str
    """The words that name one of them."""
    explained: bool
    """Every other word is a number, the person's own, or common in the class: none could be the rest of a name."""
    spelling: Spelling


def infer_owners(names: Mapping[int, str], people: Sequence[Person]) -> dict[int, Inference]:
    """`names` are those of the entries that nothing surer has matched."""
    index: dict[str, set[int]] = {}
    for place, person in enumerate(people if names else ()):
        for key in _search_keys(person):
            index.setdefault(key, set()).add(place)
    split = {own: words(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)) for own, name in names.items()}
    counts = Counter(word for parts in split.values() for word in set(parts))
    common = {word for word, count in counts.items() if count > 1 and count * 2 > len(names)}
    inferences = {}
    for own, parts in split.items():
        runs = {
            (start, end): places
            for start, end in _word_ranges(len(parts))
            if not (len(names) > 2 and common.issuperset(parts[start:end]))
            and (places := index.get("".join(parts[start:end])))
        }
        longest = [run for run in runs if not any(o != run and o[0] <= run[0] and run[1] <= o[1] for o in runs)]
        if longest:
            named = frozenset(place for run in longest for place in runs[run])
            person = people[min(named)]
            own_words = {word for text in (person.name, *any_id(person)) for word in words(text)}
            own_words.update(word for start, end in longest for word in parts[start:end])
            explained = all(word.isdigit() or word in common or word in own_words for word in parts)
            spellings = {_spelling(parts[start:end], person) for start, end in longest}
            spelling = min(spellings, key=get_args(Spelling).index)
            inferences[own] = Inference(named, " ".join(parts[slice(*longest[-1])]), explained, spelling)
    return inferences


def sure_spellings(inferences: Collection[Inference]) -> tuple[Spelling, ...]:
    """Where most of the class has its names in another order, that is only how this download is written."""
    rearranged = sum(inference.spelling == "rearranged" for inference in inferences)
    return "id", "rearranged" if rearranged >= 3 and rearranged * 2 > len(inferences) else "exact"


def _spelling(found: Sequence[str], person: Person) -> Spelling:
    if "".join(found) in _id_keys(person):
        return "id"
    if found == in_order(person.name):
        return "exact"
    return "rearranged" if "".join(found) in rotations(person.name) else "unaccented"


def gather_loose_files(download: Download, people: Sequence[Person]) -> Download:
    """`aquill_Main.java` beside `aquill_Card.java` is one student's work, once a roster says that aquill is a login."""
    loose = {own: entry.student for own, entry in enumerate(download.entries) if _is_loose(entry)}
    if download.layout != "folder" or not loose:
        return download
    owned: dict[int, list[tuple[Entry, str]]] = {}
    for own, inference in infer_owners(loose, people).items():
        if len(inference.places) == 1 and _text_after(inference.found, loose[own]):
            owned.setdefault(min(inference.places), []).append((download.entries[own], inference.found))
    owned = {place: held for place, held in owned.items() if len({found for _, found in held}) == 1}
    if all(len(held) == 1 for held in owned.values()):
        return download
    gone = {entry.student for held in owned.values() for entry, _ in held}
    kept = [entry for entry in download.entries if entry.student not in gone]
    files = Counter(_text_after(found, entry.student) for held in owned.values() for entry, found in held)
    gathered = with_unique_ids(
        [_entry_of_loose_files(held, files) for held in owned.values()], [e.student for e in kept]
    )
    note = (
        f"Took {counted(len(gone), 'loose file')} as the work of the {counted(len(owned), 'student')} that they name."
    )
    return replace(download, entries=(*kept, *gathered), notes=(*download.notes, note))


def _entry_of_loose_files(held: Sequence[tuple[Entry, str]], files: Mapping[str, int]) -> Entry:
    found = held[0][1]
    nodes = tuple(
        node.named(_text_after(found, node.name) or node.name) for entry, _ in held for node in entry.attempts[0].nodes
    )
    ids = {FORMERLY: "/".join(entry.student for entry, _ in held), HANDLE: found}
    # What follows the student in a name that nobody else has may be the rest of another student's name.
    odd = [entry.student for entry, _ in held if files[_text_after(found, entry.student)] == 1]
    flags = (Flag("unclear_author", f'Took {odd[0]} as a file of "{found}". Check that it is.'),) if odd else ()
    return Entry(found.replace(" ", "-"), lms_ids=ids, flags=flags, attempts=(Attempt(found, "", nodes),))


def _text_after(found: str, name: str) -> str:
    rest = re.search(r"(?i)(?<![^\W_])" + r"[\W_]*".join(map(re.escape, found.split())) + r"[\s_-]+(.+)", name)
    return rest[1] if rest else ""


def _is_loose(entry: Entry) -> bool:
    nodes = [node for attempt in entry.attempts for node in attempt.nodes]
    return bool(nodes) and not any(node.is_folder or ARCHIVE_SUFFIX.search(node.name) for node in nodes)


def _search_keys(person: Person) -> set[str]:
    """Short ids and single Latin words are in too many names by chance."""
    if len(in_order(person.name)) < 2 and person.name.isascii():
        return _id_keys(person)
    return _id_keys(person) | {*rotations(person.name)} | loose_keys(person.name)


def _id_keys(person: Person) -> set[str]:
    return {key for key in ("".join(words(text)) for text in any_id(person)) if len(key) >= 3}


def _word_ranges(count: int) -> Iterator[tuple[int, int]]:
    return ((start, end) for start in range(count) for end in range(start + 1, min(start + _LONGEST_RUN, count) + 1))
