"""A beginner's slip is named at its line, under the failures that it explains and no others."""

import pytest

from grader.authoring.references import references_of
from grader.languages.registry import LANGUAGES
from tests.support import edited_solution, grade, submission, write_assignment

GAME, PERSON = "random-guess-game", "person"


@pytest.mark.parametrize(
    ("slug", "language", "edit", "words"),
    [
        (GAME, "java", ("(int) (Math.random() * 10)", "(int) Math.random() * 10"), "cast"),
        (GAME, "java", ("(int) (Math.random() * 10)", "new java.util.Random(10).nextInt(10)"), "fixed seed"),
        (GAME, "java", ("userGuess = userInput", "int userGuess = userInput"), "hides the field userGuess"),
        (GAME, "python", ("random.randint(1, 10)", "int(random.random()) * 10 + 1"), "cast"),
        (GAME, "python", ("__init__", "_init_"), "__init__ is misspelt"),
        (GAME, "python", ('"__main__"', '"main"'), "__main__"),
        (GAME, "python", ("game.play_game()", "game.play_game"), "without its brackets"),
        (PERSON, "java", ("public class Person {", "public abstract class Person {"), "abstract"),
        (PERSON, "java", ("public Person(", "public void Person("), "declared void"),
        (PERSON, "java", ("this.age = age;", "age = age;"), "hides the field age"),
        (PERSON, "python", ("self.age = age", "age = age"), "without self"),
        (PERSON, "python", ("return self.salary - Person.TAX", "print(self.salary - Person.TAX)"), "of returning"),
        (PERSON, "python", ("return self.salary - Person.TAX", "net = self.salary - Person.TAX"), "has no return"),
    ],
)  # fmt: skip
def test_the_slip_is_named_at_its_line(bundled_engine, slug, language, edit, words):
    result = bundled_engine(slug).grade(submission(edited_solution(slug, language, edit)))
    explained = [check for check in result.checks if words in check.cause]
    assert explained, [(check.cause, check.message) for check in result.checks if check.cause]
    finding = explained[0].findings[0]
    assert finding.advice and (edit[1] in finding.source or "return" in edit[0])


def test_a_slip_is_not_blamed_for_another_failure(bundled_engine):
    edits = [("(int) (Math.random() * 10)", "(int) Math.random() * 10"), ("Game Over!", "Game over!")]
    result = bundled_engine(GAME).grade(submission(edited_solution(GAME, "java", *edits)))
    assert [check.id for check in result.checks if "cast" in check.cause] == ["number-range"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"Words.java": "class Words { int count(String text) { return 2; } }"}, "not static"),
        ({"Words.java": "class Words { static void count(String text) { System.out.println(2); } }"}, "instead of"),
        ({"words.py": "def count(text):\n    found = []\n    found += len(text)\n    return found"}, "+= is used"),
        ({"words.py": "import tool\ndef count(text): return tool.two", "tools.py": "two = 2"}, "another name"),
        ({"words.py": "def count(text):\n    if not text: return 0\n    count(text[1:])"}, "calling itself"),
    ],
)
def test_slips_in_functions(tmp_path, files, words):
    checks = """
        @check("Counts", points=1)
        def counts(program): program.expect_call(program.static("Words"), "count", "a b", gives=2, because="Two words")
        """
    assert words in grade(write_assignment(tmp_path, checks, 'classes = ["Words"]'), files).checks[0].cause


@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize("slug", [GAME, PERSON, "high-card", "casino-42"])
def test_no_correct_reference_has_a_certain_slip(bundled_engine, slug, language):
    for reference in references_of(bundled_engine(slug).assignment, language):
        if reference.kind != "faulty":
            slips = LANGUAGES[language].slips(LANGUAGES[language].outlines(reference.submission.files))
            assert [slip.finding for slip in slips if slip.certain] == [], reference
