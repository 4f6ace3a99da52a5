import pytest

from tests.source.sources import java, program, python

DEAL = """
    void dealPlayer(Player player, int delay) {
        int total = 0;
        while (total < BUST_LEVEL) {
            PlayingCard card = draw();
            if (total + card.getScore() > BUST_LEVEL) {
                for (Callback callback : callbacks) { // Tell everyone.
                    callback.bustCard(player, card, this);
                }
                break;
            }
            total += card.getScore();
            pause(delay);
        }
        player.setResult(total);
    }"""
HOUSE = """
    void dealHouse(int delay)
    {
        check(delay);
        int sum = 0;
        while (sum < 42)
        {
            final PlayingCard next = this.draw();

            if (sum + next.getScore() > GameEngine.BUST_LEVEL)
            {
                for (Callback c : this.callbacks)
                    c.houseBustCard(next,
                        this);
                break;
            }
            sum += next.getScore();
            pause(delay);
        }
        for (Player p : players) applyWinLoss(p, sum);
    }"""
PYTHON_DEAL = """
    def deal_player(self, player, delay):
        total = 0
        while total < self.BUST_LEVEL:
            card = self._draw()
            if total + card.get_score() > self.BUST_LEVEL:
                for callback in self._callbacks:
                    callback.bust_card(player, card, self)
                break
            total += card.get_score()
            self._pause(delay)
"""


def test_the_classic_copy_in_java():
    code = java(f"class Engine {{{DEAL}{HOUSE}\n}}")
    (found,) = code.repeated_blocks(8)
    assert found.message.startswith("The lines 20 to 33 in dealHouse repeat the lines 3 to 13 in dealPlayer,")
    assert code.repeated_blocks(10) == []


def test_the_classic_copy_in_python():
    house = PYTHON_DEAL.replace("player, ", "").replace("player", "house").replace("total", "score")
    assert len(python(f"class Engine:{PYTHON_DEAL}{house}").repeated_blocks()) == 1
    assert python(f"class Engine:{PYTHON_DEAL}{house.replace('+=', '-=')}").repeated_blocks() == []


def test_a_copy_in_another_file_names_the_original():
    (found,) = program({"A.java": f"class A {{{DEAL}}}", "B.java": f"class B {{{HOUSE}}}"}).repeated_blocks()
    assert (found.path, "(A.java)" in found.message) == ("B.java", True)


def rows(row):
    return "\n".join(row.replace("#", str(number)) for number in range(20))


EQUALS = """public boolean equals(Object o) {
    if (this == o)\n return true;\n if (o == null)\n return false;\n if (getClass() != o.getClass())\n return false;
    A other = (A) o;\n return id == other.id;\n}"""


@pytest.mark.parametrize(
    "members",
    [
        rows("int get#() {\n return x#;\n}\nvoid set#(int v) {\n x# = v;\n}"),
        rows("private int x# = #;"),
        "A() {\n" + rows("this.x# = x#;\nthis.y# = new ArrayList<>();") + "\n}",
        "int f() {\n switch (v) {\n" + rows("case V#:\n total += #;\n break;") + "\n}\n}",
        "int f() {\n" + rows("if (v == V#)\n return #;\n else") + "\n return 0;\n}",
        "void f() {\n" + rows('System.out.println("row " + #);') + "\n}",
        EQUALS,
    ],
    ids=["accessors", "fields", "assignments", "switch", "if-table", "prints", "equals"],
)
def test_what_looks_alike_by_nature_is_no_copy(members):
    imports = rows("import a.B#;")
    assert java(f"{imports}\nclass A {{\n{members}\n}}\nclass B {{\n{members}\n}}").repeated_blocks() == []


def test_python_tables_are_no_copy():
    table = "def f(v):\n  match v:\n" + rows("    case #:\n      return #") + "\n  if v:\n    pass\n"
    assert python(rows("import m#") + "\n" + table + rows("  elif v == #:\n    v = #")).repeated_blocks() == []
