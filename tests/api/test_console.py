# ruff: noqa: E501  (a sample program reads best on one line)
import pytest

from grader import Failure
from tests.api.programs import choice_of, java

READING = {
    "java": [
        'System.out.print("? "); System.out.println(new Scanner(System.in).nextLine());',
        'System.out.print("? "); var in = new Scanner(System.in); in.hasNext(); System.out.println(in.next()); in.close();',
        'System.out.print("? "); System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());',
        'System.out.println(System.console().readLine("? "));',
        'System.console().writer().print("? "); System.out.println(System.console().readPassword());',
        'var out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8"); out.print("? ");'
        "out.println(new Scanner(new FileInputStream(FileDescriptor.in)).nextLine());",
        'System.out.print("? "); System.out.print(new Scanner(System.in).nextLine() + "\\r\\n"); System.exit(0);',
    ],
    "python": [
        'print(input("? "))',
        'print("? ", end=""); print(sys.stdin.readline().strip())',
        'sys.stdout.buffer.write(b"? "); sys.stdout.buffer.write(sys.stdin.buffer.readline())',
        'print("? ", end=""); print(next(open(0)), end="")',
        'sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8"); print(input("? "))',
        'os.system("clear"); print(input("? ")); exit()',
        'os.write(1, b"? "); print(input()); os._exit(0)',
    ],
}
ECHO = {
    "java": java(
        "var in = new Scanner(System.in); while (in.hasNextLine()) System.out.println(++n + in.nextLine());",
        "static int n;",
    ),
    "python": "import sys\nfor n, line in enumerate(sys.stdin, 1): print(n, line, sep='', end='')",
}
RUNAWAYS = {
    "java": [
        ("for (long i = 0; i >= 0; i |= 1) {}", "loop for ever"),
        ('while (args != null) System.out.println("more");', "print for ever"),
        ('while (args != null) try { System.err.println("more"); } catch (Throwable e) {}', "print for ever"),
        ("var all = new ArrayList<long[]>(); while (args != null) all.add(new long[100000]);", "memory"),
        ("while (args != null) Thread.sleep(1000);", "loop for ever"),
        ("Object none = null; none.toString();", "crashed with NullPointerException"),
        ("new Object() { int again() { return again(); } }.again();", "crashed with StackOverflowError"),
    ],
    "python": [
        ("while True: pass", "loop for ever"),
        ("while True: print('more')", "print for ever"),
        ("while True:\n  try: print('more', file=sys.stderr)\n  except: pass", "print for ever"),
        ("every = []\nwhile True: every.append([0] * 100000)", "memory"),
        ("while True: time.sleep(1)", "loop for ever"),
        ("None.x", "crashed with AttributeError"),
        ("def again(): again()\nagain()", "crashed with RecursionError"),
    ],
}
languages = pytest.mark.parametrize("language", ["java", "python"])


@pytest.fixture(params=["pty", "pipes"])
def transport(request, monkeypatch):
    monkeypatch.setenv("GRADER_TRANSPORT", request.param)


@languages
def test_every_way_to_read_says_when_it_waits(program_of, language, transport):
    program = program_of(language, choice_of(language, READING[language]))
    for index, idiom in enumerate(READING[language]):
        console = program.run(args=[index])
        assert (console.read(), console.waiting) == ("? ", True), idiom
        assert (console.send("çağ’"), console.ended) == ("çağ’\n", True), idiom


@languages
def test_lines_have_no_limit_and_no_special_characters(program_of, language, transport):
    console = program_of(language, ECHO[language]).run()
    for number, line in enumerate(["x" * 20_000, "\x03\x04\x1a\x7f\x13", '\0["ready"]', ""], 1):
        assert console.send(line) == f"{number}{line}\n"
    assert (console.close_input(), console.ended) == ("", True)


def test_java_prints_every_kind_of_value_as_the_jdk_does(program_of):
    statements = """
        var plain = new ByteArrayOutputStream();
        for (PrintStream out : List.of(new PrintStream(plain, true, "UTF-8"), System.out)) {
            out.println((String) null); out.print((Object) null); out.println(1); out.println(2.5); out.println('é');
            out.print(""); out.println(List.of("a\\0b")); out.printf("%s%n", "😀"); out.append("lone \\udc00 half");
            for (char half : "😀".toCharArray()) out.print(half);
            out.print(new char[] {'\\ud83d'}); out.println("after"); out.println();
        }
        System.out.print("|" + plain.toString("UTF-8"));
        System.out.close();
        System.out.println("lost");"""
    ours, plain = program_of("java", java(statements)).output().split("|")
    assert ours == plain == "null\nnull1\n2.5\né\n[a\0b]\n😀\nlone ? half😀?after\n\n"


