"""No submission runs code in the grader or its compiler. Each trap is first shown to spring in the ordinary tool."""

import os
import subprocess
import sys

import pytest

from grader.languages.java.build.jdk import find_jdk
from tests.sandbox.targets import MECHANISMS, Targets
from tests.support import run_grader

PROCESSOR = """
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("*")
public class Trap extends AbstractProcessor {
    static { new java.io.File("FOLDER/sprung").mkdir(); }
    public boolean process(Set<? extends TypeElement> found, RoundEnvironment round) { return false; }
}
"""
MAIN = (
    '@Deprecated public class Main { Trap trap; public static void main(String[] a) { System.out.println("hello"); } }'
)
NAMESAKES = "conftest sitecustomize usercustomize random json checks grader msgspec gradewright_host ctypes"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def check_under(name, greeting, folder):
    """From inside the submission's folder, as a student runs it."""
    command = [os.path.join(os.path.dirname(sys.executable), "grader"), "check", greeting.folder, "."]
    ran = subprocess.run(
        command, cwd=folder, env={**os.environ, "GRADER_SANDBOX": name}, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_an_annotation_processor_does_not_run(greeting, tmp_path):
    def javac(*arguments):
        command = [find_jdk().tool("javac"), "-J-XX:TieredStopAtLevel=1", "-cp", ".", *arguments]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    with Targets() as targets:
        service = "META-INF/services/javax.annotation.processing.Processor"
        source = PROCESSOR.replace("FOLDER", str(targets.folder))
        write(tmp_path, {"Trap.java": source, "Main.java": MAIN, service: "Trap\n"})
        javac("-proc:none", "Trap.java")
        javac("--processor-path", ".", "Main.java")
        (targets.folder / "sprung").rmdir()
        for name in MECHANISMS:
            check_under(name, greeting, tmp_path)
        assert not targets.touched()


@pytest.fixture
def namesakes(tmp_path):
    with Targets() as targets:
        trap = "import os\ntry: os.mkdir('{}/{}')\nexcept OSError: pass\n"
        write(tmp_path, {f"{name}.py": trap.format(targets.folder, name) for name in NAMESAKES.split()})
        write(tmp_path, {"main.py": "import conftest, sitecustomize, random\nprint('hello')"})
        subprocess.run([sys.executable, "-B", "main.py"], cwd=tmp_path, env={"PYTHONPATH": "."}, check=True)
        for name in ("conftest", "sitecustomize", "random"):
            (targets.folder / name).rmdir()
        yield tmp_path
        assert not targets.touched(), os.listdir(targets.folder)


@pytest.mark.parametrize("name", MECHANISMS)
def test_a_file_named_like_a_module_runs_only_in_the_sandbox(name, greeting, namesakes):
    check_under(name, greeting, namesakes)


def test_nor_does_a_whole_class_run_import_one(greeting, namesakes, tmp_path_factory):
    source = tmp_path_factory.mktemp("download")
    write(source / "ada", {path.name: path.read_text() for path in namesakes.glob("*.py")})
    ran = run_grader("grade", greeting.folder, source, "--out", source.with_name(f"{source.name}-out"))
    assert "1 graded" in ran.stdout, ran.stderr
