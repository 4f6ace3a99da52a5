"""Finds the data files that a student's own runs left behind, which would spoil the checks.

A file at a path that a check is seen to give or to read is that check's. The others lie beside the program, unless the
checks do better without them, and none does worse. The visible checks are settled among themselves, as in a kit.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from grader.assignment.model import Check
from grader.grading.trials import Choices, RunTrial, Trial
from grader.languages.language import Build
from grader.phrasing import listed
from grader.running.failures import RanAway

MOST_TRIALS = 9


def without_leftovers(build: Build, choices: Choices, *, hidden: bool) -> Build:
    if not (gone := sorted(path for path in build.files if (hidden, path) in choices.left_out)):
        return build
    note = f"We ran your program without your {listed(gone)}: the checks use a file of their own there, or need none."
    files = {path: content for path, content in build.files.items() if path not in gone}
    return replace(build, files=files, notes=(*build.notes, note))


def may_have_leftovers(first: Trial) -> bool:
    paths = first.data_paths
    return bool(paths) and (_has_wrong_answer(first) or any(path in paths for _, path in first.files_used))


def find_leftovers(
    first: Trial, choices: Choices, checks: Sequence[Check], run_trial: RunTrial
) -> frozenset[tuple[bool, str]]:
    """The value for `Choices.left_out`. `first` is the trial under these choices, with all the files there."""
    again = [check for check in checks if not _ran_away(first, check)]
    used, harmful = set(first.files_used), set[tuple[bool, str]]()
    # A leftover may have stopped a check before it came to that file. Files that make a difference are tried in halves.
    groups = [sorted(first.data_paths)] if first.data_paths and _has_wrong_answer(first) else []
    for group in islice(groups, MOST_TRIALS):
        trial = run_trial(replace(choices, left_out=frozenset(product((False, True), group))), again)
        used |= trial.files_used
        for hidden in (False, True):
            gains = [trial.points_of(check) - first.points_of(check) for check in again if check.hidden == hidden]
            harmful.update((hidden, path) for path in group if any(gains) and min(gains) >= 0)
        if len(group) > 1 and trial.failed and _faults(trial, again) != _faults(first, again):
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    found = used | harmful | {(True, path) for _, path in used}
    return frozenset(one for one in found if one[1] in first.data_paths)


def _faults(trial: Trial, checks: Sequence[Check]) -> list[str]:
    return [str(one.error) for check in checks if check in trial.attempts for one in trial.attempts[check].failures]


def _has_wrong_answer(trial: Trial) -> bool:
    return any(tried.failures and not _ran_away(trial, check) for check, tried in trial.attempts.items())


def _ran_away(trial: Trial, check: Check) -> bool:
    """Such a check is not tried again, since that takes the whole limit."""
    return check in trial.attempts and any(isinstance(one.error, RanAway) for one in trial.attempts[check].failures)
