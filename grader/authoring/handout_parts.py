"""What a handout's template can use. Each part comes from the checks, the starter or the reference, so none drifts."""

import re
import shlex
from collections.abc import Iterable
from contextlib import ExitStack
from fnmatch import fnmatchcase
from functools import partial

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Cases, Plan
from grader.api.program import Program
from grader.api.run_inputs import Files
from grader.api.scorecard import Scorecard
from grader.assignment.model import Assignment
from grader.authoring.references import build_reference, solution_of
from grader.errors import GraderFault, UsageError
from grader.grading.engine import Engine, Options
from grader.languages.capabilities import spelling
from grader.reports.escaping import fence_for
from grader.result import Points, tidy
from grader.running.chance import EDGE, Chance, derive
from grader.running.failures import Failure

SESSION_FENCE = "text session"
TYPED = "> "
"""As in feedback."""


class HandoutParts:
    def __init__(self, assignment: Assignment, language: str) -> None:
        self._assignment = assignment
        self._language = language
        self._open = ExitStack()
        self._built: BuiltSubmission | None = None

    def close(self) -> None:
        self._open.close()

    def names(self) -> dict[str, object]:
        return {
            "title": self._assignment.title,
            "language": self._language,
            "spell": partial(spelling, self._assignment.known_languages[self._language]),
            "rubric": self.rubric,
            "session": self.session,
            "supplied_source": self.supplied_source,
        }

    def rubric(self) -> str:
        assignment = self._assignment
        rows: list[tuple[str, str, Points]] = [
            *(
                (one.id, _literal(one.public_title) + " *(hidden)*" * one.hidden, one.points)
                for one in assignment.checks
            ),
            *((one.id, f"{_literal(one.title)} *(hidden)*", one.max_points) for one in assignment.withheld),
            *((one.id, f"{_literal(one.title)} *(marked by hand)*", one.max_points) for one in assignment.manual),
        ]
        required = [(text, points) for name, text, points in rows if name not in assignment.extra_credit]
        lines = ["| Check | Points |", "|---|--:|", *(f"| {text} | {points} |" for text, points in required)]
        lines.append(f"| **Total** | **{tidy(sum(points for _, points in required))}** |")
        extra = [(text, points) for name, text, points in rows if name in assignment.extra_credit]
        return "\n".join([*lines, *(f"| {text} *(extra credit)* | +{points} |" for text, points in extra)])

    def session(
        self,
        *inputs: object,
        main: str | None = None,
        first: float | None = None,
        args: Iterable[object] = (),
        files: Files | None = None,
        head: int | None = None,
        tail: int = 0,
    ) -> str:
        if first is not None and not 0 <= first <= 1:
            raise UsageError(f"`first` is a fraction between 0 and 1, not {first}.")
        if not (main or self._assignment.main):
            raise UsageError('say which program to run, with main="..." here or in assignment.toml.')
        chance = Chance(derive(0, "usual"), None if first is None else min(max(first, EDGE), 1 - EDGE))
        program = Program(self._reference(), Cases(0, "", Plan()), Scorecard())
        try:
            console = program.run(chance, main=main, args=args, files=files, ahead=inputs)
            for line in inputs:
                console.send(line)
        except GraderFault as error:
            raise UsageError(str(error)) from None
        except Failure as failure:
            raise UsageError(f"the {self._language} reference failed in this session: {failure}") from None
        rows = [TYPED * (step.kind == "input") + step.text for step in console.steps()[0] if step.kind != "remark"]
        if head is not None and len(rows) > head + tail + 1:
            rows = [*rows[:head], "...", *rows[len(rows) - tail :]]
        blocks = [
            f"The file `{name}`:\n\n{fenced(content.decode(errors='replace'), 'text')}"
            for name, content in console.launch.files
        ]
        if arguments := console.launch.arguments:
            blocks.append(f"With the argument{'s' * (len(arguments) > 1)} `{shlex.join(arguments)}`:")
        return "\n\n".join([*blocks, fenced("\n".join(rows), SESSION_FENCE)])

    def supplied_source(self, pattern: str = "*") -> str:
        supplied = self._assignment.supplied[self._language]
        files = [file for file in supplied if fnmatchcase(file.path, pattern) or fnmatchcase(f"/{file.path}", pattern)]
        if not files:
            known = ", ".join(file.path for file in supplied) or "none"
            raise UsageError(f"no supplied {self._language} file matches `{pattern}`. The supplied files are: {known}.")
        return "\n\n".join(
            f"`{file.path}`\n\n{fenced(file.text, self._language)}" for file in files if file.text.strip()
        )

    def _reference(self) -> BuiltSubmission:
        if self._built is None:
            solution = solution_of(self._assignment, self._language)
            engine = self._open.enter_context(Engine(self._assignment, Options(language=self._language)))
            self._built = self._open.enter_context(build_reference(engine, solution))
        return self._built


def fenced(text: str, kind: str) -> str:
    fence = fence_for(text)
    return "\n".join([f"{fence}{kind}", *([text.removesuffix("\n")] if text else []), fence])


def _literal(title: str) -> str:
    """A title is plain text: `List<Card>` and `__str__` must show as they are."""
    return re.sub(r"[\\`*<\[|~&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(title.split()))
