"""A C program has the whole of Console, on a pseudo-terminal and on the pipes that other systems get."""

import pytest

from grader.running.chance import Chance, derive
from grader.running.failures import ProgramFault
from grader.sandbox.isolation import NO_ISOLATION, Isolation
from tests.running.terminal.programs import c_main, defects_of, engine_in, program_of

ADDER = c_main(r"""
    int a, b; char rest[20000];
    printf("Two numbers: "); scanf("%d %d", &a, &b); fprintf(stderr, "adding\n"); printf("%d\nMore: ", a + b);
    while (scanf("%s", rest) == 1) printf("%zu\n", strlen(rest));
    FILE *out = fopen("out.txt", "w"); fprintf(out, "%s", argv[argc - 1]); fclose(out);
    sleep(60); printf("bye"); return 3;""")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with engine_in(tmp_path_factory.mktemp("terminal")) as engine:
        yield engine


@pytest.mark.parametrize(
    ("isolation", "transport"),
    [(Isolation("bubblewrap"), "pty"), (Isolation("landlock"), "pty"), (NO_ISOLATION, "pty"), (NO_ISOLATION, "pipes")],
)
def test_a_dialogue(tmp_path, monkeypatch, isolation, transport):
    monkeypatch.setenv("GRADER_TRANSPORT", transport)
    with engine_in(tmp_path, isolation=isolation) as engine, program_of(engine, ADDER) as program:
        console = program.run(args=["two words"])
        assert (console.output, console.waiting) == ("Two numbers: ", True)
        assert (console.send(2), console.waiting) == ("", True)
        assert (console.send(3), console.errors) == ("5\nMore: ", "adding\n")
        assert console.send("x" * 9000) == "9000\n"
        assert console.send("a\x03\x04\x7fb") == "5\n"
        assert (console.close_input(), console.exit_code, console.elapsed_ms) == ("bye", 3, 60_000)
        assert console.file("out.txt") == "two words"
        poured = program.run(stdin="in", files={"in": "1 2\n" + "word\n" * 3000})
        assert poured.output == "Two numbers: 3\nMore: " + "4\n" * 3000 + "bye"


def test_work_is_not_taken_for_a_wait(engine):
    busy = 'printf("a"); fflush(stdout); for (volatile int i = 0; i < 20000000; i++); printf("b"); getchar();'
    with program_of(engine, c_main(busy)) as program:
        assert program.run().output == "ab"


def test_a_child_or_a_thread_may_do_the_reading(engine):
    before = '#include <pthread.h>\nvoid *ask(void *a) { int n; printf("n? "); scanf("%d", &n); printf("%d\\n", n); }\n'
    body = "pthread_t t; if (!fork()) { ask(0); exit(0); } wait(0); pthread_create(&t, 0, ask, 0); pthread_join(t, 0);"
    with program_of(engine, c_main(body, "#include <sys/wait.h>\n" + before)) as program:
        assert program.output(4, 5) == "n? 4\nn? 5\n"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("for (;;);", "cpu_seconds"),
        ('for (;;) puts("again and again");', "output_kb"),
        ('for (;;) fputs("again and again", stderr);', "output_kb"),
        ("for (;;) fork();", "processes"),
        ('FILE *f = fopen("big", "w"); static char b[1 << 20]; for (;;) fwrite(b, 1, sizeof b, f);', "disk_mb"),
    ],
)
def test_a_runaway_is_stopped_and_the_next_run_is_unharmed(engine, body, kind):
    with program_of(engine, c_main(f'if (argc > 1) {{ {body} }} puts("fine");')) as program:
        with pytest.raises(ProgramFault) as raised:
            program.run(args=["go"])
        assert raised.value.kind == kind
        assert program.output() == "fine\n"


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("for (int i = 0; i < 99999; i++) work();\nwhile (argc) {\nwork();\n}", "while (argc) {"),
        ('for (int i = 0; i < 5; i--) {\nprintf("%d again\\n", i);\n}', "for (int i = 0; i < 5; i--) {"),
        ("while (argc < 9);", "while (argc < 9);"),
    ],
)
def test_an_endless_loop_gets_its_line(engine, body, line):
    files = c_main(f"getchar();\n{body}\n", "void work(void) { for (int i = 0; i < 9; i++); }\n")
    with program_of(engine, files) as program, pytest.raises(ProgramFault) as raised:
        program.output("go")
    assert [one.source for one in raised.value.findings] == [line]


def test_where_the_program_is_installed_does_not_show(engine):
    with program_of(engine, c_main('puts(*argv); fprintf(stderr, "usage: %s n", *argv);')) as program:
        console = program.run()
        assert (console.output, console.errors) == ("program.exe\n", "usage: program.exe n")


def test_the_end_of_input_lasts(engine):
    with program_of(engine, c_main('for (int i = 0; i < 3; i++) { clearerr(stdin); printf("%d", getchar()); }')) as one:
        assert one.run().close_input() == "-1-1-1"


