"""Tries references and mutants side by side, each worker with a warm engine."""

from collections.abc import Callable, Sequence
from functools import partial

from grader.assignment.model import Assignment
from grader.grading.engine import Engine, Options
from grader.workers.contract import Answer, Given, Lost
from grader.workers.pool import Pool


class Seat:
    """What one worker keeps between jobs."""

    def __init__(self, assignment: Assignment, options: Options) -> None:
        self.engine = Engine(assignment, options)
        self.catchers: list[str] = []
        """The checks that caught its latest mutants, latest first. A mutant's neighbours mostly fall to the same."""

    def close(self) -> None:
        self.engine.close()


class Bench:
    def __init__(
        self, assignment: Assignment, options: Options, count: int, progress: Callable[[str, int, int], None]
    ) -> None:
        self._pool = Pool(Seat, assignment, options, count)
        self._progress = progress

    def map(self, label: str, work: Callable[[Seat, Given], Answer], jobs: Sequence[Given]) -> list[Answer]:
        """The answers come in the order of the jobs. `work` must be a module's own function."""
        answers: dict[int, Answer] = {}
        for (index, _), answer in self._pool.answers(partial(_numbered, work), enumerate(jobs)):
            if isinstance(answer, Lost):
                raise answer.error
            answers[index] = answer
            self._progress(label, len(answers), len(jobs))
        return [answers[index] for index in range(len(jobs))]

    def close(self) -> None:
        self._pool.close()


def _numbered(work: Callable[[Seat, Given], Answer], seat: Seat, job: tuple[int, Given]) -> Answer:
    return work(seat, job[1])
