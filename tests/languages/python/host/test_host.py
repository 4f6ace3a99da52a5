"""Where the host differs from a terminal on purpose. tests/differential holds where it must not."""

from textwrap import indent

import psutil
import pytest

from grader import Chance, Thrown
from grader.grading.engine import Engine, Options
from tests.languages.python.programs import engine, program_of, work  # noqa: F401
from tests.support import grade, write_assignment

# ruff: noqa: F811


def each_of(alternatives):
    branches = [f"if sys.argv[1] == '{index}':\n{indent(code, '  ')}" for index, code in enumerate(alternatives)]
    return "\n".join(["import os, subprocess, sys", *branches])


CLEARING = [
    "os.system('cls' if os.name == 'nt' else 'clear')",
    "os.system('cls||clear')",
    "os.system('color 0a'); os.system('title My game'); os.system(''); os.system('pause > nul')",
    "os.system(\"printf '\\\\033c'\")",
    "subprocess.run('clear', check=True)",
    "subprocess.run('cls', shell=True, check=True)",
    "subprocess.check_call(['cmd', '/c', 'cls'])",
    "subprocess.Popen(['/usr/bin/clear']).wait()",
    "print(subprocess.check_output(['tput', 'clear'], text=True), end='')",
    "print(os.popen('clear').read(), end='')",
    "print('\\033[2J\\033[H', end='')",
    "print('\\n' * 100)",
    "from IPython.display import clear_output; clear_output()",
    "from google.colab import output; output.clear()",
]


def test_clearing_the_screen_is_harmless_however_it_is_spelt(program_of):
    program = program_of(each_of([f"{idiom}\nprint('fresh')" for idiom in CLEARING]))
    for index, idiom in enumerate(CLEARING):
        console = program.run(args=[index])
        assert (console.output, console.errors, console.exit_code) == ("fresh\n", "", 0), idiom


FORBIDDEN = {
    "subprocess.run(['ls'])": "start another program",
    "os.fork()": "start another program",
    "os.execl(sys.executable, sys.executable, *sys.argv)": "start another program",
    "import concurrent.futures as f; f.ProcessPoolExecutor(2).submit(abs, 1).result()": "start another program",
    "import locale; locale.setlocale(locale.LC_ALL, 'fy_NL')": "regional settings",
    "import multiprocessing; multiprocessing.Pool(2)": "start another program",
    "import socket; socket.socket()": "use the network",
    "open('../notes.txt', 'w')": "only the files in its own folder",
    "open('C:\\\\Users\\\\ada\\\\notes.txt')": "only the files in its own folder",
    "import msvcrt": "only on Windows",
}


def test_what_is_forbidden_is_said_in_plain_words(program_of):
    program = program_of(each_of(list(FORBIDDEN)))
    for index, words in enumerate(FORBIDDEN.values()):
        with pytest.raises(Thrown) as thrown:
            program.run(args=[index])
        advice = thrown.value.findings[0].advice
        assert advice and words in f"{thrown.value.message} {advice}"


@pytest.mark.parametrize("region", ["", "us", "en_US", "en_US.UTF-8", ("en_US", "UTF-8"), "English_United States.1252"])
def test_money_is_written_as_in_the_united_states_and_a_beep_is_silent(program_of, region):
    program = program_of(
        f"import locale, winsound\nwinsound.Beep(440, 500)\nlocale.setlocale(locale.LC_ALL, {region!r})\n"
        "print(locale.currency(-1234567.5, grouping=True), locale.format_string('%d', 1234, True))\n"
        "print(locale.atof('1,000.5'))\n"
        "locale.setlocale(locale.LC_ALL, 'C')\nprint(locale.format_string('%d', 1234, True))"
    )
    assert program.output() == "-$1,234,567.50 1,234\n1000.5\n1234\n"


def test_a_window_is_said_to_have_no_screen(program_of):
    with pytest.raises(Thrown, match="there is no screen"):
        program_of("import turtle\nturtle.forward(1)").run()


def test_a_shell_command_is_not_run_and_says_so(program_of):
    console = program_of("import os\nprint(os.system('mkdir out') != 0, os.path.exists('out'))").run()
    assert (console.output, "not run" in console.errors) == ("True False\n", True)


def test_a_message_does_not_name_the_working_folder(program_of):
    with pytest.raises(Thrown, match=r": 'absent\.txt'$"):
        program_of("import os\nopen(os.path.abspath('absent.txt'))").run()


@pytest.mark.parametrize(
    "name",
    ["Data/Words.TXT", "data\\words.txt", "/content/data/words.txt", "/content/drive/MyDrive/Lab 1/data/words.txt"],
)
def test_a_file_opens_by_the_name_that_works_on_the_students_machine(program_of, name):
    assert program_of({"main.py": f"print(open({name!r}).read())", "data/words.txt": "tea"}).output() == "tea\n"


def test_data_is_found_from_beside_the_code_and_from_the_top_of_the_project(program_of):
    source = "print(open('near.txt').read(), open('data/far.txt').read())"
    files = {"lab/src/main.py": source, "lab/src/near.txt": "a", "lab/data/far.txt": "b", "lab/src/bad:name": ""}
    assert program_of(files).output() == "a b\n"


