# ruff: noqa: E501  (a sample program reads best on one line)
"""What the Java host promises beyond doing as `java` does, which tests/differential holds."""

from dataclasses import replace

import pytest

from grader import Failure
from grader.api.case_choices import Cases, Plan
from grader.api.program import Program
from grader.api.scorecard import Scorecard
from grader.grading.engine import Engine
from grader.grading.language_detection import detect
from grader.running.chance import Chance
from tests.api.conftest import engine, program_of  # noqa: F401
from tests.api.programs import choice_of, java
from tests.languages.java.jdks import use_jdk_25
from tests.support import submission

# The fixtures come by import, so each use of one looks like a second definition.
# ruff: noqa: F811


@pytest.fixture
def plain_twin():
    hosts = []

    def twin(program):
        built = replace(program._built, session=program._built.session.plain())
        hosts.append(built.session.host)
        return Program(built, Cases(0, "test", Plan()), Scorecard())

    yield twin
    for host in hosts:
        host.close()


def test_hash_order_depends_on_nothing_that_ran_before(program_of, plain_twin):
    statements = """
        if (args[0].equals("busy")) {
            for (int i = 0; i < 1001; i++) new Object().hashCode();
            System.out.printf("%s", java.time.DayOfWeek.FRIDAY.hashCode() + java.util.stream.Stream.of(1).map(n -> n).count());
            return;
        }
        Set<Object> guests = new HashSet<>();
        for (String name : "a b c d e f g".split(" ")) new Guest(name, guests);
        System.out.println(guests + " " + new HashSet<>(List.of(Drink.values())) + new HashSet<>(List.of(java.time.DayOfWeek.values())) + new Main());"""
    members = """
        enum Drink { TEA, COFFEE, COCOA, JUICE, MILK }
        static class Guest {
            String name;
            Guest(String name, Set<Object> all) { this.name = name; all.add(this); }
            public String toString() { return name; }
        }"""
    program = program_of("java", java(statements, members))
    alone = plain_twin(program).output(args=["show"])
    assert alone.startswith("[a, b, c, d, e, f, g] [TEA, COFFEE, COCOA, JUICE, MILK][MONDAY, TUESDAY, ")
    for seed in range(3):
        program.run(Chance(seed), args=["busy"])
        assert program.run(Chance(seed), args=["show"]).read() == alone


def test_a_plain_host_uses_the_jdks_scanner_and_new_classes_for_each_run(program_of, plain_twin):
    statements = """
        Object in = new Scanner(System.in), loader = Main.class.getClassLoader();
        System.out.println((((Function<Object, Class<?>>) Object::getClass).apply(in).getClassLoader() == null) + " " + loader.hashCode());"""
    quick = program_of("java", java(statements))
    for program, is_plain in ((quick, False), (plain_twin(quick), True)):
        first, second = (program.run(Chance(seed)).read().split() for seed in (1, 2))
        assert (first[0] == "true", first[1] != second[1]) == (is_plain, is_plain)


def test_each_scanner_on_the_keyboard_finds_the_next_line(program_of):
    statements = """
        Scanner first = new Scanner(System.in);
        System.out.println(first.nextInt() + new Scanner(System.in).nextLine()
            + new BufferedReader(new InputStreamReader(System.in)).readLine() + first.nextLong());"""
    assert program_of("java", java(statements)).output(1, "b", "c", 4) == "1bc4\n"


CLEARING = [
    'new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor();',
    'new ProcessBuilder("clear").inheritIO().start().waitFor();',
    'new ProcessBuilder(List.of("/bin/bash", "-c", "cls || clear")).start().waitFor(1, TimeUnit.SECONDS);',
    'new ProcessBuilder("powershell.exe", "-Command", "Clear-Host").start();',
    'Runtime.getRuntime().exec("cls");',
    'Runtime.getRuntime().exec("C:\\\\Windows\\\\System32\\\\cmd.exe /C color 0A");',
    'System.out.write(Runtime.getRuntime().exec(new String[] {"/usr/bin/tput", "reset"}).getInputStream().readAllBytes());',
    'System.out.print("\\033[H\\033[2J"); System.out.flush();',
    'System.out.print("\\033\\143");',
]


def test_clearing_the_screen_is_harmless_however_it_is_spelt(program_of):
    program = program_of("java", choice_of("java", [f'{way} System.out.println("menu");' for way in CLEARING]))
    assert [program.output(args=[index]) for index in range(len(CLEARING))] == ["menu\n"] * len(CLEARING)


