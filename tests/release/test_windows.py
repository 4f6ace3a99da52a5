"""A student's path through a kit, on Windows."""

import re

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.references import solution_of
from grader.cli.main import main
from tests.release import windows
from tests.release.kits import fill_in, release, write
from tests.support import ROOT

pytestmark = pytest.mark.full

GAME = "random-guess-game"
GAME_IN_C = str(ROOT / "examples/guessing-game")
DIARY = {
    "assignment.toml": 'title = "Diary"\nmain = "Diary"\nlanguages = ["java"]',
    "starter/java/Diary.java": "public class Diary {}",
    "checks.py": """
        from grader import check

        @check("Each run starts with no diary", points=1)
        def starts_afresh(program):
            for entry in ("é", "two", "three"):
                console = program.run()
                assert console.send(entry) == "new\\n", console.output
                assert console.file("diary.txt") == entry + "\\n"
    """,
}
LEAVES_ITS_FILE_OPEN = """
    import java.io.*;
    public class Diary {
        public static void main(String[] args) throws Exception {
            new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor();
            String entry = new java.util.Scanner(System.in).nextLine();
            System.out.println(new File("diary.txt").exists() ? "old" : "new");
            new PrintStream(new FileOutputStream("diary.txt", true), true).println(entry);
        }
    }"""


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    """A kit's wheel asks only for the parsers of its own languages, so this kit has them all."""
    settings = DIARY["assignment.toml"].replace('"java"', '"java", "python", "c"')
    files = {**DIARY, "assignment.toml": settings, "starter/python/diary.py": "", "starter/c/diary.c": ""}
    (wheel,) = release(write(tmp_path_factory.mktemp("task"), files), tmp_path_factory.mktemp("kit")).rglob("*.whl")
    windows.install(wheel)
    yield
    windows.stop()


def said(done):
    return (done.stdout + done.stderr).decode(errors="replace")


@pytest.mark.parametrize("language", ["java", "python"])
def test_a_right_answer_gets_full_marks_in_text_that_can_be_read(tmp_path, language):
    kit = release(GAME, tmp_path / "Zoë's week 3", "--language", language)
    fill_in(kit, solution_of(load_assignment(GAME), language))
    done = windows.in_terminal("grader check", kit)
    assert done.returncode == 0, said(done)
    assert "100 / 100" in said(done)
    assert "✓" in done.stdout.decode()


def test_a_mistake_is_shown_and_its_replay_command_works(tmp_path):
    kit = fill_in(release(GAME, tmp_path, "--language", "python"), solution_of(load_assignment(GAME), "python"))
    game = kit / "random_guess_game.py"
    game.write_bytes(game.read_bytes().replace(b"user_guess > self", b"user_guess >= self").replace(b"\n", b"\r\n"))
    done = windows.in_terminal("grader check", kit)
    assert done.returncode == 1, said(done)
    replay = re.search(r"grader replay .*\S", said(done))[0]
    assert "Too High!" in said(windows.in_terminal(replay, kit))


def test_doctor_finds_both_languages_and_pytest_runs_the_checks(tmp_path):
    kit = fill_in(release("person", tmp_path), solution_of(load_assignment("person"), "java"))
    doctor = said(windows.in_terminal("grader doctor", kit))
    assert f"{windows.JDK}." in doctor
    assert f"{windows.PYTHON}." in doctor
    done = windows.in_terminal("pytest", kit)
    assert done.returncode == 0, said(done)


def test_a_file_that_is_left_open_is_gone_by_the_next_run(tmp_path):
    kit = write(release(write(tmp_path / "diary", DIARY), tmp_path / "kit"), {"Diary.java": LEAVES_ITS_FILE_OPEN})
    done = windows.in_terminal("grader check", kit)
    assert done.returncode == 0, said(done)


def test_c_is_steered_and_a_crash_and_a_compilers_error_are_told(tmp_path):
    kit = fill_in(release(GAME_IN_C, tmp_path / "Zoë's week 3"), solution_of(load_assignment(GAME_IN_C), "c"))
    done = windows.in_terminal("grader check", kit)
    assert done.returncode == 0 and "10 / 10" in said(done), said(done)
    game = kit / "guessing_game.c"
    right = game.read_text()
    habits = right.replace("return 0;", "fflush(stdin); clrscr(); getch(); return 0;")
    game.write_text(f"#include <conio.h>\n{habits}")
    done = windows.in_terminal("grader check", kit)
    assert done.returncode == 0, said(done)
    for old, new, words in [("&guess", "NULL", "crashed"), ("int guess;", "int guess", "guessing_game.c")]:
        game.write_text(right.replace(old, new), newline="\r\n")
        done = windows.in_terminal("grader check", kit)
        assert done.returncode == 1 and words in said(done), said(done)


def test_cpp_holds_a_dialogue(tmp_path):
    assert main(["new", str(tmp_path / "tickets"), "--language", "cpp"]) == 0
    kit = release(tmp_path / "tickets", tmp_path / "kit")
    fill_in(kit, solution_of(load_assignment(str(tmp_path / "tickets")), "cpp"))
    done = windows.in_terminal("grader check", kit)
    assert done.returncode == 0 and "your C++ code" in said(done), said(done)
