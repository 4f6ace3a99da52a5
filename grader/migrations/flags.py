"""Gives a kind to the flags that releases up to 0.2.0 stored as words alone."""

from typing import Any

from msgspec.structs import replace

from grader.result import FlagKind, Result

# Only the kinds that some code acts on. The next run of the class gives the others theirs.
_KINDS: dict[str, FlagKind] = {
    "One cause costs": "costly_cause",
    "This work may tamper": "tampering",
    "Check that this is the right person.": "inexact_match",
    "The group handed in": "several_group_submissions",
    "The work has changed since it was marked.": "marked_on_older_work",
    "Has an extension, and has handed in nothing yet.": "nothing_yet",
    "were entered for": "marked_under_another_id",
    "An older copy of": "open_question",
    "it is now worth": "above_maximum",
    "mended copy is not used": "outdated_mend",
    "The mended copy has not been graded yet.": "ungraded_mend",
    "no penalty is taken": "unknown_lateness",
}


def with_flag_kinds(result: Result) -> Result:
    return result if result.flag_kinds else replace(result, flag_kinds=tuple(map(_kind, result.flags)))


def add_flag_kinds(stored: Any) -> None:
    """Changes, in place, the JSON of a results folder's record or class state."""
    if isinstance(stored, dict) and "overridden_score" in stored:
        stored.clear()  # The dashboard's summary, which is made again.
    if isinstance(stored, dict) and isinstance(texts := stored.get("flags"), list):
        if "grader_version" in stored:
            stored["flag_kinds"] = [_kind(text) for text in texts]
        else:
            stored["flags"] = [{"kind": _kind(text), "text": text} for text in texts]
    if isinstance(stored, dict | list):
        for part in stored.values() if isinstance(stored, dict) else stored:
            add_flag_kinds(part)


def _kind(text: str) -> FlagKind:
    return next((kind for words, kind in _KINDS.items() if words in text), "other")