def sweep(program, expected):
    runs = []
    seen = program.outcomes(lambda _, chance: runs.append(1) or int(program.run(chance).output), expected)
    return set(seen), len(runs)


@pytest.mark.parametrize(
    "draw", ["rand() % 10", "(int)(rand() / (RAND_MAX + 1.0) * 10)", "(srandom(time(0)), (int)(random() % 10))"]
)
def test_a_sweep_of_ten_values_is_short(engine, draw):
    with program_of(engine, c_main(f'srand(time(NULL)); printf("%d", {draw});')) as program:
        assert sweep(program, range(10)) == (set(range(10)), 17)


@pytest.mark.parametrize(("modulus", "span"), [(11, 10), (3, 2), (4, 2), (7, 6)])
def test_a_range_that_is_too_wide_is_seen(engine, modulus, span):
    with program_of(engine, c_main(f'srand(time(NULL)); printf("%d", rand() % {modulus});')) as program:
        assert modulus - 1 in sweep(program, range(span))[0]


@pytest.mark.parametrize(("seeding", "is_short"), [("", True), ("srand(time(NULL) * 0 + 1);", False)])
def test_a_sweep_ends_early_only_if_no_run_asks_for_chance(engine, seeding, is_short):
    with program_of(engine, c_main(f'{seeding} printf("%d", rand() % 10);')) as program:
        seen, runs = sweep(program, range(10))
    assert (seen, runs == 17) == ({3}, is_short)


@pytest.mark.parametrize(
    "draw",
    [
        "arc4random_uniform(1000)",
        "(getentropy(&argc, 4), argc)",
        '(fread(&argc, 4, 1, fopen("/dev/urandom", "rb")), argc)',
        '(read(open("/dev/random", 0), &argc, 4), argc)',
        "(srand(clock()), rand())",
        "(srand((unsigned long)&at), rand())",
        "(srand((unsigned long)main), rand())",
        "(srand((unsigned long)malloc(8)), rand())",
        "(clock_gettime(CLOCK_MONOTONIC, &at), srand(at.tv_nsec), rand())",
    ],
)
def test_other_sources_of_chance_vary_with_the_chance_alone(engine, draw):
    work, seen = c_main(f'struct timespec at; printf("%u", {draw});', "#include <fcntl.h>\n"), []
    for _ in range(2):
        with program_of(engine, work) as program:
            seen.append([program.run(Chance(derive(seed, "test"))).output for seed in range(4)])
    assert seen[0] == seen[1] and len(set(seen[0])) == 4


def test_a_stream_of_cpp_reads_steered_bytes_from_the_random_device(engine):
    text = """#include <fstream>
        #include <iostream>
        int main() { unsigned n; std::ifstream("/dev/urandom").read((char *)&n, 4); std::cout << n; }"""
    with program_of(engine, {"main.cpp": text}) as program:
        seen = [program.run(Chance(derive(seed, "test")), args=[run]).output for run, seed in enumerate([1, 2, 1])]
    assert seen[0] == seen[2] != seen[1]


def test_a_variable_may_have_the_name_of_a_function_that_we_steer(engine):
    text = '#include <stdio.h>\nint open;\nint main() { printf("%d", ++open + !fopen("no.txt", "r")); }'
    with program_of(engine, {"main.c": text}) as program:
        assert (program.output(), defects_of(program)) == ("2", [])


def test_mistakes_of_seeding_stay_mistakes(engine):
    body = """printf("%d ", rand()); srand(7); printf("%d ", rand());
        srand(-1); printf("%d ", rand()); srand(123456789); printf("%d ", rand());
        for (int i = 0; i < 2; i++) { srand(time(NULL)); printf("%d ", rand()); }"""
    with program_of(engine, c_main(body)) as program:
        one, other = (program.run(program.chance()).output.split() for _ in range(2))
    assert one[:2] == other[:2] == ["1804289383", "1045618677"]
    assert one[2:4] == other[2:4]
    assert one[4] == one[5] != other[4]


def test_a_students_own_sleep_and_random_are_theirs(engine):
    text = '#include <stdio.h>\nint time = 4; int random(int n) { return n; } void sleep() { puts("z"); }\n'
    with program_of(engine, {"main.c": text + 'int main() { sleep(); printf("%d", random(time)); }'}) as program:
        assert program.output() == "z\n4"


def test_chance_and_clock_of_cpp_are_steered(engine):
    text = """#include <chrono>\n#include <iostream>\n#include <random>\n#include <thread>
    int main() { using namespace std; ios::sync_with_stdio(false); random_device device; mt19937 numbers(device());
        auto from = chrono::steady_clock::now(); this_thread::sleep_for(100s); string name; cout << "Name: ";
        cin >> name; cout << name << (chrono::steady_clock::now() - from) / 1s << " " << numbers(); }"""
    with program_of(engine, {"main.cpp": text}) as program:
        chance = program.chance()
        first, other = (program.run(one).send("Ada") for one in (chance, program.chance()))
        assert first.startswith("Ada100 ") and first != other
        assert program.run(chance, args=["anew"]).send("Ada") == first
