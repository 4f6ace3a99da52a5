"""A check that asks for what not even the model answer has is its author's mistake, and no student's."""

import re
from collections.abc import Callable, Sequence

from grader.assignment.model import Assignment
from grader.intake.submission import Submission
from grader.result import CheckResult, Result

_LACKING = re.compile(r"has no (class|method|field|program) named (\w+)")


def unserved_request(
    assignment: Assignment, language: str, checks: Sequence[CheckResult], grade: Callable[[Submission], Result | None]
) -> str | None:
    """The message of the error, if there is one. The model answer is graded only where its text gives cause."""
    lacking = {check.id: found for check in checks if (found := _LACKING.search(check.message))}
    solution = tuple(assignment.recordings[language].solution()) if lacking else ()
    words = {word for file in solution for word in re.findall(r"\w+", f"{file.path} {file.text}")}
    doubted = {
        check: found
        for check, found in lacking.items()
        if found[2] not in assignment.classes and (found[1] == "class" or found[2] not in words)
    }
    model = grade(Submission("model answer", solution)) if solution and doubted else None
    for check in model.checks if model else ():
        if (found := doubted.get(check.id)) and found[0] in check.message:
            remedy = "Correct the name" + ", or add it to `classes` in assignment.toml" * (found[1] == "class")
            return (
                f"The check {check.id} asks for the {found[1]} {found[2]}, which the model answer lacks too. {remedy}."
            )
    return None
