"""Gives each piece of work to the people who did it: by the roster, the groups, and what the download says."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from grader.intake.lms.download import Download, Entry, with_unique_ids
from grader.intake.lms.layouts.attempt import student_id
from grader.intake.lms.unknown_layout import UNKNOWN_LAYOUTS, infer_owners, sure_spellings
from grader.intake.people.matching import is_decided_by_id, pair
from grader.intake.people.names import words
from grader.intake.people.person import FORMERLY, HANDLE, Person
from grader.intake.people.roster import UNSURE
from grader.phrasing import counted, listed
from grader.result import Flag, FlagKind

INEXACT = "Check that this is the right person."
_NAMING_IDS = ("submission", "username", "student_id", "id", "github", "email")


def match_roster(download: Download, roster: Sequence[Person], groups: Sequence[Person] = ()) -> Download:
    """One entry for each person: with the roster's name and ids, with their group's work, or else without files."""
    if not (roster or groups or any(entry.members for entry in download.entries)):
        return download
    return _RosterMatch(download, roster, groups).download()


class _RosterMatch:
    """Entries and people are known by their places: `own` among the entries, and `place` among the people."""

    def __init__(self, download: Download, roster: Sequence[Person], groups: Sequence[Person]) -> None:
        self._download, self._entries, self._on_roster = download, download.entries, len(roster)
        self._people = list(roster)
        self._notes: list[str] = []
        self._flags: dict[int, list[Flag]] = {}
        """By place."""
        self._unsure: set[int] = set()
        self._all_unsure = False
        self._teams: dict[str, list[int]] = {}
        for place, person in zip(self._find(groups, "the groups file"), groups, strict=True):
            self._teams.setdefault(person.group, []).append(place)
        self._members: dict[int, list[int]] = {}
        """For work that names its group or its members."""
        named = [(own, person) for own, entry in enumerate(self._entries) for person in entry.members]
        members = self._with_folder_names_resolved([person for _, person in named])
        for (own, _), place in zip(named, self._find(members, "the download"), strict=True):
            self._members.setdefault(own, []).append(place)
        self._pairs: dict[int, int] = {}
        self._doubts: dict[int, Sequence[int]] = {}
        self._pair()

    def _with_folder_names_resolved(self, members: Sequence[Person]) -> list[Person]:
        """A member who is known only by the name of their folder is the one person whom that name spells out."""
        folders = {at: one.ids["submission"] for at, one in enumerate(members) if one.ids.keys() == {"submission"}}
        sure = {
            at: min(i.places)
            for at, i in infer_owners(folders, self._people).items()
            if len(i.places) == 1 and i.explained
        }
        return [self._people[sure[at]] if at in sure else one for at, one in enumerate(members)]

    def _find(self, members: Sequence[Person], source: str) -> list[int]:
        """Whoever is not among the people yet is added."""
        pairing = pair(members, self._people)
        places = []
        for own, person in enumerate(members):
            place = pairing.pairs.get(own, len(self._people))
            if own in pairing.inexact:
                self._flag(
                    place,
                    "inexact_match",
                    f'Taken for "{_describe_person(person)}" of {source}, {pairing.inexact[own]}. {INEXACT}',
                )
            elif own not in pairing.pairs:
                self._people.append(person)
                if self._on_roster:
                    self._flag(place, "unclear_author", f"In a group in {source}, but matched to nobody on the roster.")
                    self._all_unsure = True
            places.append(place)
        self._unsure.update(pairing.rivals)
        return places

    def _pair(self) -> None:
        by_name = self._groups_by_name()
        for own, entry in enumerate(self._entries):
            # An LMS names a group's work after the group. A folder called 1 is rather the work of student 1.
            if entry.name and own not in self._members and (team := _group_named(entry, by_name)):
                self._members[own] = team
            elif own in self._members and self._download.layout == "ilias":
                self._add_other_members(own, _group_named(entry, by_name) or ())
        alone = [own for own in range(len(self._entries)) if own not in self._members]
        # Only so does a member who is known by one cell of the groups file have a name to be found by.
        people = [replace(p, name=p.name or p.ids.get("submission", "")) for p in self._people]
        pairing = pair([_person(self._entries[own]) for own in alone], people)
        self._pairs = {alone[own]: place for own, place in pairing.pairs.items()}
        self._doubts = {alone[own]: sorted(places) for own, places in pairing.doubts.items()}
        self._unsure.update(pairing.rivals)
        self._notes += [f"Most of the work was matched {how}." for how in pairing.habits]
        for own, how in pairing.inexact.items():
            self._note_inexact_match(self._entries[alone[own]], pairing.pairs[own], how)
        for own in alone:
            if own not in self._pairs and (team := _group_named(self._entries[own], by_name)):
                self._members[own] = team
        if self._download.layout in UNKNOWN_LAYOUTS:
            settled = {*self._pairs, *self._doubts, *self._members}
            self._infer([own for own in alone if own not in settled])

    def _add_other_members(self, own: int, by_name: Sequence[int]) -> None:
        """ILIAS names only the members of a team who uploaded a file."""
        named = self._members[own]
        others = [*by_name, *(place for team in self._teams.values() if set(team) & set(named) for place in team)]
        self._members[own] = list(dict.fromkeys((*named, *others)))
        self._all_unsure |= not others

    def _groups_by_name(self) -> dict[str, list[int]]:
        """A roster's Group column may hold tutorial groups, so it counts only for work that is named after one."""
        teams: dict[str, list[int]] = {}
        for place, person in enumerate(self._people[: self._on_roster]):
            teams.setdefault(person.group, []).append(place)
        teams |= self._teams
        keys = Counter("".join(words(name)) for name in teams)
        return {key: places for name, places in teams.items() if (key := "".join(words(name))) and keys[key] == 1}

    def _note_inexact_match(self, entry: Entry, place: int, how: str) -> None:
        person = self._people[place]
        if "canvas_user_id" in entry.lms_ids and how.startswith("by an id"):
            if not any(place in team for team in self._teams.values()):
                remedy = "If that is a group, give --groups, or only this member gets the mark."
                self._flag(place, "unclear_author", f'Canvas names this work "{entry.name}". {remedy}')
                self._all_unsure = True
        else:
            work = entry.name or entry.student
            self._flag(
                place,
                "inexact_match",
                f'The work of "{work}" is matched to {_describe_person(person)} {how}. {INEXACT}',
            )

    def _infer(self, unpaired: Sequence[int]) -> None:
        inferences = infer_owners({own: self._entries[own].student for own in unpaired}, self._people)
        claimants = Counter([*self._pairs.values(), *(p for one in inferences.values() for p in one.places)])
        claimants.update(place for places in self._doubts.values() for place in places)
        made, sure = [], sure_spellings(inferences.values())
        for own, inference in inferences.items():
            place, student = min(inference.places), self._entries[own].student
            if len(inference.places) > 1 or claimants[place] > 1:
                self._doubts[own] = sorted(inference.places)
                continue
            self._pairs[own] = place
            name = self._people[place].name or _describe_person(self._people[place])
            made.append(f'{student} is {name} ("{inference.found}")')
            if not inference.explained or inference.spelling not in sure:
                self._note_inexact_match(self._entries[own], place, f'as its name holds "{inference.found}"')
        if made:
            self._notes.append(f"Inferred from the roster's logins, numbers and names: {listed(made, 3)}.")

    def _flag(self, place: int, kind: FlagKind, text: str) -> None:
        self._flags.setdefault(place, []).append(Flag(kind, text))

    def _preference(self, own: int) -> tuple[bool, float, bool, int]:
        """Of a group's several pieces of work, the latest with code counts."""
        entry = self._entries[own]
        return not entry.has_no_code, _timestamp(entry), bool(entry.attempts), -own

    def _shared_work(self) -> dict[int, int]:
        """For each person who gets a group's work: that work."""
        own_work = {place: own for own, place in self._pairs.items() if not self._entries[own].has_no_code}
        candidates: dict[int, list[int]] = {}
        for own, places in self._members.items():
            for place in places:
                candidates.setdefault(place, []).append(own)
        for team in self._teams.values():
            for place in team:
                candidates.setdefault(place, []).extend(own_work[other] for other in team if other in own_work)
        shared = {}
        for place, works in candidates.items():
            works = list({*works, *([own_work[place]] if place in own_work else [])})
            if works:
                shared[place] = own_work.get(place, max(works, key=self._preference))
            if len(works) > 1:
                several = listed(sorted(self._entries[own].student for own in works))
                self._flag(
                    place,
                    "several_group_submissions",
                    f"The group handed in {several}. This member gets {self._entries[shared[place]].student}.",
                )
        return shared

    def download(self) -> Download:
        shared, people = self._shared_work(), self._people
        entries = [self._matched_entry(own, place, shared.get(place)) for own, place in self._pairs.items()]
        used = {*self._pairs, *shared.values()}
        strays = [own for own in range(len(self._entries)) if own not in used]
        entries += [self._unmatched_entry(own) for own in strays]
        naming = Counter(
            key
            for own, place in self._pairs.items()
            for key in _NAMING_IDS
            if people[place].ids.get(key, "").casefold() == self._entries[own].student.casefold()
        )
        keys = [*(key for key, _ in naming.most_common()), *_NAMING_IDS]
        if self._download.layout == "gradescope":
            keys.insert(0, "email")
        rest = sorted(set(range(len(people))) - set(self._pairs.values()))
        others = [self._without_own_work(place, keys, shared.get(place)) for place in rest]
        entries += with_unique_ids(others, [entry.student for entry in (*entries, *self._entries)])
        notes = [*self._download.notes, *self._notes]
        if self._on_roster:
            empty = {own for own, entry in enumerate(self._entries) if entry.has_no_code and not entry.file_names}
            handed_in = {*shared, *(place for own, place in self._pairs.items() if own not in empty)}
            have = sum(place < self._on_roster for place in handed_in)
            notes.append(f"{have} of the roster's {self._on_roster} students have a submission.")
        if shared:
            notes.append(
                f"{counted(len(shared), 'student')} handed in as {counted(len(set(shared.values())), 'group')}."
            )
        if inexact := [entry.student for entry in entries if any(flag.kind == "inexact_match" for flag in entry.flags)]:
            notes.append(f"Matched inexactly, so check who they are: {listed(sorted(inexact))}.")
        if strays and self._on_roster:
            notes.append(
                f"Graded, but matched to nobody on the roster: {listed([self._entries[s].student for s in strays])}."
            )
        return replace(self._download, entries=tuple(sorted(entries, key=lambda e: e.student)), notes=tuple(notes))

    def _matched_entry(self, own: int, place: int, shared: int | None) -> Entry:
        entry, person = self._entries[own], self._people[place]
        work, flags = entry if shared is None else self._entries[shared], self._flags.get(place, [])
        if work is not entry and entry.file_names:
            flags = [
                *flags,
                Flag(
                    "choice_of_attempt",
                    f"Handed in no code, only {listed(entry.file_names)}, so the group's work is graded.",
                ),
            ]
        return replace(
            work,
            student=entry.student,
            name=person.name or entry.name,
            lms_ids={**person.ids, **entry.lms_ids},
            flags=(*(flag for flag in work.flags if flag.kind != "several_students"), *flags),
            group="" if shared is None else work.student,
        )

    def _unmatched_entry(self, own: int) -> Entry:
        entry, doubts = self._entries[own], self._doubts.get(own, ())
        self._unsure.update(doubts)
        self._all_unsure |= not (doubts or own in self._members or is_decided_by_id(_person(entry), self._people))
        if own in self._members:
            return replace(
                entry,
                flags=(*entry.flags, Flag("unclear_author", "Every member of this group is graded on other work.")),
            )
        if not (self._on_roster or doubts):
            return entry
        fits = [_describe_person(self._people[place]) for place in doubts]
        problem = f"Might be {listed(fits, joiner='or')}, so matched to nobody" if fits else "Not on the roster"
        remedy = f'To match it, put "{entry.student}" in a Submission column of the roster.'
        remedy += " If it is a group's, give --groups." * (not doubts)
        return replace(entry, flags=(*entry.flags, Flag("unclear_author", f"{problem}. {remedy}")))

    def _without_own_work(self, place: int, keys: Sequence[str], own: int | None) -> Entry:
        person, flags = self._people[place], self._flags.get(place, [])
        student = _as_their_work_would_be(person, self._download.layout, keys)
        if own is not None:
            work = self._entries[own]
            # The work's other ids are the group's, or one member's.
            ids = {**person.ids, **{k: v for k, v in work.lms_ids.items() if k in ("feedback_prefix", FORMERLY)}}
            return replace(
                work, student=student, name=person.name, lms_ids=ids, flags=(*work.flags, *flags), group=work.student
            )
        unsure = self._all_unsure or place in self._unsure
        flag = f"{'On the roster' if place < self._on_roster else 'In a group'}, but no submission was found."
        flag += " One that is matched to nobody, or a group's, may be theirs." * unsure
        return Entry(
            student,
            person.name,
            lms_ids={**person.ids, **({UNSURE: "yes"} if unsure else {})},
            flags=(Flag("not_handed_in", flag), *flags),
        )


