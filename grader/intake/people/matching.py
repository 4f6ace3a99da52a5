"""Who is who: pairs submissions with the people of a roster or a gradebook, the surest ways first.

A pair that could be one of several is not made. One that is not exact is made, and said.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from grader.intake.people.names import exact_key, have_a_word_in_common, loose_keys, rotations, same_name
from grader.intake.people.person import HANDLE, Person

# Ids that mean the same on both sides, the surest first. Two people who differ in one are different people.
_EXACT = ("submission", "canvas_user_id", "moodle_id", "student_id", "username", "github", "email", "id")
_DECISIVE = ("canvas_user_id", "moodle_id", "brightspace_id", "student_id", "username")
_LMS_NUMBERS = ("canvas_user_id", "moodle_id", "brightspace_id")
_HANDLES = ("submission", "username", "github", "student_id", "id", HANDLE)
_SAME_ORDER, _REORDERED = "by name", "by a name with its words in another order, or run together"
_ZEROS, _ACCENTS = "by a number without its leading zeros", "by a name without its accents"
_Keys = Callable[[Person], Collection[str]]


@dataclass(frozen=True)
class Pairing:
    pairs: Mapping[int, int]
    """The place of each paired submission's person."""
    doubts: Mapping[int, Collection[int]]
    """For a submission that fits several people, or shares one with another: whose it might be."""
    inexact: Mapping[int, str]
    """For a pair that a person should check: how it was made."""
    rivals: Collection[int] = ()
    """The people whose work one of those might be instead."""
    habits: Sequence[str] = ()
    """Inexact ways in which most of the class was paired, so that they are only how this download is written."""


@dataclass(frozen=True)
class _MatchingRule:
    own_keys: _Keys
    listed_keys: _Keys
    fits: Callable[[Person, Person], bool]
    how: str = ""


def pair(submitted: Sequence[Person], listed: Sequence[Person]) -> Pairing:
    """A submission's `submission` id is its `student`."""
    pairs: dict[int, int] = {}
    doubts: dict[int, Collection[int]] = {}
    ways: dict[int, str] = {}
    for way in _matching_rules():
        # What a surer way left in doubt, a looser one cannot settle.
        loose = way.how in (_REORDERED, _ACCENTS)
        waiting = [own for own in range(len(submitted)) if own not in pairs and not (loose and own in doubts)]
        index = _index(listed, way.listed_keys) if waiting else {}
        claims = {
            own: {
                at
                for key in way.own_keys(submitted[own])
                for at in index.get(key, ())
                if way.fits(submitted[own], listed[at])
            }
            for own in waiting
        }
        claimants = Counter(pairs.values())
        claimants.update(
            place for places in (*claims.values(), *(doubts.values() if loose else ())) for place in places
        )
        for own, places in claims.items():
            if len(places) == 1 and claimants[min(places)] == 1:
                pairs[own], ways[own] = min(places), way.how
                doubts.pop(own, None)
            elif places:
                doubts[own] = places
    return _with_doubtful_pairs(submitted, listed, pairs, doubts, ways)


def _with_doubtful_pairs(
    submitted: Sequence[Person],
    listed: Sequence[Person],
    pairs: Mapping[int, int],
    doubts: Mapping[int, Collection[int]],
    ways: Mapping[int, str],
) -> Pairing:
    counts = Counter(ways.values())
    habits = [how for how in (_REORDERED, _ZEROS) if counts[how] >= 3 and counts[how] * 2 > len(pairs)]
    by_name = {_SAME_ORDER, _REORDERED, _ACCENTS}
    look_alikes = _index(listed, lambda person: loose_keys(person.name)) if by_name & counts.keys() else {}
    taken, contested = set(pairs.values()), {place for places in doubts.values() for place in places}
    inexact, rivals = {}, set()
    for own, place in pairs.items():
        one, other, how = submitted[own], listed[place], ways[own]
        if how not in by_name and not (_no_conflict(one, other) and _names_could_agree(one, other)):
            inexact[own] = "by an id, though the names or other ids differ"
        elif how not in ("", _SAME_ORDER, *habits) or (how == _SAME_ORDER and _REORDERED in habits):
            inexact[own] = how
        if how in by_name and place in contested:
            inexact[own] = "by a name that other work has too"
        if how in by_name:
            alike = {at for key in loose_keys(_name(one)) for at in look_alikes.get(key, ()) if at != place}
            alike = {at for at in alike if same_name(_name(one), listed[at].name) and _no_conflict(one, listed[at])}
            # Two whose names are each other's in reverse could have been swapped, though both have work.
            if twins := {
                at for at in alike if at not in taken or rotations(other.name)[0] in rotations(listed[at].name)
            }:
                inexact[own] = f"by a name that is also close to {listed[min(twins)].name}"
                rivals |= twins
    return Pairing(pairs, doubts, inexact, rivals, habits)


