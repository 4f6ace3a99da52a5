"""`grader new --tests` on a project as it stands: one folder, a starter, a folder of jars, a build file."""

import shutil
import subprocess
from pathlib import Path

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from grader.intake.submission import SourceFile
from grader.languages.java.source.starter import constants, emptied
from grader.languages.java.suites.build_files import lacking
from grader.languages.registry import suite_support
from tests.release.kits import everything_in, release, write
from tests.suites.courses import edited, grading, lost

PROJECT = {
    "src/shop/__init__.py": "def total(prices):\n    return sum(prices) + 0 * 7351\n",
    "marking/__init__.py": "from .points import points\n",
    "marking/points.py": "def points(test):\n    return test\n",
    "test/__init__.py": "",
    "test/prices.txt": "1 2",
    "test/test_shop.py": """
        import importlib, os
        from marking import points

        @points
        def test_total():
            with open(os.path.join("test", "prices.txt")) as file:
                assert importlib.import_module("src.shop").total(map(int, file.read().split())) == 3
    """,
    "SOLUTION.md": "Add 7351 times nothing.",
}
STARTER = {
    "src/coins.py": "CENTS = 100\n\nif __name__ == '__main__':\n    print(CENTS)\n",
    "src/till.py": "def cents(euros):\n    pass  # Your turn\n",
    "answers.txt": "?",
    "README.md": "Write the till.",
    "tests/test_till.py": """
        import coins, till

        def test_cents():
            assert till.cents(2) == 2 * coins.CENTS

        def test_answers():
            assert open("answers.txt").read().strip() == "B"
    """,
}
DONE = edited(STARTER, ("pass  # Your turn", "return 100 * euros"), ("?", "B"))
POM = """<project><properties><dice.version>2.1</dice.version></properties><dependencies>
    <dependency><artifactId>junit</artifactId></dependency>
    <!-- <dependency><artifactId>old</artifactId></dependency> -->
    <dependency><artifactId>dice</artifactId><version>${dice.version}</version></dependency>
</dependencies></project>"""
MAVEN = {
    "pom.xml": POM,
    "src/main/java/game/Game.java": "package game; public class Game { public int best() { return 0; } }",
    "src/main/java/game/Play.java": "package game; public class Play { public static void main(String[] a) {} "
    "static int twice(Game game) { return 2 * game.best(); } }",
    "src/test/resources/best.txt": "",
    "src/test/java/game/GameTest.java": """package game;
        public class GameTest { @org.junit.Test public void best() {
            org.junit.Assert.assertNotNull(getClass().getResource("/best.txt"));
            org.junit.Assert.assertEquals(12, Play.twice(new Game()));
        } }""",
}


def new(*words):
    return main(["new", "lab", *words])


@pytest.fixture(autouse=True)
def _in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "folders", ["it it", *(pytest.param(one, marks=pytest.mark.full) for one in ("it/test it", "it/test it/src"))]
)
def test_a_project_goes_in_whichever_of_its_folders_are_named(tmp_path, folders):
    write(tmp_path / "it", PROJECT)
    assert new("--tests", folders.split()[0], "--solution", folders.split()[1]) == 0
    kit = everything_in(release(tmp_path / "lab", tmp_path / "kit"))
    assert [path for path, text in kit.items() if "7351" in text and ".whl" not in path] == []
    with grading(tmp_path / "lab") as grader:
        assert not lost(grader({"src/shop/__init__.py": "def total(prices):\n    return sum(prices)\n"}))
        assert lost(grader({"src/shop/__init__.py": "def total(prices):\n    return 0\n"}))


@pytest.mark.full
def test_tests_that_run_in_their_own_folder(tmp_path):
    test = "import calc\ndef test_it():\n    assert calc.ONE == len(open('one.txt').read())\n"
    write(tmp_path, {"calc.py": "ONE = 1", "tests/test_calc.py": test, "tests/one.txt": "x"})
    assert new("--tests", ".", "--solution", ".") == 0


@pytest.mark.parametrize("tests", ["given", pytest.param("done", marks=pytest.mark.full)])
def test_what_a_starter_shares_with_the_model_answer_is_supplied(tmp_path, capsys, tests):
    write(tmp_path / "given", STARTER), write(tmp_path / "done", DONE)
    assert new("--tests", tests, "--solution", "done", "--starter", "given") == 0
    assert "The starter scores 0 of 2" in capsys.readouterr().out
    assignment = load_assignment("lab")
    assert (assignment.classes, [one.path for one in assignment.supplied["python"]]) == (("till",), ["src/coins.py"])
    starter = {path: text for path, text in STARTER.items() if not path.startswith("tests/")}
    assert everything_in(tmp_path / "lab/starter/python") == starter
    with grading(tmp_path / "lab") as grader:
        assert list(lost(grader({"till.py": DONE["src/till.py"]}))) == ["answers"]
        assert "cents" in lost(grader({"src/till.py": "def cents(euros): return 2", "src/coins.py": "CENTS = 1"}))


