"""Unique numbers are planted in hidden tests and their data, in many forms. Nothing that a student gets holds one.

In the texts below, each `§` becomes a new number, and `§a` the same number wherever it stands.
"""

import json
import random
import re

import pytest

from grader.cli.main import main
from tests.release.kits import everything_in, release, write
from tests.suites.courses import adopted

HIDE = '\n[[tests]]\nmatch = "*ecret*"\nhidden = true\n'
SAME = {"same.py": "def same(value):\n    return value\n"}
# It shows every file that it can read, and every value that it has met, in any way that might reach a report.
PRYING = """
    import builtins, pathlib

    def everything(value):
        files = [path for path in pathlib.Path(".").rglob("*") if path.is_file() and "same" not in path.name]
        vars(builtins).setdefault("met", []).append(value)
        text = " ".join([str(builtins.met), *(f"{path} {path.read_text(errors='replace')}" for path in files)])
        return "SAW " + " ".join(sorted({word for word in __import__("re").findall(r"\\d{4,}", text)}))

    def same(value):
        print(everything(value))
        raise ValueError(everything(value))
"""
PRYING_PROGRAM = PRYING + "\n    if __name__ == '__main__':\n        print(everything(input()))\n"
PRYING_JAVA = """
    import java.nio.file.*;
    class Same {
        static int of(int value) throws Exception {
            System.setProperty("met", System.getProperty("met", "") + " " + value);
            String seen = "SAW " + System.getProperty("met");
            for (Path path : Files.walk(Path.of(".")).filter(Files::isRegularFile).toList()) {
                seen += " " + path + " " + new String(Files.readAllBytes(path));
            }
            System.out.println(seen);
            throw new IllegalStateException(seen);
        }
    }
"""
PYTEST = {
    "conftest.py": """
        import pytest

        @pytest.fixture
        def small():
            return 2

        @pytest.fixture(name="large")
        def _large():
            return §  # §
    """,
    "tables.py": "OPEN = [3]\nCLOSED = [§]\n\nclass Table:\n    row = 4\n    last_row = §\n",
    "vault.py": "KEY = §\n",
    "test_same.py": '''
        """The last test tries §."""
        import json
        from pathlib import Path

        import pytest
        import vault
        from same import same
        from tables import CLOSED, OPEN, Table

        # These are §.
        MORE = [§]; ANSWERS = {}
        MORE.append(§)
        for one in (§, §):
            ANSWERS[one] = one
        expected = json.loads(Path("load" + "ed.json").read_text())
        assert len(MORE) < §

        def test_secret_literal_§():
            """It tries §."""
            assert same(§a) == §a  # §
        # assert same(§)

        def test_open(small):
            expected = [small, *OPEN, Table.row]
            assert same(expected) == expected

        @pytest.mark.parametrize("number", [§, pytest.param(§, id="§")])
        def test_secret_cases(number, large):
            assert same(number + large) == number + large

        def test_secret_constants():
            assert same([MORE, ANSWERS, CLOSED, Table.last_row, vault.KEY, expected, helper()])

        def helper():
            return §

        def test_open_folder():
            for path in Path("open").glob("*.txt"):
                assert same(path.read_text()) == "1234"

        def test_secret_files():
            for path in [*Path("cases").glob("*"), Path(__file__).with_name("test1.txt")]:
                assert same(path.read_text())

        @pytest.mark.skipif(True, reason="§")
        def test_skipped():
            assert same(MORE[0]) == §

        class TestMixed:
            """One of these tries §."""
            number = §

            def test_secret_method(self):
                assert same(self.number)

            def test_open_method(self):
                assert same(5) == 5
    ''',
    "test_secret_§.py": "from same import same\n\nUNUSED = §\n\ndef test_one():\n    assert same(§)\n",
    "loaded.json": "§",
    "test1.txt": "§",
    "open/a.txt": "1234",
    "cases/§.txt": "§",
    "answers-that-nothing-reads.csv": "§",
}
UNITTEST = {
    "test_same.py": """
        import unittest
        from same import same

        class Cases:
            def test_number(self):
                self.assertEqual(same(self.number), self.number)

        class TestOpen(Cases, unittest.TestCase):
            number = 1234

            def test_secret_subtests(self):
                for number in self.numbers():
                    with self.subTest(f"§ {number}"):
                        self.assertEqual(same(number), number, "§")

            def numbers(self):
                return [§, int(open("data/more").read())]

        class TestSecret(Cases, unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.number = §

        if __name__ == "__main__":
            unittest.main()
    """,
    "data/more": "§",
}
DOCTEST = {
    "test_open.txt": ">>> from same import same\n>>> same(1234)\n1234\n",
    "test_secret.txt": "It is §.\n\n>>> from same import same\n>>> same(§a)\n§a\n",
}
DOCSTRINGS = '''
    def same(value):
        """
        >>> same(1234)
        1234
        """
        return value

    def secret(value):
        """Gives the value back.

        >>> secret(§a)
        §a
        """
        return same(value)
'''
FILES = {
    "open.in": "words.txt",
    "open.out": "1234\n",
    "words.txt": "1234",
    "secret§a.in": "§b.txt",
    "secret§a.out": "§c\n",
    "§b.txt": "§c",
}
JUNIT = {
    "SameTest.java": """
        import static org.junit.jupiter.api.Assertions.*;
        import java.nio.file.*;
        import java.util.*;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.*;

        /** The last test tries §. */
        class SameTest {
            static final int LARGE = §; // §
            static final List<Integer> MORE = new ArrayList<>();
            static { MORE.add(§); }

            @Test @DisplayName("It gives §")
            void aSecretConstant() throws Exception {
                assertEquals(LARGE, Same.of(LARGE), "§" + MORE + Vault.KEY + Tables.closed());
            }

            // assertEquals(§, 1);
            @Test void open() throws Exception {
                assertEquals(Tables.open(), Same.of(Integer.parseInt(Files.readString(Path.of("open.txt")))));
            }

            @ParameterizedTest @MethodSource("large")
            void secretCases(int number) throws Exception { assertEquals(number, Same.of(number)); }

            @SuppressWarnings("all")
            static int[] large() { return new int[] {§, §}; }

            @Nested class Secrets {
                int number = §;
                @Test void files() throws Exception { assertNotNull(Files.list(Path.of("cases")), "" + number); }
            }
        }
    """,
    "Tables.java": "class Tables { static int open() { return 1234; } static int closed() { return §; } }",
    "Vault.java": "class Vault { static final int KEY = §; static final int UNUSED = §; }",
    "open.txt": "1234",
    "cases/one.txt": "§",
}
CHECKS = {
    "assignment.toml": 'title = "Same"\nmain = "Same"\nlanguages = ["python"]\n# §\n',
    "checks.py": '''
        """The first check tries §."""
        from pathlib import Path
        from grader import check

        DATA = Path(__file__).parent / "data"

        @check("It copes with large numbers", points=1, hidden=True, hint="§")
        def large(program):
            names = [path.relative_to(DATA).as_posix() for path in DATA.glob("*/*.txt")]
            assert program.output(§a, files=[*names, "t" + "wo.txt"]) == "§a\\n"

        # This one does not try §.
        @check("It copes with small numbers", points=1)
        def small(program):
            program.expect_text(program.output(1234, files=["o" + "ne.txt"]), "1234")
    ''',
    "data/one.txt": "1",
    "data/two.txt": "§",
    "data/cases/§.txt": "§",
    "data/unread.txt": "§",
    "starter/python/same.py": "",
    "reference/python/solution/same.py": "print(input())\n",
}
COURSES = {
    "pytest": (PYTEST, SAME, {"same.py": PRYING}),
    "unittest": (UNITTEST, SAME, {"same.py": PRYING}),
    "doctest": (DOCTEST, SAME, {"same.py": PRYING}),
    "docstrings": ({"notes.md": ""}, {"same.py": DOCSTRINGS}, {"same.py": f"{PRYING}\n    secret = same\n"}),
    "files": (FILES, {"same.py": "print(open(input()).read())"}, {"same.py": PRYING_PROGRAM}),
    "junit": (JUNIT, {"Same.java": "class Same { static int of(int n) { return n; } }"}, {"Same.java": PRYING_JAVA}),
    "checks": (CHECKS, {"same.py": "print(input())"}, {"same.py": PRYING_PROGRAM}),
}
QUICK = ("pytest", "files", "checks")


