import subprocess

from grader.intake.submission import SourceFile
from grader.languages.java.source.mutants import mutants

SOURCE = '''\
import java.util.List;
class Game { // é: 1 < 2
    @SuppressWarnings("all")
    int play(int n, boolean on) {
        if (n < 10 && !on)
            n += 2 *
                n;
        while (true) {
            System.out.println("é " + n + '!');
            if (n == 0L) break;
        }
        if (on) throw new IllegalStateException("bad " + 1);
        String s = """
            two""";
        return switch (n) { case 1 -> n++; default -> (int) -1.5f; };
    }
}
'''
FOUND = list(mutants(SourceFile("Game.java", SOURCE)))


def test_each_kind_is_made_and_nothing_that_is_spared():
    described = {(mutant.line, mutant.kind, mutant.description) for mutant in FOUND}
    assert described >= {
        (5, "bound", "changed `<` to `<=`"),
        (5, "comparison", "changed `<` to `>=`"),
        (5, "constant", "changed `10` to `9`"),
        (5, "boolean", "changed `&&` to `||`"),
        (5, "boolean", "changed `!on` to `on`"),
        (6, "statement", "dropped `n += 2 * n;`"),
        (6, "arithmetic", "changed `+=` to `-=`"),
        (9, "text", 'changed `"é "` to `"Xé "`'),
        (15, "constant", "changed `1.5f` to `2.5f`"),
    }
    assert not {mutant.line for mutant in FOUND} & {1, 2, 3, 8}
    assert [mutant.kind for mutant in FOUND if mutant.line == 12] == ["statement"]


def test_they_differ_repeat_and_keep_line_numbers():
    assert list(mutants(SourceFile("Game.java", SOURCE))) == FOUND
    assert len({SOURCE, *(mutant.file.text for mutant in FOUND)}) == len(FOUND) + 1
    assert {mutant.file.text.count("\n") for mutant in FOUND} == {SOURCE.count("\n")}


def test_they_compile(tmp_path):
    # Without its only break, the loop makes the rest unreachable.
    for number, mutant in enumerate(one for one in FOUND if one.description != "dropped `break;`"):
        (tmp_path / f"Game{number}.java").write_text(mutant.file.text.replace("Game", f"Game{number}"), "utf-8")
    subprocess.run(["javac", "-encoding", "UTF-8", *tmp_path.iterdir()], check=True)
