from grader.intake.submission import SourceFile
from grader.languages.python.source.mutants import mutants

SOURCE = '''\
"""é: 1 < 2"""
from a import b  # 1 < 2
LIMIT = 10
@cache(size=1)
def play(n: Literal[1], on) -> "Game":
    """Plays."""
    if 0 <= n < LIMIT and not on or n is not None:
        n += (2 *
            n)
    print(f"é {n + 1:>3}" + "!", """
        two""")
    if n not in (b, -0.5):
        raise ValueError("bad " + str(1))
    x = 1; return True
if __name__ == "__main__":
    play(b, b)
'''
FOUND = list(mutants(SourceFile("game.py", SOURCE)))


def test_each_kind_is_made_and_nothing_that_is_spared():
    described = {(mutant.line, mutant.kind, mutant.description) for mutant in FOUND}
    assert described >= {
        (3, "constant", "changed `10` to `11`"),
        (7, "bound", "changed `<=` to `<`"),
        (7, "comparison", "changed `is not` to `is`"),
        (7, "boolean", "changed `and` to `or`"),
        (8, "statement", "dropped `n += (2 * n)`"),
        (10, "arithmetic", "changed `+` to `-`"),
        (10, "text", 'changed `"!"` to `"X!"`'),
        (14, "boolean", "changed `True` to `False`"),
        (16, "statement", "dropped `play(b, b)`"),
    }
    assert not {mutant.line for mutant in FOUND} & {1, 2, 4, 5, 6, 15}
    assert [mutant.kind for mutant in FOUND if mutant.line == 13] == ["statement"]


def test_they_compile_differ_repeat_and_keep_line_numbers():
    assert list(mutants(SourceFile("game.py", SOURCE))) == FOUND
    assert len({SOURCE, *(mutant.file.text for mutant in FOUND)}) == len(FOUND) + 1
    for mutant in FOUND:
        compile(mutant.file.text, "game.py", "exec")
        assert mutant.file.text.count("\n") == SOURCE.count("\n")