def is_decided_by_id(person: Person, listed: Sequence[Person]) -> bool:
    """Everybody listed has an id of a kind that this person has, so having no partner means not being listed."""
    return any(
        key in person.ids and all(key in other.ids for other in listed) for key in ("canvas_user_id", "username")
    )


def _matching_rules() -> Iterator[_MatchingRule]:
    for key in (*_EXACT, "brightspace_id"):
        yield _MatchingRule(partial(_ids, (key,)), partial(_ids, (key,)), _no_group if key == "moodle_id" else _anyone)
    handles = partial(_ids, _HANDLES)
    yield _MatchingRule(handles, any_id, _no_conflict)
    # A spreadsheet drops an id's leading zeros.
    yield _MatchingRule(partial(_without_zeros, handles), partial(_without_zeros, any_id), _no_conflict, _ZEROS)
    # An LMS's number may equal a university's number for somebody else.
    yield _MatchingRule(partial(_ids, _LMS_NUMBERS), partial(_ids, ("id", "student_id")), _names_agree)
    yield _MatchingRule(handles, partial(_ids, ("canvas_user_id",)), _names_agree)
    yield _MatchingRule(
        lambda own: {exact_key(_name(own))} - {""}, lambda other: {exact_key(other.name)}, _no_conflict, _SAME_ORDER
    )
    yield _MatchingRule(_as_canvas_wrote, lambda other: rotations(other.name)[1:], _no_conflict, _SAME_ORDER)
    yield _MatchingRule(
        lambda own: rotations(_name(own)), lambda other: rotations(other.name), _no_conflict, _REORDERED
    )
    yield _MatchingRule(
        lambda own: loose_keys(_name(own)), lambda other: loose_keys(other.name), _one_lacks_accents, _ACCENTS
    )


def _index(listed: Sequence[Person], keys: _Keys) -> dict[str, set[int]]:
    index: dict[str, set[int]] = {}
    for place, person in enumerate(listed):
        for key in keys(person):
            index.setdefault(key, set()).add(place)
    return index


def _ids(keys: Sequence[str], person: Person) -> set[str]:
    return {person.ids[key].casefold() for key in keys if key in person.ids}


def any_id(person: Person) -> set[str]:
    mailboxes = {email.partition("@")[0] for email in _ids(("email",), person)}
    return _ids((*_HANDLES, "email"), person) | mailboxes


def _without_zeros(keys: _Keys, person: Person) -> set[str]:
    return {key.lstrip("0") for key in keys(person) if key.isdigit()}


def _name(person: Person) -> str:
    return person.name or person.ids.get("submission", "")


def _as_canvas_wrote(person: Person) -> list[str]:
    """The last name first, and no spaces: all that Canvas ever gives."""
    return [person.name] if "canvas_user_id" in person.ids else []


def _anyone(own: Person, listed: Person) -> bool:
    return True


def _no_conflict(own: Person, listed: Person) -> bool:
    both = [key for key in _DECISIVE if key in own.ids and key in listed.ids]
    return all(own.ids[key].casefold().lstrip("0") == listed.ids[key].casefold().lstrip("0") for key in both)


def _one_lacks_accents(own: Person, listed: Person) -> bool:
    return _no_conflict(own, listed) and same_name(_name(own), listed.name)


def _names_agree(own: Person, listed: Person) -> bool:
    return _no_conflict(own, listed) and (not (own.name and listed.name) or same_name(own.name, listed.name))


def _names_could_agree(own: Person, listed: Person) -> bool:
    anonymous = same_name(own.name, listed.ids.get("moodle_word", ""))
    return (
        listed.name in (own.name, listed.ids.get("submission"))
        or not (own.name and listed.name)
        or anonymous
        or have_a_word_in_common(own.name, listed.name)
    )


def _no_group(own: Person, listed: Person) -> bool:
    """Moodle puts a group's id where a participant's would be, and the two can be equal."""
    anonymous = same_name(own.name, listed.ids.get("moodle_word", ""))
    return anonymous or same_name(own.name, listed.name) or not (listed.name or listed.group)