def test_what_the_sandbox_forbids_is_put_in_plain_words(program_of, tmp_path):
    acts = {
        'new ProcessBuilder("sh", "-c", "clear; ls").start();': "cannot start another program",
        "new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress());": "cannot use the network",
        f'new FileWriter("{tmp_path}/scores.txt");': "its own folder",
    }
    program = program_of("java", choice_of("java", list(acts)))
    for index, words in enumerate(acts.values()):
        assert words in program.run(args=[index], lenient=True).fault.findings[0].advice


def test_a_window_is_said_to_need_a_screen(program_of):
    ask = 'javax.swing.JOptionPane.showInputDialog("?");'
    ways = [
        ask,
        f'while (true) try {{ {ask} break; }} catch (Exception wrong) {{ System.out.println("A number, please."); }}',
        "new javax.swing.JFrame().add(new javax.swing.JButton());",
        "javax.swing.SwingUtilities.invokeLater(javax.swing.JFrame::new);",
    ]
    program = program_of("java", choice_of("java", ways))
    said = {program.run(args=[index], lenient=True).fault.message for index in range(len(ways))}
    assert said == {"Your program needs a window, and there is no screen where it is graded."}


def test_a_dialog_costs_no_new_jvm_and_may_fall_back_on_the_console(program_of):
    statements = """
        try { javax.swing.JOptionPane.showMessageDialog(null, "Hello"); }
        catch (java.awt.HeadlessException none) { if (args.length == 0) throw none; System.out.println(args[0]); }"""
    program = program_of("java", java(statements))
    assert "no screen" in program.run(lenient=True).fault.message
    first = program._built.session.host._connection
    assert program.output(args=["Hello"]) == "Hello\n"
    assert program._built.session.host._connection is first


def test_a_wait_on_the_real_clock_is_not_called_stuck(program_of):
    console = program_of("java", java("System.out.println(new CountDownLatch(1).await(4, TimeUnit.SECONDS));")).run()
    assert (console.read(), console.elapsed_ms >= 4000) == ("false\n", True)


def test_a_generator_seeded_from_the_real_clock_still_repeats_with_the_chance(program_of, plain_twin):
    statements = "new Timer().cancel(); System.out.println(new Random(System.nanoTime()).nextLong() + new Random(System.currentTimeMillis()).nextLong());"
    program = program_of("java", java(statements))
    assert program.run(Chance(1)).read() == plain_twin(program).run(Chance(1)).read() != program.run(Chance(2)).read()


def test_a_call_does_not_move_the_clock_for_a_thread_that_ticks(program_of):
    account = """
        int balance = 100;
        Main() {
            Thread interest = new Thread(() -> { try { while (true) { Thread.sleep(60_000); balance++; } } catch (InterruptedException e) {} });
            interest.setDaemon(true);
            interest.start();
        }
        int getBalance() { return balance; }"""
    program = program_of("java", java("", account))
    made = program.new("Main")
    assert [made.get_balance(), made.get_balance()] == [100, 100]
    assert program.wait_until(lambda: made.get_balance() > 102)


@pytest.mark.parametrize(
    "runaway",
    ["while (args != null) {}", 'while (args != null) System.out.print("more");', "while (args != null) ALL.add(new int[100]);"],
)  # fmt: skip
def test_a_runaway_has_its_line(program_of, runaway):
    source = java(f"int unused = 0;\n{runaway}\n", "static final List<Object> ALL = new ArrayList<>();")
    with pytest.raises(Failure) as failure:
        program_of("java", source).run()
    assert [finding.source for finding in failure.value.findings][:1] == [runaway]


def test_looking_in_on_a_deep_recursion_costs_it_no_memory(program_of):
    deep = "static int dive(int n) throws Exception { if (n > 0) return dive(n - 1); new Semaphore(0).tryAcquire(500, TimeUnit.MILLISECONDS); return 7; }"
    assert program_of("java", java("System.out.println(dive(35_000));", deep)).output() == "7\n"


def test_a_runaway_in_a_recursion_has_its_line(program_of):
    turns = "static void ping(int n) { pong(n); }\nstatic void pong(int n) {\nwhile (n == 0) {}\nping(n - 1); }"
    fault = program_of("java", java("ping(1000);", turns)).run(lenient=True).fault
    assert fault.findings[0].source == "while (n == 0) {}"


