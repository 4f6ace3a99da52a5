"""Tries references and mutants side by side, each worker with a warm engine."""

from collections.abc import Callable, Sequence

from grader.assignment.model import Assignment
from grader.grading.engine import Engine, Options
from grader.workers.contract import Answer, Given, ToolsRecipe
from grader.workers.pool import Pool


class VerifyWorker:
    """What one worker keeps between jobs."""

    def __init__(self, assignment: Assignment, options: Options) -> None:
        self.engine = Engine(assignment, options)
        self.catchers: list[str] = []
        """The checks that caught its latest mutants, latest first. A mutant's neighbours mostly fall to the same."""

    def close(self) -> None:
        self.engine.close()


class VerifyPool:
    def __init__(
        self, assignment: Assignment, options: Options, count: int, progress: Callable[[str, int, int], None]
    ) -> None:
        self._pool = Pool(ToolsRecipe(VerifyWorker, assignment, options), count)
        self._progress = progress

    def map(self, label: str, work: Callable[[VerifyWorker, Given], Answer], jobs: Sequence[Given]) -> list[Answer]:
        """The answers come in the order of the jobs. `work` must be a module's own function."""
        answers = []
        for _, answer in self._pool.in_order(work, jobs):
            answers.append(answer)
            self._progress(label, len(answers), len(jobs))
        return answers

    def close(self) -> None:
        self._pool.close()
