import pytest

from tests.source.sources import lines, program

PLAYER = """
package model;
public interface Player extends Comparable<Player> {
    int LIMIT = 42;
    enum Seat { NORTH, SOUTH }
    boolean setBet(int bet);
    java.util.Collection<Player> rivals();
    boolean equals(Object other);
}"""
ABSTRACT = "class Player(ABC):\n  LIMIT = 42\n  def set_bet(self, bet: int) -> bool: ...\n"


def test_java_encapsulation():
    mine = """
        public class Simple implements Player, Iterable<Player> {
            public static final int MAX = 1;
            int bet;
            public final List<Player> all = new ArrayList<>();
            public Simple() {}
            public boolean setBet(int bet) {}
            public boolean setBet(int bet, int more) {}
            public int compareTo(Player other) {}
            public String toString() {}
            @Override public void forEach(Consumer<Player> action) {}
            public static Simple make() {}
            public void cheat() {}
            private static class Node { int value; public int get() {} }
            Comparator<Player> order() { return new Comparator<>() { public int compare(Player a, Player b) {} }; }
        }
        class Deck { protected int size; public int draw() {} }"""
    code = program({"Simple.java": mine}, {"Player.java": PLAYER})
    assert lines(code.exposed_fields()) == [3, 4, 16]
    assert lines(code.extra_public_methods()) == [7, 12]


def test_python_encapsulation():
    mine = """
        class Simple(Player):
            MAX = 1
            def __init__(self):
                self._bet = self.points = 0
                self.name = ""
            def set_bet(self, bet, extra=0): ...
            def __len__(self): ...
            @property
            def name(self): ...
            def cheat(self): ...
        class _Node:
            value = 0
        class Hand(NamedTuple):
            total: int
        """
    code = program({"simple.py": mine}, {"interfaces.py": ABSTRACT})
    assert (lines(code.exposed_fields()), lines(code.extra_public_methods())) == ([4], [10])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("boolean setBet(int bet)", "public abstract boolean setBet(final int amount) throws Exception", None),
        ("java.util.Collection<Player>", "Collection< model.Player >", None),
        ("boolean equals(Object other);", "String toString();", None),
        ("int bet", "long bet", "boolean setBet(int) has been changed to boolean setBet(long)."),
        ("boolean setBet", "void setBet", "changed to void setBet(int)."),
        ("boolean setBet(int bet);", "", "boolean setBet(int) has been taken out of Player."),
        ("int LIMIT", "void more(); int LIMIT", "void more() has been added to Player."),
        ("42", "21", "LIMIT was 42, and is now 21."),
        ("SOUTH", "SOUTH, EAST", "EAST has been added to Seat."),
        (" extends Comparable<Player>", "", "is now an interface."),
    ],
)
def test_changes_to_a_supplied_interface(old, new, said):
    found = program({"src/Player.java": PLAYER.replace(old, new)}, {"Player.java": PLAYER}).changed_signatures()
    assert [said in finding.message for finding in found] == ([True] if said else [])


def test_absent_files_clients_and_python_annotations_are_no_change():
    client = "class Client { public static void main(String[] a) {} %s }"
    supplied = {"Player.java": PLAYER, "Client.java": client % ""}
    assert program({"Client.java": client % "void more() {}"}, supplied).changed_signatures() == []
    supplied = {"i.py": ABSTRACT}
    assert program({"i.py": ABSTRACT.replace("bet: int", "amount")}, supplied).changed_signatures() == []
    assert lines(program({"i.py": ABSTRACT.replace("bet: int", "a, b")}, supplied).changed_signatures()) == [3]


def test_a_method_added_to_an_interface_costs_once():
    files = {
        "Player.java": PLAYER.replace("int LIMIT", "void more(); int LIMIT"),
        "Simple.java": "class Simple implements Player { public void more() {} }",
    }
    code = program(files, {"Player.java": PLAYER})
    assert (len(code.changed_signatures()), code.extra_public_methods()) == (1, [])
