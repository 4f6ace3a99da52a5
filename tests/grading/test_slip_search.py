"""A beginner's slip is named at its line, under the failures that it explains and no others."""

import pytest
from nbformat import v4

from grader.authoring.references import references_of
from grader.languages.registry import LANGUAGES
from grader.reports.feedback import entries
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
        ({"words.py": "def count(text):\n    if not text: return 2\n    count(text[1:])"}, "calling itself"),
    ],
)
def test_slips_in_functions(tmp_path, files, words):
    checks = """
        @check("Counts", points=1)
        def counts(program): program.expect_call(program.static("Words"), "count", "a b", gives=2, because="Two words")
        """
    assert words in grade(write_assignment(tmp_path, checks, 'classes = ["Words"]'), files).checks[0].cause


def cause_in_words(tmp_path, files, gives=2):
    checks = f"""
        @check("Counts", points=1)
        def counts(program): program.expect_call(program.static("Words"), "count", "a b", gives={gives!r}, because="So")
        """
    result = grade(write_assignment(tmp_path, checks, 'classes = ["Words"]'), files)
    assert result.score == 0 and not any("Look at" in note for note in result.notes)
    return [loss.cause for loss in result.checks[0].losses if loss.sure]


@pytest.mark.parametrize(
    ("text", "gives"),
    [
        ("def count(text):\n    found = []\n    for word in list:\n        found += word\n    return found", 2),
        ("def count(text):\n    found = []\n    found += text.split()\n    return found", ["b", "a"]),
        ("def log(text): print(text)\ndef count(text):\n    log(text)\n    return None", 2),
        ("import random\ndef count(text):\n    random.seed(1)\n    return random.randint(3, 900)", 2),
        ("def unused():\n    count\ndef count(text): return 3", 2),
    ],
)
def test_a_suspect_whose_mend_does_not_help_is_not_named(tmp_path, text, gives):
    assert cause_in_words(tmp_path, {"words.py": text}, gives) == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('return text.substring(2) == "b" ? 2 : 0;', ["Strings are compared with == or !=."]),
        ('return text.substring(2) == "c" ? 2 : 0;', []),
        ("if (text.isEmpty()); { text += 1; }\nreturn text.length() - 1;",
         ["A semicolon follows the condition of the if."]),
    ],
)  # fmt: skip
def test_a_java_slip_is_named_only_where_it_is_the_cause(tmp_path, body, cause):
    assert (
        cause_in_words(tmp_path, {"Words.java": f"class Words {{ static int count(String text) {{\n{body} }} }}"})
        == cause
    )


def test_a_slip_in_a_notebook_is_named(tmp_path):
    cell = v4.new_code_cell("def count(text):\n    print(len(text.split()))")
    files = {"words.ipynb": v4.writes(v4.new_notebook(cells=[cell]))}
    assert cause_in_words(tmp_path, files) == ["count prints its result instead of returning it."]


def test_no_mend_is_advised_that_would_cost_another_check(tmp_path):
    checks = """
        @check("Counts", points=1)
        def counts(program): program.expect_call(program.static("Words"), "count", "a b", gives=2, because="So")
        @check("Shows", points=1)
        def shows(program): assert program.output() == "1\\n"
        """
    text = "def count(text):\n    print(len(text.split()))\nif __name__ == '__main__':\n    count('a')"
    result = grade(write_assignment(tmp_path, checks, 'main = "Words"'), {"words.py": text})
    assert result.score == 1 and not any(loss.sure for loss in result.checks[0].losses)


def test_a_function_that_should_be_silent_is_not_told_to_return(tmp_path):
    checks = """
        @check("Is silent", points=1)
        def silent(program):
            words = program.static("Words")
            with program.capture() as heard:
                words.count("a")
            assert not heard.output, "It should print nothing."
        """
    result = grade(write_assignment(tmp_path, checks, 'classes = ["Words"]'), {"words.py": "def count(t): print(t)"})
    assert (result.checks[0].message, result.checks[0].losses[0].sure) == ("It should print nothing.", False)


def test_a_sure_cause_comes_before_other_failures(bundled_engine):
    edits = [("Type in your guess!", "Guess!"), ("random.randint(1, 10)", "int(random.random()) * 10 + 1")]
    result = bundled_engine(GAME).grade(submission(edited_solution(GAME, "python", *edits)))
    assert result.checks[0].status != "passed" and "cast" in entries(result)[0].check.cause


@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize("slug", [GAME, PERSON, "high-card", "casino-42"])
def test_no_correct_reference_has_a_certain_slip(bundled_engine, slug, language):
    for reference in references_of(bundled_engine(slug).assignment, language):
        if reference.kind != "faulty":
            slips = LANGUAGES[language].slips(LANGUAGES[language].outlines(reference.submission.files))
            assert [slip.finding for slip in slips if slip.certain] == [], reference
