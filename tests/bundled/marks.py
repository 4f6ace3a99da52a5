"""The marks that each reference must get, however it is graded."""

import re
from pathlib import Path

KEPT = Path(__file__).parent / "feedback"
SLOW_TO_GRADE = ("high-card", "casino-42")


def kept_marks(assignment, reference):
    """Each check's points, as the kept feedback has them."""
    marks = {check.id: check.points for check in assignment.checks}
    if reference.kind == "faulty":
        feedback = (KEPT / assignment.slug / reference.language / f"{reference.name}.txt").read_text(encoding="utf-8")
        marks |= {name: float(points) for name, points in re.findall(r"^== (\S+): \w+, (\S+) points$", feedback, re.M)}
    return marks
