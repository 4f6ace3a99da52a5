"""Crashes and memory errors are told with their lines, and the mark does not depend on what memory held."""

import pytest

from tests.running.terminal.programs import SETTINGS, c_main, defects_of, engine_in, program_of
from tests.support import check_named, submission

CHECKS = """
@check("Prints six", points=8)
def six(program): program.expect_text(program.output(), "6")

@check("Secret", points=2, hidden=True)
def secret(program): program.run(args=["secret"])
"""


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with engine_in(tmp_path_factory.mktemp("memory")) as engine:
        yield engine


def case(before, line, after, words, *, quick=False):
    return pytest.param(f"{before}\n{line}\n{after}", line, words, id=line, marks=() if quick else pytest.mark.full)


SILENT = [
    case("int a[3] = {0}, n = 3;", "n = a[n];", "", "outside an array", quick=True),
    case("int g[2][2] = {0}, n = 2;", "g[0][n] = 1;", "", "outside an array"),
    case("char *s = malloc(3);", 'strcpy(s, argc ? "abc" : "");', "free(s);", "outside an array"),
    case("int *p = malloc(40); free(p);", "argc = p[5];", "", "after freeing", quick=True),
    case("", "int *p = malloc(4);", "*p = 1;", "loses memory", quick=True),
    case("", 'char *s = strdup("a");', "s = 0;", "loses memory"),
    case("int most;", "if (argc > most) most = argc;", 'printf("%d", most);', "no value yet", quick=True),
    case("int sum; for (int i = 0; i < argc; i++)", "sum += i;", 'printf("%d", sum);', "no value yet", quick=True),
    case("int *p = malloc(8);", "if (p[1] > 0) puts(argv[0]);", "free(p);", "no value yet"),
    case("double mean;", 'if (mean > 1) puts("high");', "", "no value yet"),
]
CRASHES = [
    case("int *p = 0;", "*p = 1;", "", "null pointer", quick=True),
    case("int zero = argc - 1;", "argc = 7 / zero;", "", "divides by zero", quick=True),
    case("char *p = malloc(4); free(p);", "free(p);", "", "twice"),
    case("", "return main(argc, argv) + 1;", "", "out of stack", quick=True),
    case('char *s = "text";', "s[0] = 'T';", "", "leads nowhere"),
    case("int a[2];", "for (int i = 0; ; i++) a[i + 9] = 0;", "", "outside an array"),
    case("\n#include <assert.h>", "assert(argc == 9);", "", "assertion"),
]


@pytest.mark.parametrize(("body", "line", "words"), SILENT)
def test_an_error_that_does_no_visible_harm_is_found(engine, body, line, words):
    with program_of(engine, c_main(body)) as program:
        assert program.run().ended
        ((cause, source),) = defects_of(program)
    assert words in cause and source == line


@pytest.mark.parametrize(("body", "line", "words"), CRASHES)
def test_a_crash_has_its_line_and_its_output(engine, body, line, words):
    with program_of(engine, c_main(f'static int once; if (!once++) printf("so far"); {body}')) as program:
        console = program.run(lenient=True)
    assert console.output == "so far"
    assert words in console.fault.cause and console.fault.findings[0].source.strip() == line


def test_cpp_has_its_own_faults_explained(engine):
    text = """#include <vector>\n#include <string>\nint main(int argc, char **) { std::vector<int> v; v.reserve(9);
        if (argc == 2) return v.at(1);
        if (argc == 3) v[0] = 1;
        if (argc == 4) new std::string(40, 'x');
    }"""
    with program_of(engine, {"main.cpp": text}) as program:
        thrown = program.run(args=[1], lenient=True).fault.findings[0]
        assert (thrown.line, "std::out_of_range" in thrown.message) == (4, True)
        assert program.run().ended and program.run(args=[1, 2]).ended and program.run(args=[1, 2, 3]).ended
        assert [source[:14] for _, source in defects_of(program)] == ["if (argc == 3)", "if (argc == 4)"]


def test_sound_uses_of_memory_are_not_blamed(engine):
    before = "struct node { struct node *next; } *kept;\n"
    body = """kept = malloc(sizeof *kept); kept->next = calloc(1, sizeof *kept); FILE *f = fopen("f", "w"); int n;
        if (argc) n = 1; char *s = malloc(5); s = realloc(s, 50); printf("%d %p", n, s); fprintf(f, "x");
        if (argc > 1) exit(0); free(s);"""
    with program_of(engine, c_main(body, before)) as program:
        assert program.run().ended and program.run(args=["leave"]).ended
        assert defects_of(program) == []


def test_unset_memory_holds_zero_and_addresses_repeat(engine):
    dirty = "void dirty(void) { volatile int junk[50]; for (int i = 0; i < 50; i++) junk[i] = 7; }\n"
    unset = 'void unset(void) { int n[9], *p = malloc(99); printf("%d %d %p %p", n[4], p[0] + p[2], n, p); }\n'
    outputs = set()
    for _ in range(2):
        with program_of(engine, c_main("free(memset(malloc(99), 7, 99)); dirty(); unset();", dirty + unset)) as program:
            outputs.add(program.output())
    assert len(outputs) == 1 and outputs.pop().startswith("0 0 0x")


def test_an_error_is_a_note_unless_the_author_makes_it_cost(tmp_path):
    leaky = submission(c_main('\nint *p = malloc(4);\nif (argc > 1) p[1] = 0; puts("6");'))
    with engine_in(tmp_path / "free", checks=CHECKS) as engine:
        free = engine.grade(leaky)
    assert free.score == 10
    assert [note.partition(": ")[2][:35] for note in free.notes] == ["The memory that this line allocates"]
    with engine_in(tmp_path / "costly", f"memory_points = 5\n{SETTINGS}", CHECKS) as engine:
        costly, sound, idle = map(engine.grade, [leaky, submission(c_main('puts("6");')), submission(c_main(""))])
    assert (costly.score, sound.score, idle.score, sound.max_score) == (10, 15, 2, 15)
    assert [one.source for one in check_named(costly, "no-memory-errors").findings] == ["int *p = malloc(4);"]


def test_a_wrong_answer_that_we_only_tried_is_not_held_against_the_program(tmp_path):
    checks = '@check("Echoes", points=1)\ndef echoes(program): program.expect_text(program.output(6), "n: 6")'
    with engine_in(tmp_path, checks=checks) as engine:
        result = engine.grade(submission(c_main('int n; printf("Number? "); scanf("%d", &n); if (n > 0) puts("6");')))
    assert (result.score, result.notes) == (0, ())