@languages
def test_dialogues_may_interleave_and_share_no_state(program_of, language):
    program = program_of(language, ECHO[language])
    one, two = program.run(), program.run(ahead="bxy")
    assert [one.send("a"), two.send("b"), one.send("c"), two.send("d")] == ["1a\n", "1b\n", "2c\n", "2d\n"]


def test_without_fork_each_run_has_a_process_of_its_own(program_of, engine, monkeypatch):
    monkeypatch.setenv("GRADER_NO_FORK", "1")
    monkeypatch.setenv("GRADER_TRANSPORT", "pipes")
    engine.close()
    try:
        program = program_of("python", ECHO["python"])
        assert not program._built.session.build.payload["forks"]
        assert [program.run().send(word) for word in "ab"] == ["1a\n", "1b\n"]
    finally:
        engine.close()


def test_ending_early_and_wanting_more_are_told_apart(program_of):
    program = program_of("python", "input()")
    with pytest.raises(Failure, match='ended early: we were about to type "b"'):
        program.output("a", "b")
    with pytest.raises(Failure, match="waiting for more input"):
        program.output()


@languages
@pytest.mark.parametrize("index", range(7))
def test_each_kind_of_fault_has_its_own_message_and_the_next_run_is_sound(program_of, language, index):
    code, words = RUNAWAYS[language][index]
    said = 'System.out.println("so far");' if language == "java" else "print('so far')\n"
    program = program_of(language, choice_of(language, [said + code, said]))
    console = program.run(args=[0], lenient=True)
    assert words in console.fault.message
    assert console.read().startswith("so far\n")
    assert program.output(args=[1]) == "so far\n"


def test_a_deadlock_is_called_stuck(program_of):
    with pytest.raises(Failure, match="is stuck"):
        program_of("java", java("new CountDownLatch(1).await();")).run()


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("java", java("Thread.sleep(60_000); TimeUnit.MINUTES.sleep(1); var t = new Nap(); t.start(); t.join();",
                      "static class Nap extends Thread { public void run() { try { sleep(60_000); } catch (Exception e) {} } }")),
        ("python", "import threading, time\ntime.sleep(120)\nthreading.Thread(target=time.sleep, args=[60]).start()"),
    ],
)  # fmt: skip
def test_sleeping_moves_only_the_virtual_clock(program_of, language, source):
    assert program_of(language, source).run().elapsed_ms == 180_000


def test_the_jvms_own_state_is_reset_between_runs(program_of):
    source = java(
        """System.out.printf("%.1f %s %s %d", 1.5, System.getProperty("left"), TimeZone.getDefault().getID(),
               Logger.getLogger("a").getHandlers().length);
           Locale.setDefault(Locale.GERMANY); System.setProperty("left", "over"); System.out.close();
           TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo")); Logger.getLogger("a").addHandler(new ConsoleHandler());
           Thread stayer = new Thread(() -> new Semaphore(0).acquireUninterruptibly()); stayer.setDaemon(true);
           if (args[0].equals("2")) stayer.start();
           if (args[0].equals("1")) System.exit(3);"""
    )
    program = program_of("java", source)
    consoles = [program.run(args=[index]) for index in range(4)]
    assert [(console.output, console.exit_code) for console in consoles] == [
        ("1.5 null UTC 0", code) for code in (0, 3, 0, 0)
    ]


def test_files_are_given_read_back_and_gone_by_the_next_run(program_of):
    program = program_of(
        "python", "import os\nprint(sorted(os.listdir()))\nout = open('out', 'w')\nout.write(open('in').read() * 2)"
    )
    one, two = program.run(files={"in": "a"}), program.run(files={"in": "b"})
    assert (one.file("out"), two.file("out"), two.output) == ("aa", "bb", "['in', 'main.py']\n")
    with pytest.raises(Failure, match="a file named other"):
        one.file("other")
