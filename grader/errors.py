"""The two ways in which a command stops early. A student's mistake is neither: it is data in a Result."""


class UsageError(Exception):
    """A wrong call, a bad assignment or a missing tool. The message names the cause and the remedy."""

    exit_code = 2


class GraderFault(Exception):
    """A fault of the grader or of a check. It never becomes a zero."""

    exit_code = 3


def cause_of(error: BaseException) -> str:
    """A GraderFault explains itself. Any other exception needs its type."""
    return str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"


def portable(error: BaseException) -> Exception:
    """As it can cross to another process, with its traceback for --debug."""
    if isinstance(error, UsageError | GraderFault):
        return error
    import traceback

    fault = unforeseen(error)
    fault.add_note("".join(traceback.format_exception(error)))
    return fault


def unforeseen(error: BaseException) -> GraderFault:
    return GraderFault(f"a fault of the grader: {cause_of(error)}. Add --debug to see where.")
