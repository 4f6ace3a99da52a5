"""Chooses between files that offer the same class or program, where nothing shows which is the work.

The one with which the checks do better is graded, and the instructor gets a flag.
"""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.model import Check
from grader.grading.trials import Choices, RunTrial, Trial

MOST_TRIALS = 16


def may_be_namesake(trial: Trial) -> bool:
    return bool(trial.build.doubtful_copies) and trial.failed


def set_aside_namesakes(
    first: Trial, choices: Choices, checks: Sequence[Check], run_trial: RunTrial
) -> tuple[Choices, Trial]:
    """The choices under which the checks do best, and their trial.

    Each project has its turn, as a repository may hold a whole term's. Then files are changed one by one.
    """
    best, tried = first, {choices.set_aside}
    trial, option = first, choices
    while best.failed and len(tried) <= MOST_TRIALS:
        if (passed := option.set_aside.union(trial.build.doubtful_copies)) in tried:
            break
        tried.add(passed)
        if (trial := run_trial(option := replace(choices, set_aside=passed), checks)).points > best.points:
            choices, best = option, trial
    while best.failed and len(tried) <= MOST_TRIALS:
        every = choices.set_aside.union(best.build.doubtful_copies)
        options = [every, *(choices.set_aside ^ {path} for path in sorted(every))]
        if (paths := next((one for one in options if one not in tried), None)) is None:
            break
        tried.add(paths)
        if (trial := run_trial(option := replace(choices, set_aside=paths), checks)).points > best.points:
            choices, best = option, trial
    return choices, best
