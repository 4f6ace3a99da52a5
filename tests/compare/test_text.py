import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.compare.text import difference, lines, validate_strictness

LEVELS = ["exact", "spacing", "case", "numbers", "numbers:0.5"]
TEXTS = st.text("aAb 01.-e\t\n\r!’\u00a0\u200bß", max_size=12)
SEEDED = settings(derandomize=True, deadline=None, max_examples=300)


def test_the_message():
    found = difference("Hello\nToo High!\n", "Hello\nToo high!\n")
    assert found.line == 1
    assert found.message == (
        'Capital and small letters differ: "h" should be a capital "H".\n\n'
        "  expected: Too High!\n"
        "  printed:  Too high!\n"
        "                ^"
    )


@pytest.mark.parametrize(
    ("expected", "actual", "line", "said"),
    [
        ("a b", "ab", 0, "A space is missing."),
        ("a b", "a  b", 0, "There is an extra space."),
        ("go!", "   go!", 0, "There are 3 extra spaces."),
        ("a b", "a\tb", 0, "a tab where a space should be"),
        ("a\tb", "a b", 0, "spaces where a tab should be"),
        ("Over!", "Over", 0, "an exclamation mark (!) is missing"),
        ("Over!", "Over.", 0, "a full stop (.) where an exclamation mark (!) should be"),
        ("Over!", "Over!!", 0, "an exclamation mark (!) is extra"),
        ("Yes, go", "Yes go", 0, "a comma (,) is missing"),
        ("I'm", "I’m", 0, "RIGHT SINGLE QUOTATION MARK (U+2019)"),
        ("Too", "Tоo", 0, "CYRILLIC SMALL LETTER O"),
        ("a b", "a\u00a0b", 0, "NO-BREAK SPACE (U+00A0), where a space should be"),
        ("ab", "a\u200bb", 0, "extra invisible character, ZERO WIDTH SPACE"),
        ("ab", "\x1b[1mab", 0, "U+001B"),
        ("Total 120", "Total 125", 0, "The number 125 should be 120."),
        ("Total 1.5", "Total 1.50", 0, "The number 1.50 should be 1.5."),
        ("Too High", "Too Low", 0, "The wording differs."),
        ("Game Over", "Game", 0, "The line stops too early."),
        ("a\nb", "a", 1, "a line is missing"),
        ("a", "a\nb", 1, "an extra line at the end"),
        ("a\n", "a\n\n", 1, "an extra blank line"),
        ("a\nb", "a\n\nb", 1, "an extra blank line"),
        ("a\n\nb", "a\nb", 1, "A blank line is missing"),
        ("a\nb\nc", "a\nc", 1, "A line is missing before this one."),
        ("a\nc", "a\nb\nc", 1, "This line is extra."),
        ("a\nb", "b\na", 0, "wrong order"),
        ("one\ntwo", "one two", 0, "two lines have run together"),
        ("one two", "one\ntwo", 0, "split in two"),
    ],
)
def test_the_kind_is_named(expected, actual, line, said):
    found = difference(expected, actual)
    assert (found.line, said in found.kind) == (line, True), found.message


@pytest.mark.parametrize(
    ("expected", "actual", "kind"),
    [
        ("Total: 5", "Résultat 5", "The wording differs."),
        ("Done", "Échec", "The wording differs."),
        ("Done", "✓ finished", "The wording differs."),
        ("Total: 5", "the sum is 5", "The wording differs."),
        ("Enter a number:", " Enough, goodbye", "The wording differs."),
        ("3 apples", "10 is the total", "The wording differs."),
        ("Name: Ada", "Name, please, and then your age", "The wording differs."),
        ("1 item left", "2 items left", "The number 2 should be 1. The wording differs too."),
        ("Café", "Cafe", 'There is "e" where "é", LATIN SMALL LETTER E WITH ACUTE (U+00E9), should be.'),
        ("[1, 2]", "12", "This line is different."),
        ("Hello", "\nBye", "The wording differs. There is also an extra blank line before it."),
        ("\nHello", "Bye", "The wording differs. A blank line is missing too."),
        ("a\nb\nc", "a\n\nc", "There is a blank line where text should be."),
        ("a\n\nb", "a", "The output stops too early: a line is missing."),
        ("a", "a\n\nb", "There is an extra line at the end."),
        ("a\n\n", "a\nb", "There is text where a blank line should be."),
    ],
)
def test_no_small_slip_is_blamed_for_a_large_difference(expected, actual, kind):
    assert difference(expected, actual).kind == kind


@pytest.mark.parametrize(
    ("expected", "actual", "alike"), [("5 - 3", "5 – 3", True), ("é", "e\u0301", True), ("5 $", "5 €", False)]
)
def test_only_what_looks_alike_is_said_to(expected, actual, alike):
    assert ("look alike" in difference(expected, actual).kind) == alike


