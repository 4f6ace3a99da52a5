"""A course's own jar, with chance and input inside it."""

import subprocess

import pytest

from grader.release.wheel import zipped
from grader.sandbox.isolation import Isolation
from tests.release.kits import write
from tests.suites.courses import ROLLS, SANDBOXES, grading, lost

STD = {
    "StdRandom.java": "public class StdRandom { static java.util.Random random = new java.util.Random("
    "System.currentTimeMillis()); public static int uniformInt(int n) { return random.nextInt(n); } }",
    "StdIn.java": "public class StdIn { static java.util.Scanner in = new java.util.Scanner("
    'new java.io.BufferedInputStream(System.in), "UTF-8"); public static int readInt() { return in.nextInt(); } }',
}
ROLL = """
    public class Roll {
        public static void main(String[] arguments) {
            System.out.println(StdIn.readInt() + 1 + StdRandom.uniformInt(6));
        }
    }
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    sources = write(tmp_path_factory.mktemp("std"), STD)
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", *STD], cwd=sources, check=True)
    settings = 'title = "Roll"\nmain = "Roll"\nlanguages = ["java"]'
    folder = write(tmp_path_factory.mktemp("roll"), {"assignment.toml": settings, "checks.py": ROLLS})
    (folder / "libraries").mkdir()
    (folder / "libraries/std.jar").write_bytes(zipped({one.name: one.read_bytes() for one in sources.glob("*.class")}))
    return folder


@pytest.mark.full
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_its_chance_and_its_input_are_ours(lab, sandbox):
    with grading(lab, Isolation(sandbox)) as grader:
        assert not lost(grader({"Roll.java": ROLL}))
        assert "We saw [11, 12, 13, 14, 15]." in grader({"Roll.java": ROLL.replace("(6)", "(5)")}).checks[0].message
        result = grader({"Roll.java": f"import com.google.gson.Gson;{ROLL}"})
    assert "the standard library of Java and std.jar" in " ".join(result.notes)
