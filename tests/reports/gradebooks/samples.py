from grader.reports.gradebooks.marks import Graded
from grader.result import Result


def graded(student, score, name="", *, marking=None, sources=(), **lms_ids):
    result = Result(
        assignment="lab",
        student=student,
        name=name,
        language="java",
        seed=0,
        status="error" if score is None else "graded",
        score=score,
        max_score=100,
        marking=marking,
        sources=sources,
    )
    return Graded(result, lms_ids)