def test_a_leftover_file_that_the_checks_name_is_not_given(tmp_path):
    checks = """
        @check("It starts a diary", points=1)
        def starts(program):
            assert program.run().file("diary.txt") == "Dear diary", "It should hold one entry."
    """
    source = "open('diary.txt', 'a').write(open('opening.txt').read())"
    with Engine(write_assignment(tmp_path, checks), Options()) as grader:
        assert grader.grade(work({"main.py": source, "diary.txt": "A trial", "opening.txt": "Dear diary"})).score == 1


def test_a_stray_file_hides_no_standard_module(program_of):
    files = {
        "main.py": "import random\nprint(random.randint(4, 4))",
        "random.py": "import random\nrandom.randint(1, 2)",
    }
    assert program_of(files).output() == "4\n"


def test_a_bare_except_around_input_does_not_keep_a_check_from_the_functions(program_of):
    asks = "while True:\n    try:\n        n = int(input())\n        break\n    except{}:\n        pass\n"
    source = f"{asks.format('')}{asks.format(' BaseException')}def twice(n): return 2 * n"
    assert program_of(source).static("Main").twice(4) == 8


def test_runs_in_one_process_keep_no_memory(program_of):
    program = program_of("table = [0] * 12_000_000\ndef size(): return len(table)\nprint(size(), input())")
    assert program._built.session.build.payload["self_contained"]
    assert [program.output(n) for n in range(5)] == [f"12000000 {n}\n" for n in range(5)]


def test_a_second_opinion_has_a_new_process_for_each_run(program_of):
    def process_of_run(program, number):
        program.run(args=[number])
        return psutil.Process(program._built.session.host._connection.process._process.pid).children(True)[-1].pid

    quick, plain = program_of("input()"), program_of("input()", plain=True)
    assert len({process_of_run(quick, number) for number in range(2)}) == 1
    assert len({process_of_run(plain, number) for number in range(2)}) == 2


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("def spin():\n    n = 0\n    while n < 5:\n        n *= 2\nspin()", 3),
        ("import threading\ndef spin():\n    while True:\n        pass\nthreading.Thread(target=spin).start()", 3),
        ("held = []\nwhile True:\n    held.append([0] * 100_000)", 2),
        ("pass\nwhile True:\n    print('again')", 2),
    ],
    ids=["a loop", "in a thread", "memory", "output"],
)
def test_a_runaway_has_its_line(tmp_path, source, line):
    checks = '@check("It ends", points=1)\ndef ends(program): program.output()'
    assignment = write_assignment(tmp_path, checks, 'main = "Main"\n[limits]\ncpu_seconds = 0.4\nmemory_mb = 32')
    assert grade(assignment, {"main.py": source}).checks[0].findings[0].line == line


def test_sleep_is_skipped_while_every_thread_rests(program_of):
    source = """
import threading, time
def nap(minutes): time.sleep(60 * minutes); print(minutes)
threads = [threading.Thread(target=nap, args=[minutes]) for minutes in (30, 10, 20)]
for thread in threads: thread.start()
threads[1].join()
"""
    console = program_of(source).run()
    assert (console.output, console.elapsed_ms // 60_000) == ("10\n20\n30\n", 30)


@pytest.mark.full
def test_a_long_real_wait_is_not_called_stuck(program_of):
    assert program_of("import threading\nthreading.Timer(4, print, ['ring']).start()").output() == "ring\n"


def test_a_call_leaves_the_thread_that_it_started_running(program_of):
    source = """
import threading, time
countdown = threading.Thread(target=time.sleep, args=[600])
def start(): countdown.start()
def running(): return countdown.is_alive()
"""
    program = program_of(source)
    timer = program.static("Main")
    timer.start()
    assert timer.running()
    assert program.wait_until(lambda: not timer.running())


def test_a_search_with_a_time_limit_ends_in_that_time(program_of):
    source = "import time\nend = time.time() + 0.5\nwhile time.time() < end: sum(range(3_000_000))\nprint('moved')"
    assert program_of(source).output() == "moved\n"


@pytest.mark.parametrize("now", ["time.time()", "time.time_ns()", "int(time.time() * 1e6)", "os.getpid()"])
def test_a_seed_from_the_real_clock_or_the_process_repeats_with_the_chance(program_of, now):
    program = program_of(f"import asyncio, os, random, time\nrandom.seed({now})\nprint(random.random(), input())")
    draws = [program.run(Chance(seed)).send(run).split()[0] for run, seed in enumerate((1, 1, 2))]
    assert draws[0] == draws[1] != draws[2]


def test_a_handler_for_ctrl_c_does_not_make_pauses_real(program_of):
    source = "import signal, time\nsignal.signal(signal.SIGINT, print)\ntime.sleep(3600)\nprint('awake')"
    assert program_of(source).output() == "awake\n"


def test_today_is_a_day_of_2026(program_of):
    assert program_of("import datetime\nprint(datetime.date.today().year)").output() == "2026\n"


def test_an_annotation_may_name_what_is_not_there_yet(program_of):
    source = """
from dataclasses import dataclass
@dataclass
class Node:
    rest: Node | None = None
    def add(self, other: Node, *more: list[Later]) -> Node: return Node(other)
print(Node().add(Node()))
"""
    assert program_of(source).output() == "Node(rest=Node(rest=None))\n"


def test_a_very_long_chain_of_elif_builds(program_of):
    source = "n = 899\nif n < 0: pass\n" + "".join(f"elif n == {n}: print({n})\n" for n in range(900))
    assert program_of(source).output() == "899\n"
