"""With the real compilers, on the bundled guessing game."""

import pytest

from grader.authoring.references import references_of
from grader.desk.proposals import propose
from grader.intake.submission import SourceFile, Submission


def proposed(engine, language, slip):
    """The proposal for the solution with a slip in it, and the solution's text."""
    solution = next(one for one in references_of(engine.assignment, language) if one.kind == "solution")
    (file,) = solution.submission.files

    def grade(texts):
        return engine.grade(Submission("s", tuple(SourceFile(*pair) for pair in texts.items())))

    broken = {file.path: slip(file.text)}
    assert broken[file.path] != file.text
    proposal = propose(grade(broken), broken, grade)
    return proposal, proposal and proposal.texts[file.path] == file.text


@pytest.mark.parametrize(
    ("language", "slip"),
    [
        ("java", lambda text: text.replace('High!");', 'High!")').replace('Low!");', 'Low!")')),
        pytest.param("java", lambda text: text.replace('High!");', 'High!";'), marks=pytest.mark.full),
        pytest.param("java", lambda text: text.rstrip().removesuffix("}"), marks=pytest.mark.full),
        ("python", lambda text: text.replace("(self):", "(self)", 1)),
        ("python", lambda text: text.replace('High!")', 'High!"')),
    ],
)
def test_a_named_token_is_put_back_where_it_belongs(bundled_engine, language, slip):
    proposal, restored = proposed(bundled_engine("random-guess-game"), language, slip)
    assert (restored, proposal.result.score) == (True, 100)
    assert proposal.reason.startswith("Added the missing ")


def test_nothing_is_proposed_that_gains_nothing(bundled_engine):
    def slip(text):
        return text.replace('High!");', 'High!")').replace("System.out", "Sistem.out")

    assert proposed(bundled_engine("random-guess-game"), "java", slip)[0] is None
