import pytest

from grader.result import ClassBox
from tests.source.sources import java, lines, program, python

JAVA_GAME = """
class Game {
    private Die die = new Die();
    Game() { setUp(); }
    void playGame() { round(); }
    private void round() { askGuess(); round(); }
    void unused() { cheat(); }
    public static void main(String[] args) { new Game().playGame(); }
}
class Die { Die() { roll(); } }
"""
PYTHON_GAME = """
class Game:
    def __init__(self):
        self._die = Die()
        set_up()
    def play_game(self):
        self._round()
    def _round(self):
        self.ask_guess()
        self._round()
    def unused(self):
        cheat()
class Die:
    def __init__(self):
        roll()
def main():
    Game().play_game()
if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize("code", [java(JAVA_GAME), python(PYTHON_GAME)], ids=["java", "python"])
def test_one_vocabulary(code):
    game = code.find_class("Game")
    assert (game.field("die").visibility, game.method("play_game").visibility != "private") == ("private", True)
    assert (code.find_class("game"), game.field("dice"), game.method("play")) == (None, None, None)
    assert code.find_function("main").static
    assert code.reaches(game, "play_game", "ask_guess")
    assert not code.reaches(game, "play_game", "roll")
    assert not code.reaches(game, "absent", "roll")
    assert not code.reaches("Absent", "play_game", "ask_guess")
    assert all(code.reaches(game, None, target) for target in ("play_game", "set_up", "roll", "Game"))
    assert not code.reaches(game, None, "cheat")
    assert ["round()" in finding.source for finding in code.uses("recursion")] == [True]
    assert code.diagram()[0].holds == ("Die",)


def test_the_diagram():
    code = java("class Hand extends Pile { private List<Card> cards; public int add(Card c) {} }\nenum Card { ACE }")
    assert code.diagram() == (
        ClassBox("Hand", "class", ("- cards: List<Card>",), ("+ add(Card): int",), ("Pile",), ("Card",)),
        ClassBox("Card", "enum", ("ACE",)),
    )


def test_java_constructs():
    code = java("""
        import java.util.stream.*;
        import static java.util.Collections.sort;
        class A {
            static int count; static final int MAX = 1;
            void f() {
                // x -> y, and for (;;)
                String s = "a -> b; A::f";
                switch (s) { case "a" -> g(); default -> { break; } }
                do { run(x -> x); break; } while (true);
                run(A::g);
                sort(list); this.reverse(); list.reverse();
            }
            boolean equals(A other) { return true; }
            public boolean equals(Object other) { return equals((A) other); }
            public String toString() { return name.toString() + super.toString(); }
            void reverse() { odd(1); }
            void odd(int n) { even(n); }
            void even(int n) { this.odd(n); }
        }""")
    found = {name: lines(code.uses(name)) for name in ("lambda", "loop", "for", "break", "global", "recursion")}
    assert found == {"lambda": [9, 10], "loop": [9], "for": [], "break": [9], "global": [4], "recursion": [17, 18]}
    assert (lines(code.calls("Collections.sort")), lines(code.calls("Arrays.sort"))) == ([11], [])
    assert len(code.calls("reverse")) == 1
    assert (lines(code.imports("java.util.stream.Stream")), lines(code.imports()), code.imports("java.u")) == (
        [1],
        [1, 2],
        [],
    )


def test_python_constructs():
    code = python("""
        from heapq import nlargest as top
        import random as r
        def f(xs):
            "lambda x: x"
            global n
            ys = [x for x in xs]
            top(1, ys, key=lambda y: y)
            r.shuffle(ys)
        class A:
            def f(self):
                return f([])
        if __name__ == "__main__":
            f([])
        """)
    found = {name: lines(code.uses(name)) for name in ("lambda", "loop", "for", "global", "if", "recursion")}
    assert found == {"lambda": [7], "loop": [6], "for": [], "global": [5], "if": [], "recursion": []}
    assert lines(code.calls("nlargest", "random.shuffle")) == [7, 8]
    assert lines(code.imports("heapq")) == [1]


def test_a_misspelt_construct_is_the_authors_error():
    with pytest.raises(ValueError, match="Choose from: lambda"):
        java("class A {}").uses("lambdas")


def test_narrowing_keeps_helpers_and_leaves_out_the_rest():
    supplied = {"Rules.java": "interface Rules { Runnable R = () -> {}; }"}
    files = {
        "Engine.java": "class Engine implements Rules { Deck deck; Window w; Client c; }",
        "Deck.java": "class Deck { Runnable r = () -> {}; }\nclass Spare { Runnable r = () -> {}; }",
        "Client.java": "class Client { public static void main(String[] a) { run(() -> {}); } }",
        "Window.java": "import javax.swing.*; class Window { Runnable r = () -> {}; }",
        "src/Rules.java": supplied["Rules.java"] + " // mine",
    }
    code = program(files, supplied)
    assert [finding.where for finding in code.only("Engine").uses("lambda")] == ["Deck.java, line 1"]
    assert len(code.uses("lambda")) == 4
    assert code.only("Absent").statements() == 0


LISTS = {
    "L.java": """class L {
        int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); } int total(int n) { while (n > 9) n--; return n; }
        int count(int[] all) { return count(all, 0); }
        int count(int[] all, int at) { return at == all.length ? 0 : 1 + count(all, at + 1); }
        int both(int n) { return total(n); }
        java.util.List<Integer> items;
        void add(int n) { items.add(n); }
        void shuffle() { java.util.Collections.shuffle(items); }
        class Node { Node left; void insert(int n) { left.insert(n); } }
        }""",
    "l.py": """
        import random
        class L:
            def sum(self, n): return n and n + self.sum(n - 1)
            def total(self, n): return sum(one for one in range(n))
            def count(self, every):
                def onward(at): return at < len(every) and 1 + onward(at + 1)
                return onward(0)
            def both(self, n): return self.total(n)
            def add(self, n): self.items.add(n)
            def shuffle(self): random.shuffle(self.items)
        class Node:
            def insert(self, n):
                self.left = self.left or Node()
                self.left.insert(n)
        """,
}


@pytest.mark.parametrize("path", LISTS)
def test_a_question_about_one_method_sees_it_and_its_helpers(path):
    code = program({path: LISTS[path]})
    names = ("sum", "L.sum", "total", "L.total", "count", "both", "add", "shuffle", "Node.insert")
    assert [name for name in names if code.only(name).uses("recursion")] == ["sum", "L.sum", "count", "Node.insert"]
    assert [name for name in names if code.only(name).uses("loop")] == ["total", "L.total", "both"]


@pytest.mark.parametrize("path", LISTS)
@pytest.mark.parametrize("name", ["L.nonsense", "Node.sum", "nonsense", "Absent"])
def test_code_that_was_not_found_gets_no_clean_bill(path, name):
    code = program({path: LISTS[path]})
    assert not code.has(name) and code.only(name, "total").uses("loop")
    with pytest.raises(AssertionError, match=name):
        code.only(name, "sum").uses("loop")


def test_a_file_without_code_gets_no_clean_bill():
    with pytest.raises(AssertionError, match="any code of your own"):
        python("# To do.").uses("loop")
    assert python("print(1)").uses("loop") == []


def test_a_students_own_sort_is_not_the_librarys():
    code = python("""
        def order(xs):
            def sort(ys): return ys
            return sort(xs)
        class Bag:
            def sorted(self): return sorted(self.items)
            def again(self): return self.sorted(), Bag.sorted(self), self.items.sort()
        """)
    assert (lines(code.calls("sort")), lines(code.calls("sorted"))) == ([6], [5])
    code = java("class A { class B { static void sort() {} }\n void f() { B.sort(); }\n A() { Arrays.sort(a); } }")
    assert lines(code.calls("sort")) == [3]


def test_narrowing_within_one_python_file():
    code = python("""
        def _by_id(): return lambda p: p.id
        def unused(): return lambda: 1
        class Engine:
            def players(self): return sorted([], key=_by_id())
        class View:
            def show(self): return View
        if __name__ == "__main__":
            Engine().add(View(), lambda: 1)
        """)
    assert lines(code.only("Engine").uses("lambda")) == [1]
    assert code.only("Engine").mentions("View") == []
    assert lines(code.only("a").mentions("View")) == [8]


def test_who_names_whom():
    view = "class View { View() {} }"
    assert program({"M.java": 'class M { String s = "View"; /* View */ }', "V.java": view}).mentions("View") == []
    code = program({"M.java": "import view.View;\nclass M {\n Object v = new View(); }", "V.java": view})
    assert lines(code.only("M").mentions("View")) == [1, 3]
    assert lines(python("from view import View as V\nclass M:\n  v = V()").only("M").mentions("View")) == [1, 3]


def test_concrete_collections():
    code = java("""
        class A {
            List<A> fine = new ArrayList<>();
            java.util.HashMap<String, A> byName;
            Map<String, ArrayList<A>> nested;
            TreeSet<A> f(LinkedList<A> given) {
                LinkedList<A> deck = new LinkedList<>(); Collections.shuffle(deck);
                var local = new HashSet<A>(); Stack own;
            }
        }
        class Stack {}""")
    assert lines(code.concrete_collections()) == [3, 4, 5, 5]


def test_stubs_are_not_real_code():
    stubs = """class A { private int x; A() { super(); } void a() { /* TODO */ } int b() { return -1; }
        List<A> c() { return new ArrayList<>(); } String d() { throw new UnsupportedOperationException("d"); } }"""
    assert java(stubs).statements() == 0
    assert java("class A { int b() { return x; } void c() { if (x) y(); } }").statements() == 3
    stubs = (
        'import x\nLOG = x.get()\nclass A:\n def a(self):\n  "Doc."\n  raise NotImplementedError\n def b(self): ...\n'
    )
    assert python(stubs + " def c(self): return []\nif __name__ == '__main__':\n  pass").statements() == 0
    assert python("def b(x):\n  return f'{x}'").statements() == 1


@pytest.mark.parametrize(
    ("before", "inside", "length", "found"),
    [
        ("", "", 15, False),
        ("", "", 16, True),
        ("/** Deals. */\n\n@Override", "", 16, False),
        ("", "// Deal.", 16, False),
        ("int y; // about y", "", 16, True),
        ("", "// TODO Auto-generated method stub", 16, True),
        ("", 's = "// text";', 16, True),
    ],
)
def test_comments_in_java(before, inside, length, found):
    body = "x++;\n\n" * length
    assert bool(java(f"class A {{\n{before}\nvoid f() {{\n{inside}\n{body}}}\n}}").uncommented_methods()) == found


@pytest.mark.parametrize(
    ("before", "inside", "found"),
    [("", "", True), ("  # Deals.\n  @cache", "", False), ("", '    """Deals."""', False), ("", "    # Deal.", False)],
)
def test_comments_in_python(before, inside, found):
    body = "    x += 1\n" * 16
    code = python(f"class A:\n{before}\n  def f(self):\n{inside}\n{body}\n  # About g.\n  def g(self): pass\n")
    assert bool(code.uncommented_methods()) == found


@pytest.mark.parametrize("brace", [" {", "\n{"])
def test_where_braces_go_does_not_make_a_method_longer(brace):
    code = java(f"class A {{\nvoid f(){brace}\nif (a){brace}\nb();\n}}\n}}\n}}")
    assert [bool(code.uncommented_methods(most)) for most in (2, 3)] == [True, False]


NIL = "interface Seq { int total(); } class Nil implements Seq { public int total() { return 0; } } class Node "
EMPTY = "class Empty:\n    def total(self): return 0\nclass Node(Empty):\n    def total(self): return "


@pytest.mark.parametrize(
    ("path", "source", "may"),
    [
        ("Node.java", NIL + "implements Seq { Seq rest; public int total() { return 1 + rest.total(); } }", True),
        ("Node.java", NIL + "extends Nil { public int total() { return 1 + super.total(); } }", False),
        ("Node.java", NIL + "{ Seq rest; public int total() { return 1 + rest.total(); } }", False),
        ("Node.java", "class Node { Node[] kids; int size() { return 1 + kids[0].size(); } }", True),
        ("Node.java", "class Node { List<Node> kids; int size() { return 1 + kids.size(); } }", False),
        ("Node.java", "class Node { void f(int n) { g(n); } void f(Node n) { f(n.getNext()); } }", True),
        ("node.py", EMPTY + "1 + self.left.total()", True),
        ("node.py", EMPTY + "1 + Empty.total(self)", False),
        ("node.py", EMPTY + "1 + super().total()", False),
        ("node.py", "class Node:\n    def count(self, x): return self.items.count(x)", False),
    ],
)
def test_a_call_that_only_may_lead_back_neither_breaks_a_ban_nor_fails_a_demand(path, source, may):
    code = program({path: source}).only("Node")
    assert (code.uses("recursion"), code.may_recurse()) == ([], may)


def test_a_function_that_maps_itself_is_recursive():
    code = program({"a.py": "def depth(x): return 1 + max(map(depth, x))\ndef total(x):\n total = 0\n print(total)"})
    assert (lines(code.uses("recursion")), code.only("total").may_recurse()) == ([1], False)
