"""How long a source file may be. Past that, its outline is incomplete, and any verdict on it could be false."""

from grader.intake.submission import SourceFile
from grader.result import Finding
from grader.source.syntax import MOST_PARSED

TOO_LONG = f"This file has more than {MOST_PARSED:,} characters of code, which is the most that we build."
SHORTEN = "Delete what the program does not need, or read the data from a file."


def refusal_of(file: SourceFile) -> Finding | None:
    return file.finding(1, TOO_LONG, SHORTEN) if len(file.text) > MOST_PARSED else None
