"""A second opinion takes over a sweep only where repeating it could tell nothing."""

from dataclasses import replace

import pytest

from grader.api.program import Program
from grader.api.scorecard import Scorecard
from tests.running.terminal.programs import SETTINGS, c_main, engine_in, program_of
from tests.support import check_named, submission

DRAW = 'srand(time(NULL)); int n = rand() % 10; printf("%d\\n", n);'
CHECKS = """
def drawn(program, chance): return int(program.run(chance).output)

@check("Runs", points=1)
def runs(program): program.run().read()

@check("Never nine", points=1)
def never_nine(program): assert 9 not in program.outcomes(drawn, range(10))
"""


@pytest.mark.parametrize(
    ("ending", "sweeps"), [("", 1), ("if (n == 9) abort();", 2), ("if (argc > 5) alarm(1);", 2)], ids=str
)
def test_a_sweep_is_made_again_only_after_a_doubtful_run(tmp_path, ending, sweeps):
    chances = []

    def drawn(program, chance):
        chances.append(chance)
        return int(program.run(chance, lenient=True).output)

    with engine_in(tmp_path) as engine, program_of(engine, c_main(DRAW + ending)) as program:
        found = program.outcomes(drawn, range(10))
        plain = replace(program._built, session=program._built.session.plain())
        assert Program(plain, program._cases, Scorecard()).outcomes(drawn, range(10)) == found
    assert len(chances) == 17 * sweeps


def test_a_memory_error_in_a_sweep_that_was_taken_over_still_costs_points(tmp_path):
    work = submission(c_main(DRAW + "char *p = malloc(9); if (n == 4) p[n + 5] = 0; free(p);"))
    with engine_in(tmp_path, "memory_points = 1\n" + SETTINGS, CHECKS) as engine:
        result = engine.grade(work)
    assert [check_named(result, name).points for name in ("runs", "never-nine", "no-memory-errors")] == [1, 0, 0]
    assert "unsteady_run" not in result.flag_kinds
