"""What each language's tokens see through, and what they keep."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake.submission import SourceFile
from grader.languages.registry import LANGUAGES
from grader.similarity.features import Starter, features_of

PROGRAMS = {
    "java": """
class Till {
  int total;
  void add(int price) { int tax = price / 5; total += price + tax; System.out.println("Added " + price); }
  int half() { return Math.abs(total) / 2; }
}""",
    "python": """
class Till:
    def add(self, price):
        tax = price // 5
        self.total = price + tax
        print(f"Added {price}")
    def half(self):
        return abs(self.total) // 2
""",
}


def features(language, text):
    files = LANGUAGES[language].tokens([SourceFile(f"a{LANGUAGES[language].suffixes[0]}", text)])
    return features_of(passage for file in Starter.of([]).coded(files) for passage in file)


def changes_the_features(language, old, new):
    assert old in PROGRAMS[language]
    return features(language, PROGRAMS[language].replace(old, new)) != features(language, PROGRAMS[language])


@pytest.mark.parametrize("language", PROGRAMS)
@pytest.mark.parametrize("name", ["Till", "total", "price", "tax", "half"])
def test_names_do_not_matter(language, name):
    assert not changes_the_features(language, name, "other")


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("java", "class", "package a; import b.C; /** Mine. */ public final class"),
        ("java", "total +=", "this.total\n  +="),
        ("java", "total +=", "int a = 1, b; int c = a * 2; c++; c = c + 1; List<X> d = new ArrayList<>(); total +="),
        ("java", "total +=", "if (false) { go(); } total +="),
        ("java", "int half()", "@Override private static int half() throws Oops"),
        ("python", "class", '"""Mine."""\nimport os  # why not\nspare = 3\nclass'),
        ("python", "(self, price):", "(self, price: int) -> None:"),
        ("python", '"Added {price}"', "'Added {price}'"),
        ("python", "        tax =", "        a = []; b = a + [1]; pass\n        if False: go()\n        tax ="),
    ],
)
def test_trimmings_and_dead_code_do_not_matter(language, old, new):
    assert not changes_the_features(language, old, new)


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        *(
            (language, *edit)
            for language in PROGRAMS
            for edit in [("/ 5", "/ 6"), ("abs", "round"), ("+ tax", "- tax")]
        ),
        ("java", "total +=", "Game unread = new Game(); total +="),
        ("java", "total +=", "if (false) { } else { go(); } total +="),
        ("python", "        tax =", "        unread = input()\n        tax ="),
        ("python", "class Till:", "class Till:\n    limit = 3"),
    ],
)
def test_what_the_program_does_matters(language, old, new):
    assert changes_the_features(language, old, new)


@pytest.mark.parametrize("language", PROGRAMS)
@settings(derandomize=True, max_examples=100, deadline=None)
@given(data=st.data())
def test_every_token_of_a_broken_file_is_where_it_says(language, data):
    pieces = st.sampled_from([*PROGRAMS[language].split(" "), "\n", " ", "é", '"', "/*", "#", "(", ".", "=", "if"])
    text = "".join(data.draw(st.lists(pieces, max_size=40)))
    (file,) = LANGUAGES[language].tokens([SourceFile("a", text)])
    for _, word, start in [*file.comments, *(token for passage in file.passages for token in passage)]:
        assert text.encode()[start:].startswith(word)
        assert file.parsed[:start].count(b"\n") == text.encode()[:start].count(b"\n")


@pytest.mark.parametrize("language", PROGRAMS)
def test_nesting_to_any_depth_is_read(language):
    assert features(language, "go(" * 5000 + ")" * 5000)
