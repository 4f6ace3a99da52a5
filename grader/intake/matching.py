"""Who is who: pairs submissions with the people of a roster or a gradebook. A pair is certain, or it is not made."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from grader.intake.people import Person

# Ids that mean the same on both sides, the surest first. Two people who differ in one are different people.
_EXACT = ("submission", "canvas_user_id", "moodle_id", "student_id", "username", "github", "email", "id")
_DECISIVE = ("canvas_user_id", "moodle_id", "student_id", "username")
_LMS_NUMBERS = ("canvas_user_id", "moodle_id", "brightspace_id")
_Keys = Callable[[Person], Collection[str]]


@dataclass(frozen=True)
class Pairing:
    pairs: Mapping[int, int]
    """The place of each paired submission's person."""
    doubts: Mapping[int, Collection[int]]
    """For a submission that fits several people, or shares one with another: whose it might be."""


def pair(submitted: Sequence[Person], listed: Sequence[Person]) -> Pairing:
    """A submission's `submission` id is its `student`."""
    pairs: dict[int, int] = {}
    doubts: dict[int, Collection[int]] = {}
    for own_keys, listed_keys, fits in _ways():
        index: dict[str, set[int]] = {}
        for place, person in enumerate(listed):
            for key in listed_keys(person):
                index.setdefault(key, set()).add(place)
        claims = {
            own: {place for key in own_keys(person) for place in index.get(key, ()) if fits(person, listed[place])}
            for own, person in enumerate(submitted)
            if own not in pairs
        }
        claimants: dict[int, int] = dict.fromkeys(pairs.values(), 1)
        for place in (place for places in claims.values() for place in places):
            claimants[place] = claimants.get(place, 0) + 1
        for own, places in claims.items():
            if len(places) == 1 and claimants[min(places)] == 1:
                pairs[own] = min(places)
            elif places:
                doubts[own] = places
    return Pairing(pairs, {own: places for own, places in doubts.items() if own not in pairs})


def spelt(name: str) -> str:
    """Equal for one name in any case and word order, with every letter as it is."""
    return " ".join(sorted(re.findall(r"[^\s,_.\-]+", unicodedata.normalize("NFC", name).casefold())))


def same_name(one: str, other: str) -> bool:
    return not _name_keys(one).isdisjoint(_name_keys(other))


def is_decided_by_id(person: Person, listed: Sequence[Person]) -> bool:
    """Everybody listed has an id of a kind that this person has, so having no partner means not being listed."""
    return any(
        key in person.ids and all(key in other.ids for other in listed) for key in ("canvas_user_id", "username")
    )


def _ways() -> Iterator[tuple[_Keys, _Keys, Callable[[Person, Person], bool]]]:
    for key in _EXACT:
        yield partial(_ids, (key,)), partial(_ids, (key,)), _no_group if key == "moodle_id" else _anyone
    yield _handles, _any_id, _no_conflict
    # A spreadsheet drops an id's leading zeros.
    yield partial(_without_zeros, _handles), partial(_without_zeros, _any_id), _no_conflict
    # An LMS's number may equal a university's number for somebody else.
    yield partial(_ids, _LMS_NUMBERS), partial(_ids, ("id", "student_id")), _names_agree
    yield _handles, partial(_ids, ("canvas_user_id",)), _names_agree
    yield _own_names, lambda person: _name_keys(person.name), _no_conflict


def _ids(keys: Sequence[str], person: Person) -> set[str]:
    return {person.ids[key].casefold() for key in keys if key in person.ids}


def _handles(person: Person) -> set[str]:
    return _ids(("submission", "username", "github", "student_id", "id"), person)


def _any_id(person: Person) -> set[str]:
    mailboxes = {email.partition("@")[0] for email in _ids(("email",), person)}
    return _ids(("submission", "username", "github", "student_id", "id", "email"), person) | mailboxes


def _without_zeros(keys: _Keys, person: Person) -> set[str]:
    return {key.lstrip("0") for key in keys(person) if key.isdigit()}


def _own_names(person: Person) -> set[str]:
    return _name_keys(person.name or person.ids.get("submission", ""))


def _name_keys(name: str) -> set[str]:
    """The same for "Ada Quill", "Quill, Ada", "ada_quill" and Canvas's "quillada", with accents or without."""
    keys = set()
    lowered = unicodedata.normalize("NFC", name).casefold()
    # Only Latin accents are optional: in other scripts a mark makes another name.
    bare = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", lowered))
    for spelling in {bare, re.sub("[\xc0-\u024f]", "", lowered)}:
        words = re.findall(r"[^\x00-/:-@\[-`{-\x7f\s’]+", spelling)
        keys |= {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return keys


def _anyone(own: Person, listed: Person) -> bool:
    return True


def _no_conflict(own: Person, listed: Person) -> bool:
    both = [key for key in _DECISIVE if key in own.ids and key in listed.ids]
    return all(own.ids[key].casefold().lstrip("0") == listed.ids[key].casefold().lstrip("0") for key in both)


def _names_agree(own: Person, listed: Person) -> bool:
    return _no_conflict(own, listed) and (not (own.name and listed.name) or same_name(own.name, listed.name))


def _no_group(own: Person, listed: Person) -> bool:
    """Moodle puts a group's id where a participant's would be, and the two can be equal."""
    anonymous = same_name(own.name, listed.ids.get("moodle_word", ""))
    return anonymous or same_name(own.name, listed.name) or not (listed.name or listed.group)