STAND_INS = """
    for (String name : List.of("java.io.Console", "java.lang.IO", "java.util.SplittableRandom", "java.util.concurrent.ThreadLocalRandom")) {
        Class<?> real, ours = Class.forName("gradewright.JdkReplacements$" + name.substring(name.lastIndexOf('.') + 1));
        try { real = Class.forName(name); } catch (ClassNotFoundException tooOld) { continue; }
        System.out.println(real.getSimpleName() + " " + Arrays.stream(real.getInterfaces()).allMatch(one -> one.isAssignableFrom(ours)));
        for (var method : real.getMethods()) {
            Class<?> result = method.getReturnType() == real ? ours : method.getReturnType();
            if (Arrays.stream(ours.getMethods()).noneMatch(one -> one.getName().equals(method.getName())
                    && Arrays.equals(one.getParameterTypes(), method.getParameterTypes()) && one.getReturnType() == result)) {
                System.out.println("lacks " + method);
            }
        }
    }"""


def test_the_stand_ins_have_every_method_of_the_jdk(program_of):
    said = program_of("java", java(STAND_INS)).output().replace("IO true\n", "")
    assert said == "Console true\nSplittableRandom true\nThreadLocalRandom true\n"


@pytest.mark.full
def test_the_stand_ins_have_every_method_of_jdk_25(engine, monkeypatch):
    use_jdk_25(monkeypatch)
    work = detect(engine.assignment, submission({"Main.java": java(STAND_INS)}), None)
    with Engine(engine.assignment, engine.options) as newest, newest.built(work) as built:
        said = Program(built, Cases(0, "test", Plan()), Scorecard()).output()
    assert said == "Console true\nIO true\nSplittableRandom true\nThreadLocalRandom true\n"


def test_numbers_and_texts_cross_whole_at_the_edges_of_their_sizes(program_of):
    members = "static Object echo(Object value) { return value; } static String kind(Object value) { return value.getClass().getSimpleName(); }"
    main = program_of("java", java("", members)).static("Main")
    edges = [sign * (edge + off) for edge in (0, 10, 2**31, 10**18, 2**63, 10**19, 2**64) for off in (-1, 0, 1) for sign in (1, -1)]  # fmt: skip
    texts = ["a" * length + ending for length in range(140) for ending in ("", '"', "é\U0001f600\\")]
    assert [main.echo(one) for one in edges + texts] == edges + texts
    assert [main.kind(one) for one in (2**63 - 1, -(2**63), 2**63)] == ["Long", "Long", "BigInteger"]


WORKER = """
    String start(boolean ends) {
        Thread worker = new Thread(() -> { try { if (ends) Thread.sleep(1000); else new Semaphore(0).acquireUninterruptibly(); } catch (InterruptedException stopped) {} });
        worker.setDaemon(true);
        worker.start();
        return worker.getName() + " " + Thread.activeCount();
    }"""


def test_a_quick_host_outlives_threads_that_end_and_names_new_ones_afresh(program_of, plain_twin):
    def hosts_used(program, ends):
        hosts = set()
        for seed in range(4):
            program.restart(Chance(seed))
            assert program.new("Main").start(ends) == "Thread-0 2"
            hosts.add(program._built.session.host._connection)
        return len(hosts)

    quick = program_of("java", java("", WORKER))
    assert hosts_used(quick, ends=True) < 4
    assert hosts_used(quick, ends=False) == hosts_used(plain_twin(quick), ends=True) == 4


ENUMS = """
    enum Plain { A(1, "a"), B(2, "b"); final int size; final String text; Plain(int size, String text) { this.size = size; this.text = text; } }
    enum Counts { A; int uses; }
    enum Holds { A; final int[] uses = {0}; }
    enum Shares { A; static final int[] USES = {0}; }
    enum Draws { A; final double drawn = Math.random(); }
    enum Prints { A; static { System.out.print("set up"); } }
    enum HasBody { A { int uses; int next() { return ++uses; } }; abstract int next(); }
    static Object use(String name) {
        return switch (name) {
            case "Plain" -> switch (Plain.B) { case A -> "?"; case B -> Plain.B.text; };
            case "Counts" -> ++Counts.A.uses;
            case "Holds" -> ++Holds.A.uses[0];
            case "Shares" -> ++Shares.USES[0];
            case "Draws" -> Draws.A.drawn;
            case "Prints" -> Prints.A.name();
            default -> HasBody.A.next();
        };
    }
    static int loader() { return Main.class.getClassLoader().hashCode(); }"""


def test_only_an_enum_of_plain_values_is_kept_for_the_next_run(program_of):
    program, kept = program_of("java", java("", ENUMS)), []
    for name in ("Plain", "Counts", "Holds", "Shares", "Draws", "Prints", "HasBody"):
        runs = []
        for _ in range(2):
            program.restart(Chance(1))
            runs.append((program.static("Main").use(name), program.static("Main").loader()))
        assert runs[0][0] == runs[1][0]
        kept += [name] * (runs[0][1] == runs[1][1])
    assert kept == ["Plain"]
