"""What the pool and the cluster both offer: a function, run on each job with a worker's warm tools."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from grader.assignment.loading import load_assignment
from grader.assignment.model import Assignment
from grader.grading.engine import Options

Given = TypeVar("Given")
Answer = TypeVar("Answer")


class Closable(Protocol):
    def close(self) -> None: ...


ToolsFactory = Callable[[Assignment, Options], Closable]
"""Makes what one worker keeps between its jobs."""


@dataclass(frozen=True)
class ToolsRecipe:
    """A `ToolsFactory` with its arguments. Checks cannot be pickled, so a spawned worker loads the folder itself."""

    open_tools: ToolsFactory
    assignment: Assignment | str
    options: Options

    def __call__(self) -> Closable:
        loaded = load_assignment(self.assignment) if isinstance(self.assignment, str) else self.assignment
        return self.open_tools(loaded, self.options)

    def __reduce__(self) -> tuple[type["ToolsRecipe"], tuple[ToolsFactory, str, Options]]:
        folder = self.assignment if isinstance(self.assignment, str) else str(self.assignment.folder)
        return ToolsRecipe, (self.open_tools, folder, self.options)


@dataclass(frozen=True)
class LostJob:
    """Stands for the answer to a job on which every worker failed."""

    error: Exception


class Workers(Closable, Protocol):
    def answers(
        self, work: Callable[[Any, Given], Answer], jobs: Iterable[Given]
    ) -> Generator[tuple[Given, Answer | LostJob], None, None]:
        """Each job with its answer, as they finish. `work` must be a module's or a class's own function."""
