"""Finds a check that asks for a name that even the model answer lacks: its author's mistake, and no student's."""

from collections.abc import Callable, Mapping, Sequence

from grader.assignment.model import Assignment
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.language import Language
from grader.running.failures import MissingName

MissingNames = Mapping[str, Sequence[MissingName]]
"""By the id of the check that asked for them."""


def misnamed_in_checks(
    assignment: Assignment,
    language: Language,
    missing: MissingNames,
    missing_from: Callable[[Sequence[SourceFile]], MissingNames],
) -> str | None:
    """The message of the error, if there is one. `missing_from` runs the checks on the model answer."""
    asked = [(check, one) for check, names in missing.items() for one in names if one.name not in assignment.classes]
    solution = assignment.recordings[language.name].solution() if asked else ()
    # That run is saved where the model answer's source has the name.
    written = {name for outline in outlines_of(language, solution) for name in (*outline.names, outline.stem)}
    doubted = [(check, one) for check, one in asked if solution and (one.noun == "class" or one.name not in written)]
    for check, one in doubted:
        if any((one.noun, one.name) == (other.noun, other.name) for other in missing_from(solution).get(check, ())):
            remedy = "Correct the name" + ", or add it to `classes` in assignment.toml" * (one.noun == "class")
            return f"The check {check} asks for the {one.noun} {one.name}, which the model answer lacks too. {remedy}."
    return None
