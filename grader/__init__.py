"""All that a check's author imports."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.assignment.checks import check
    from grader.driver.chance import Chance
    from grader.driver.console import Console
    from grader.driver.failures import Blocked, Failure, Thrown
    from grader.driver.program import Program
    from grader.driver.remote import Remote
    from grader.driver.wording import lines
    from grader.result import Finding
    from grader.structure.code import Code

__all__ = [
    "Blocked",
    "Chance",
    "Code",
    "Console",
    "Failure",
    "Finding",
    "Program",
    "Remote",
    "Thrown",
    "check",
    "lines",
]

# Imported on first use, so that `grader --help`, and pytest in other projects, start at once.
_HOMES = {
    "Blocked": "driver.failures",
    "Chance": "driver.chance",
    "Code": "structure.code",
    "Console": "driver.console",
    "Failure": "driver.failures",
    "Finding": "result",
    "Program": "driver.program",
    "Remote": "driver.remote",
    "Thrown": "driver.failures",
    "check": "assignment.checks",
    "lines": "driver.wording",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(__import__(f"grader.{_HOMES[name]}", fromlist=[name]), name)
