"""The two ways in which a command stops early. A student's mistake is neither: it is data in a Result."""


class UsageError(Exception):
    """A wrong call, a bad assignment or a missing tool. The message names the cause and the remedy."""

    exit_code = 2


class GraderFault(Exception):
    """A fault of the grader or of a check. It never becomes a zero."""

    exit_code = 3
