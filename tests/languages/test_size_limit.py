import pytest

from grader.source.syntax import MOST_PARSED
from tests.languages.python.notebooks import notebook
from tests.support import ROOT, submission

SOLUTIONS = ROOT / "reference/random-guess-game"
PYTHON = (SOLUTIONS / "python/solution/random_guess_game.py").read_text()
JAVA = (SOLUTIONS / "java/solution/RandomGuessGame.java").read_text()
WRITERS = {
    "python": lambda padding: {"random_guess_game.py": f'"""{padding}"""\n{PYTHON}'},
    "notebook": lambda padding: {"lab.ipynb": notebook(f'"""{padding}"""', PYTHON)},
    "java": lambda padding: {"RandomGuessGame.java": f"/* {padding} */\n{JAVA}"},
}
each_kind = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@each_kind
def test_work_at_the_end_of_the_longest_file_is_seen(bundled_engine, write):
    assert bundled_engine("random-guess-game").grade(submission(write("a" * (MOST_PARSED - 5000)))).score == 100


@each_kind
def test_a_longer_file_is_refused_with_the_limit(bundled_engine, write):
    result = bundled_engine("random-guess-game").grade(submission(write("a" * (MOST_PARSED + 1))))
    assert result.status == "build_failed"
    assert f"more than {MOST_PARSED:,} characters" in result.build_errors[0].message