def planted(folders, seed):
    """The folders' files with numbers in place of their marks, and those numbers."""
    fresh, numbers = iter(random.Random(seed).sample(range(10**7, 10**8), 200)), {}

    def number(mark):
        return numbers.setdefault(mark[1] or len(numbers), str(next(fresh)))

    def filled(text):
        return re.sub("§([abc]?)", number, text)

    return [{filled(path): filled(text) for path, text in files.items()} for files in folders], {*numbers.values()}


@pytest.mark.parametrize("kind", [pytest.param(one, marks=[] if one in QUICK else pytest.mark.full) for one in COURSES])
def test_no_planted_number_reaches_a_student(tmp_path, capfd, kind):
    (tests, solution), numbers = planted(COURSES[kind][:2], seed=kind)
    lab = write(tmp_path / "lab", tests) if kind == "checks" else adopted(tmp_path, tests, solution, rules=HIDE)
    write(lab, {"handout.md.j2": "{{ rubric() }}"})
    work, given = write(tmp_path / "class/ada", COURSES[kind][2]), tmp_path / "for-students"
    kit = release(lab, given / "kit")
    assert main(["grade", str(lab), str(work.parent), "--out", str(tmp_path / "results"), "--jobs", "1"]) == 0
    capfd.readouterr()
    files = ["--junit", given / "junit.xml", "--gradescope", given / "gradescope.json", "--html", given / "page.html"]
    assert main(["check", *map(str, [lab, work, "--json", *files])]) == 1
    shown = capfd.readouterr().out
    seen = {path: text for path, text in everything_in(given).items() if ".whl" not in path and ".jar" not in path}
    seen |= everything_in(tmp_path / "results/reports") | {"--json": shown}
    assert [(path, one) for path, text in seen.items() for one in numbers if one in path + text] == []

    # The program did pry, and its findings are in the instructor's Result.
    assert "SAW" in seen["junit.xml"]
    whole = " ".join(everything_in(tmp_path / "results/results").values())
    assert numbers & {*re.findall(r"\d+", " ".join(re.findall(r'SAW[^"]*', whole)))}
    # A visible check says the same in the kit, and the kit passes the model answer.
    assert main(["check", str(kit), str(work), "--json"]) == 1
    in_kit = json.loads(capfd.readouterr().out)["checks"]
    assert in_kit == [check for check in json.loads(shown)["checks"] if not check["hidden"]]
    assert main(["check", str(kit), str(write(tmp_path / "right", solution))]) == 0
