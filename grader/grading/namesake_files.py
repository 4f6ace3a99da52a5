"""Finds a file that was picked as the latest copy of a needed one, and only shares its name.

A picked file is doubted if it compiles, and the checks miss something that they call or no run of it earns a point.
It is set aside if the checks then do better.
"""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.model import Check
from grader.grading.trials import Choices, RunTrial, Trial
from grader.running.failures import ProgramFault

MOST_TRIALS = 8


def may_be_namesake(trial: Trial) -> bool:
    if not trial.build.chosen_copies or trial.build.errors or not trial.failed:
        return False
    errors = [failure.error for tried in trial.attempts.values() for failure in tried.failures]
    ran = [tried for tried in trial.attempts.values() if tried.last_scene]
    is_missing = any(isinstance(error, ProgramFault) and error.is_missing for error in errors)
    return is_missing or all(tried.failures for tried in ran)


def set_aside_namesakes(
    first: Trial, choices: Choices, checks: Sequence[Check], run_trial: RunTrial
) -> tuple[Choices, Trial]:
    """The choices under which the checks do best, and their trial. All picked files go at once, or else one by one."""
    best, tried = first, {choices.set_aside}
    while may_be_namesake(best) and len(tried) <= MOST_TRIALS:
        picked = best.build.chosen_copies
        options = (choices.set_aside.union(paths) for paths in (picked, *([path] for path in picked)))
        if (paths := next((one for one in options if one not in tried), None)) is None:
            break
        tried.add(paths)
        if (trial := run_trial(option := replace(choices, set_aside=paths), checks)).points > best.points:
            choices, best = option, trial
    return choices, best
