"""A failure inside a check, with the scene as it was at that moment."""

from dataclasses import dataclass
from traceback import walk_tb

from grader.driver import transcript
from grader.driver.cases import Key
from grader.driver.console import Console
from grader.driver.failures import Failure, ProgramFault, Thrown
from grader.driver.objects import Objects
from grader.result import Step


@dataclass(frozen=True)
class Setback:
    error: AssertionError
    transcript: tuple[Step, ...]
    position: Key
    scene: Console | Objects | None
    line: int


def setback_of(error: Exception, scene: Console | Objects | None, position: Key, objects: Objects | None) -> Setback:
    """Raises `error` again if it is the check's own fault."""
    failure = _as_failure(error, objects)
    steps: tuple[Step, ...] = ()
    about_source = isinstance(failure, Failure) and failure.findings and not isinstance(failure, Thrown)
    if scene and not about_source:
        every, latest = scene.steps()
        if isinstance(failure, ProgramFault) and isinstance(scene, Console):
            latest = len(every) - 1
        steps = transcript.marked(every, latest, failure.wrong_line if isinstance(failure, Failure) else None)
    return Setback(failure, steps, position, scene, _origin(error))


def _as_failure(error: Exception, objects: Objects | None) -> AssertionError:
    """Any other exception is the check's own fault, unless it tripped over a null that it was just given."""
    if isinstance(error, AssertionError):
        return error
    if objects and objects.gave_nothing and isinstance(error, AttributeError | TypeError) and "NoneType" in str(error):
        return Failure(f"{objects.gave_nothing.describe()} gave {objects.show(None)}, but we needed a value from it.")
    raise error


def _origin(error: Exception) -> int:
    """The last line of the assignment's own code that the exception passed through."""
    lines = [
        line
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in ("grader", "contextlib")
    ]
    return lines[-1] if lines else 0
