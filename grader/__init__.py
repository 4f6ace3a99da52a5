"""All that a check's author imports."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.api.console import Console
    from grader.api.program import Program
    from grader.api.remote import Remote, unchanged
    from grader.api.some import some
    from grader.api.wording import Reply, Wording
    from grader.assignment.check_decorator import check
    from grader.compare.text import lines
    from grader.result import Finding
    from grader.running.chance import Chance
    from grader.running.failures import Blocked, Failure, Thrown
    from grader.source.code import Code

__all__ = [
    "Blocked",
    "Chance",
    "Code",
    "Console",
    "Failure",
    "Finding",
    "Program",
    "Remote",
    "Reply",
    "Thrown",
    "Wording",
    "check",
    "lines",
    "some",
    "unchanged",
]

# Imported on first use, so that `grader --help`, and pytest in other projects, start at once.
_HOMES = {
    "Blocked": "running.failures",
    "Chance": "running.chance",
    "Code": "source.code",
    "Console": "api.console",
    "Failure": "running.failures",
    "Finding": "result",
    "Program": "api.program",
    "Remote": "api.remote",
    "Reply": "api.wording",
    "Thrown": "running.failures",
    "Wording": "api.wording",
    "check": "assignment.check_decorator",
    "lines": "compare.text",
    "some": "api.some",
    "unchanged": "api.remote",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(__import__(f"grader.{_HOMES[name]}", fromlist=[name]), name)
