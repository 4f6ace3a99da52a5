import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.source.code import Code
from grader.source.syntax import MOST_PARSED
from tests.source.sources import ask_everything, read

DECK = """\
package model.cards;
import java.util.*;
import static java.lang.Math.max;

/** Not a class Comment. */
public class Deck<T> extends Pile<T> implements java.io.Serializable, Comparable<Deck<T>> {
    int top, sizes[], count = size();
    private static final String NAME = "class Quoted";
    final double tax = 100.0;
    public final List<T> cards = new ArrayList<>();
    Deck() { this(1); }
    protected Deck(int n) { super(); }
    @Override
    public int compareTo(Deck<T> other) { class Local {} return 0; }
    static void deal(final java.util.Map<String,model.Player> to, int... counts) {
        new Runnable() { int hidden; public void run() { shuffle(); } };
        cards.forEach(this::show);
    }
    private static class Entry { class Inner {} }
    interface View { int SIZE = 1; void show(); }
    enum Suit { HEARTS { void odd() {} }, CLUBS; Suit() {} }
    record Pair(int left, String right) {}
    public static void main(String args[]) { new Deck<String>().play(); }
}
"""


@pytest.fixture(scope="module")
def deck():
    return read("src/Deck.java", DECK)


def test_the_file(deck):
    assert (deck.package, deck.imports) == ("model.cards", ("java.util.*", "java.lang.Math.max"))
    assert (deck.has_main, deck.main_calls, deck.broken, deck.compact) == (True, {"Deck", "play"}, False, False)
    assert {"ArrayList", "shuffle"} <= deck.names
    assert not {"Comment", "Quoted"} & deck.names


def test_classes_have_the_names_that_the_jvm_gives_them(deck):
    assert [(cls.qualified.removeprefix("model.cards."), cls.kind, cls.visibility) for cls in deck.classes] == [
        ("Deck", "class", "public"),
        ("Deck$1Local", "class", "private"),
        ("Deck$Entry", "class", "private"),
        ("Deck$Entry$Inner", "class", "private"),
        ("Deck$View", "interface", "package"),
        ("Deck$Suit", "enum", "package"),
        ("Deck$Pair", "record", "package"),
    ]
    assert deck.classes[0].parents == ("Pile", "Serializable", "Comparable")


def test_fields(deck):
    assert [(f.name, f.type, f.visibility, f.constant, f.initial) for f in deck.classes[0].fields] == [
        ("top", "int", "package", False, None),
        ("sizes", "int[]", "package", False, None),
        ("count", "int", "package", False, "size()"),
        ("NAME", "String", "private", True, '"class Quoted"'),
        ("tax", "double", "package", True, "100.0"),
        ("cards", "List<T>", "public", False, "new ArrayList<>()"),
    ]


def test_methods(deck):
    cls = deck.classes[0]
    assert [method.name for method in cls.methods] == ["Deck", "Deck", "compareTo", "deal", "main"]
    assert [method.calls for method in cls.methods[:2]] == [{"Deck"}, {"Pile"}]
    assert cls.method("deal").signature == "static void deal(Map<String, Player>, int[])"
    assert cls.method("deal").calls == {"Runnable", "shuffle", "forEach", "show"}
    assert (cls.method("compare_to").line, cls.method("compare_to").overrides) == (14, True)
    assert cls.method("compareto") is None


def test_implicit_modifiers(deck):
    view, suit, pair = deck.classes[-3:]
    size = view.field("SIZE")
    assert (size.visibility, size.static, size.constant, view.method("show").visibility) == (
        "public",
        True,
        True,
        "public",
    )
    assert [(field.name, field.constant) for field in suit.fields] == [("HEARTS", True), ("CLUBS", True)]
    assert [(method.name, method.visibility) for method in suit.methods] == [("Suit", "private")]
    assert [(field.name, field.visibility, field.final) for field in pair.fields] == [
        ("left", "private", True),
        ("right", "private", True),
    ]


def test_a_compact_source_file_is_named_after_the_file():
    found = read("x/Game (1).java", "import module java.base;\nint guess;\nvoid main() { play(); }\nclass Die {}")
    assert [cls.qualified for cls in found.classes] == ["Game", "Game$Die"]
    assert (found.compact, found.has_main, found.imports) == (True, True, ("java.base.*",))
    assert found.classes[0].field("guess").type == "int"


@pytest.mark.parametrize(
    "body",
    [
        "void f() { if (x) { g(); }",
        "void f() { } } void g() { }",
        "void f() { System.out.println(“a class Fake”); }",
        'void f() { System.out.println("unclosed); }',
        "void f() { char c = 'ab; }",
        "void f( { (((( [",
        "/* never closed",
    ],
)
def test_a_file_that_does_not_parse_still_declares_its_classes(body):
    text = f"package a.b;\npublic class Game {{\n{body}\npublic static void main(String[] a) {{}}\n}}\nclass Die {{}}\n"
    found = read("Other.java", text)
    assert (found.package, found.has_main) == ("a.b", True)
    assert sorted(cls.name for cls in found.classes) == ["Die", "Game"]


@pytest.mark.parametrize(
    "text",
    [
        "class A { int x = " + "(" * 5000 + "1" + ")" * 5000 + "; }",
        "class A { void f() " + "{" * 3000 + "}" * 3000 + " }",
        "class A { " * 2000 + "}" * 2000,
        "class A { String s = " + '"a" + ' * 5000 + '"b"; }',
        "class A { void f() { x" + ".append(1)" * 2000 + "; } }",
        'class A { void f() { String s = "ab";' + " s = s + s;" * 200 + " } }",
        "class A { void f() {\n" + "if (x > 1) x += 2;\n" * 300 + "} }",
    ],
    ids=["brackets", "blocks", "classes", "sum", "chain", "doubling", "long"],
)
def test_extreme_files(text):
    found = read("A.java", text)
    assert found.classes[0].name == "A"
    ask_everything(Code([found]))


def two_classes_around(filling):
    found = read("A.java", f"class A {{ int x; }}\n{filling}\nclass B {{ int y; }}")
    return [(cls.name, len(cls.fields)) for cls in found.classes], found.broken


def test_classes_are_found_past_the_point_where_parsing_stops():
    assert two_classes_around("a < " * 4000) == ([("A", 1), ("B", 0)], True)


def test_all_of_a_file_that_can_be_built_is_read_and_no_more():
    assert two_classes_around("//" + "x" * (MOST_PARSED - 100)) == ([("A", 1), ("B", 1)], False)
    assert two_classes_around("//" + "x" * MOST_PARSED) == ([("A", 1)], True)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, len(DECK)), st.integers(0, 30), st.text("{}()\"'“;.,<>@\\/*\n aé\ud800", max_size=4))
def test_any_damage_is_survived(start, length, inserted):
    found = read("Deck.java", DECK[:start] + inserted + DECK[start + length :])
    ask_everything(Code([found]))
    if start > DECK.index(" extends"):
        assert found.package == "model.cards"
        assert "Deck" in [cls.name for cls in found.classes]
