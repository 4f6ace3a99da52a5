"""Tells earlier work that has come again under another id from work that has only left the download.

The id changes when a student is renamed, when anonymous marking ends, and when another member hands in for a group.
"""

from collections.abc import Mapping, Sequence

from grader.classroom.records import HandIn
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import Download, Entry
from grader.intake.people.person import Person
from grader.marking.student_matching import share_an_id, was_anonymous


def superseded_work(
    absent: Mapping[str, Sequence[HandIn]], download: Download, roster: Sequence[Person], groups: Sequence[Person]
) -> dict[str, set[str]]:
    """Of the absent works, each with all who were graded on it: those whose students all surely have other work.

    With each come the ids of that work.
    """
    works = {entry.student: entry for entry in download.entries if absent and entry.file_names}
    present = [
        (entry, works[entry.group or entry.student])
        for entry in (match_roster(download, roster, groups).entries if absent else ())
        if (entry.group or entry.student) in works and not any(flag.kind == "inexact_match" for flag in entry.flags)
    ]
    successors = {
        work: [{newer.student for entry, newer in present if _replaces(entry, newer, holder)} for holder in holders]
        for work, holders in absent.items()
    }
    return {work: set().union(*found) for work, found in successors.items() if all(found)}


def _replaces(entry: Entry, work: Entry, earlier: HandIn) -> bool:
    """What a partner hands in under their own name replaces nothing."""
    if was_anonymous(work.lms_ids, earlier.known.lms_ids):
        return True
    same_group = work.members or (work.name and earlier.found and work.name == earlier.found.name)
    return bool(entry.student == work.student or same_group) and share_an_id(entry.lms_ids, earlier.known.lms_ids)