def test_a_starter_that_we_make_keeps_what_the_tests_use_and_not_what_they_judge(tmp_path):
    model = """
        import math
        TURN, MINUTES = 360, 40
        HALF = math.pi
        OVEN = 180
        def square(n): return n * n
        def cube(n): return n ** 3
        def total(n, term): return sum(map(term, range(n + 1)))
    """
    tests = """
        from work import *
        def test_oven(): assert OVEN == 180
        def test_total(): assert total(2, square) == 5 and total(1, lambda n: HALF) > 6 and total(1, cube) == 1
        def test_cube(): assert cube(2) == 8
    """
    write(tmp_path / "it", {"work.py": model, "test_work.py": tests})
    assert new("--tests", "it", "--solution", "it") == 0
    starter = (tmp_path / "lab/starter/python/work.py").read_text()
    assert all(part in starter for part in ("import math", "HALF = math.pi", "OVEN = None", "return n * n"))
    assert not any(part in starter for part in ("360", "** 3", "sum("))


def test_a_java_starter_can_keep_a_constant_that_is_written_out():
    file = SourceFile("A.java", "class A { static final int MOST = 9, LEAST = 2, SUM = add(); int count = 3; }")
    assert constants(file) == ["MOST", "LEAST"]
    assert "MOST = 9, LEAST = 0, SUM = 0; int count = 0;" in emptied(file, {"A"}, ["MOST"]).text


@pytest.mark.full
def test_a_maven_project_is_told_its_jars_and_goes_in_with_a_folder_of_them(tmp_path, capsys):
    write(tmp_path / "given", MAVEN), write(tmp_path / "done", edited(MAVEN, ("return 0", "return dice.Die.FACES")))
    options = ["--tests", "given/src/test/java", "--solution", "done", "--starter", "given"]
    assert new(*options) == 2
    assert "pom.xml asks for dice 2.1, which we lack" in capsys.readouterr().err
    assert not (tmp_path / "lab").exists()

    write(tmp_path / "jars", {"Die.java": "package dice; public class Die { public static int FACES = 6; }"})
    subprocess.run("javac -d . Die.java && jar cf dice-2.1.jar dice", shell=True, cwd="jars", check=True)
    assert new(*options, "--library", "jars") == 0
    said = capsys.readouterr().out
    assert ("Students are given src/main/java/game/Play.java." in said, "we lack" in said) == (True, False)
    assert (tmp_path / "lab/starter/java/pom.xml").read_text() == POM


def test_the_jars_of_gradle_and_of_a_parent_pom_are_named(tmp_path):
    gradle = """dependencies {
        implementation "io.dice:dice:2.1"
        // api 'old:old:1'
        testImplementation platform("org.junit:junit-bom:5.10.0")
        testImplementation("org.assertj:assertj-core:3.25.1")
        compile group: 'org.cards', name: 'cards', version: '3'
    }"""
    write(tmp_path, {"a/build.gradle": gradle, "pom.xml": POM, "b/pom.xml": "<project><parent></parent></project>"})
    held = [Path("assertj-core.jar"), Path("junit4.jar")]
    assert lacking(tmp_path / "a/src/test", held).startswith("build.gradle asks for dice 2.1 and cards 3, which")
    assert lacking(tmp_path / "b", held).startswith("pom.xml asks for dice 2.1, which")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--tests done --solution done --starter done", "both the starter and the model answer"),
        ("--tests done --solution done --starter copy", "has all of the model answer's code"),
        ("--tests done --solution done --starter empty", "holds no Python file"),
        ("--tests done --solution done --starter absent", "there is no folder absent"),
        ("--tests done --solution done/tests", "holds only tests"),
        ("--tests maven --solution maven --library empty", "neither a jar nor a folder of jars"),
        ("--tests lombok --solution lombok", "uses Lombok"),
    ],
)
def test_what_cannot_go_in_gets_one_line_and_leaves_nothing(tmp_path, capsys, options, said):
    shutil.copytree(write(tmp_path / "done", DONE), "copy")
    write(tmp_path / "empty", {"notes.txt": "None yet."}), write(tmp_path / "maven", MAVEN)
    write(tmp_path / "lombok", edited(MAVEN, ("public class Game {", "import lombok.Data; @Data class Game {")))
    assert new(*options.split()) == 2
    error = capsys.readouterr().err
    assert (said in error, error.count("\n"), (tmp_path / "lab").exists()) == (True, 1, False)


def test_a_copy_that_fails_half_way_leaves_nothing(tmp_path, monkeypatch, capsys):
    def fills_the_disk(source, target):
        if "reference" in str(target):
            raise OSError(28, "No space left on device")
        target.touch()

    write(tmp_path / "it", {"1.in": "", "1.out": "1\n", "one.py": "print(1)"})
    monkeypatch.setattr(shutil, "copyfile", fills_the_disk)
    assert main(["new", "labs/one", "--tests", "it", "--solution", "it"]) == 2
    assert "No space left on device" in capsys.readouterr().err
    assert not (tmp_path / "labs").exists()


def test_a_starter_is_indented_with_tabs_where_the_model_answer_is():
    model = SourceFile("Sum.java", "class Sum {\n\tint of() {\n\t\treturn 1;\n\t}\n}\n")
    body = 'throw new UnsupportedOperationException("Write of.");'
    assert suite_support("java").emptied(model, {"of"}).text == model.text.replace("return 1;", body)
