"""Tells earlier work that has come again under another id from work that has only left the download.

The id changes when a student is renamed, when anonymous marking ends, and when another member hands in for a group.
"""

from collections.abc import Mapping, Sequence

from grader.classroom.records import HandIn
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import Download, Entry
from grader.intake.people.person import Person
from grader.marking.identity import share_an_id, was_anonymous


def superseded(
    absent: Mapping[str, Sequence[HandIn]], download: Download, roster: Sequence[Person], groups: Sequence[Person]
) -> list[str]:
    """Of the absent works, each with all who were graded on it: those whose students all surely have newer work."""
    works = {entry.student: entry for entry in download.entries if not entry.has_no_code}
    present = [
        (entry, works[entry.group or entry.student])
        for entry in (match_roster(download, roster, groups).entries if absent else ())
        if (entry.group or entry.student) in works and not any(flag.kind == "inexact_match" for flag in entry.flags)
    ]
    return [
        work
        for work, holders in absent.items()
        if all(any(_replaces(entry, newer, holder) for entry, newer in present) for holder in holders)
    ]


def _replaces(entry: Entry, work: Entry, earlier: HandIn) -> bool:
    """What a partner hands in under their own name replaces nothing."""
    if was_anonymous(work.lms_ids, earlier.known.lms_ids):
        return True
    same_group = work.members or (work.name and earlier.found and work.name == earlier.found.name)
    return bool(entry.student == work.student or same_group) and share_an_id(entry.lms_ids, earlier.known.lms_ids)