def _as_their_work_would_be(person: Person, layout: str, keys: Sequence[str]) -> str:
    if layout == "canvas" and "canvas_user_id" in person.ids:
        return student_id("".join(filter(str.isalnum, person.name)), person.ids["canvas_user_id"])
    if layout == "moodle" and "moodle_id" in person.ids:
        return student_id(person.name, person.ids["moodle_id"])
    return next((person.ids[key] for key in keys if key in person.ids), student_id(person.name, ""))


def _group_named(entry: Entry, teams: dict[str, list[int]]) -> list[int] | None:
    """Brightspace adds the member who handed it in: `Team - Ada Quill`."""
    names = (entry.name, entry.name.rpartition(" - ")[0], entry.student, entry.lms_ids.get(HANDLE, ""))
    return next((teams[key] for name in names if (key := "".join(words(name))) in teams), None)


def _person(entry: Entry) -> Person:
    return Person(entry.name, {**entry.lms_ids, "submission": entry.student})


def _timestamp(entry: Entry) -> float:
    return entry.submitted_at.timestamp() if entry.submitted_at else 0


def _describe_person(person: Person) -> str:
    known_as = next((person.ids[key] for key in _NAMING_IDS if key in person.ids), "")
    return f"{person.name} ({known_as})" if person.name and known_as else person.name or known_as