def test_where_lines_break_can_be_ignored():
    assert not difference("1 2\nand three", "1\n2 and\n\nthree\n", "words")
    assert difference("1 2", "12", "words") and not difference("a\nB", "A b", "words+case")
    found = difference("one two\nthree four", "one\ntwo Three\nfour", "words")
    assert (found.line, found.kind) == (1, 'Capital and small letters differ: "T" should be a small "t".')


@pytest.mark.parametrize(
    ("expected", "actual", "first_to_accept"),
    [
        ("a\nb\n", "a \r\nb", "exact"),
        ("a: b\nc", " a:b\n\nc", "spacing"),
        ("Total", "TOTAL", "case"),
        ("x = 0.3", "x = 0.30000000000000004", "numbers"),
        ("x = 10000000", "X=1.0E7", "numbers"),
        ("x = 2.5", "x = 3", "numbers:0.5"),
        ("x = 2.5", "x = 3.01", None),
        ("x = 2", "x = -2", None),
        ("1 23", "12 3", None),
        ("10000000000000000000001", "10000000000000000000002", None),
    ],
)
def test_strictness(expected, actual, first_to_accept):
    accepting = [level for level in LEVELS if difference(expected, actual, level) is None]
    assert accepting == (LEVELS[LEVELS.index(first_to_accept) :] if first_to_accept else [])


def test_a_lenient_comparison_marks_the_difference_that_counts():
    found = difference("Mean: 2.50\n", "\nmean:   2.7\n", "numbers:0.01")
    assert (found.line, found.kind) == (1, "The number 2.7 should be 2.50, to within 0.01.")
    assert found.message.split("\n")[2:] == ["  expected:   Mean: 2.50", "  printed:  mean:   2.7", " " * 20 + "^"]


def test_a_long_line_keeps_the_part_that_differs():
    *_, expected, actual, caret = difference(
        "x" * 9000 + "cat" + "y" * 9000, "x" * 9000 + "dog" + "y" * 9000
    ).message.split("\n")
    column = caret.index("^")
    assert (expected[column : column + 3], actual[column : column + 3], len(actual) < 200) == ("cat", "dog", True)


@pytest.mark.parametrize("value", ["", "Exact", "case:1", "numbers:", "numbers:-1", "numbers:nan", "numbers:x", 3])
def test_a_bad_strictness(value):
    with pytest.raises(ValueError, match="is not a strictness"):
        validate_strictness(value)


@SEEDED
@given(TEXTS, TEXTS)
def test_each_level_accepts_all_that_the_last_did(expected, actual):
    accepted = [difference(expected, actual, level) is None for level in LEVELS]
    assert accepted == sorted(accepted)
    assert accepted[0] == (lines(expected) == lines(actual))
    assert accepted == [difference(actual, expected, level) is None for level in LEVELS]


@SEEDED
@given(TEXTS, TEXTS, TEXTS)
def test_the_first_differing_line_is_found_and_shown_safely(shared, one, other):
    expected, actual = shared + one, shared + other
    if found := difference(expected, actual):
        assert lines(expected)[: found.line] == lines(actual)[: found.line]
        assert lines(expected)[found.line :][:1] != lines(actual)[found.line :][:1]
        assert all(row.isprintable() for row in found.message.split("\n"))


@pytest.mark.parametrize(
    ("actual", "cause"),
    [
        ("Café:  3 left", "differs in its spacing"),
        ("café: 3 left", "differs in capitals"),
        ("Cafe: 3 left", "differs in an accent"),
        ("Café 3 left", "differs in punctuation"),
        ("Café: -3 left", "differs in a number"),
        ("Café: 3 lift", "differs in what it says"),
        ("", "is missing"),
    ],
)
def test_a_cause_names_the_line_and_how_it_differs(actual, cause):
    assert difference("Café: 3 left", actual).cause == f'The line "Café: # left" {cause}.'


def test_a_number_needs_no_leading_zero():
    assert not difference("Change: 0.50, -0.5", "Change: .50, -.5", "numbers")
    assert difference("Wait...5", "Wait..0.5", "numbers")


@pytest.mark.parametrize(
    ("expected", "printed", "kind"),
    [
        ("The middle one is 6", "The middle one is", "The line stops too early."),
        ("Total: 6", "Total: 6 apples", "There is extra text at the end of the line."),
    ],
)
def test_half_a_line_is_shown_as_printed_wherever_lines_break(expected, printed, kind):
    found = difference(f"Hello\n{expected}", f"Hello\n{printed}", "words")
    assert (found.kind, found.line) == (kind, 1)
    assert f"expected: {expected}\n  printed:  {printed}\n" in found.message
    assert "(nothing more)" in difference(f"Hello\n{expected}", "Hello", "words").message
