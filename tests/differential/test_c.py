"""Textbook programs in C and C++ behave under the grader as when they are built and run plainly."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tests.differential.harness import graded, plainly, samples
from tests.running.terminal.programs import defects_of, engine_in, program_of

HEADERS = {
    "c": "".join(f"#include <{name}.h>\n" for name in ["ctype", "math", "stdio", "stdlib", "string", "time", "unistd"]),
    "cpp": "#include <iostream>\n#include <string>\n#include <vector>\nusing namespace std;\n",
}
PROGRAMS = [
    pytest.param(language, one, id=f"{language}: {one.name}", marks=pytest.mark.full if index % quick != 3 else ())
    for language, quick in (("c", 10), ("cpp", 100))
    for index, one in enumerate(samples(Path(__file__).parent / f"c/{language}.txt", f"main.{language}"))
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with engine_in(tmp_path_factory.mktemp("assignment"), 'main = "Main"\nlanguages = ["c", "cpp"]') as engine:
        yield engine


@pytest.mark.parametrize(("language", "sample"), PROGRAMS)
def test_a_program(engine, language, sample, tmp_path):
    main = f"main.{language}"
    sample = replace(sample, files={**sample.files, main: HEADERS[language] + sample.files[main]})
    build = f"{'gcc' if language == 'c' else 'g++'} -w *.{language} -lm -o ../{tmp_path.name}.out"
    for name, text in sample.files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    subprocess.run(build, shell=True, cwd=tmp_path, check=True)
    expected = plainly([f"../{tmp_path.name}.out"], sample, tmp_path)
    data = {name: text for name, text in sample.files.items() if name.endswith(".txt")}
    with program_of(engine, {name: sample.files[name] for name in sample.files.keys() - data.keys()}) as program:
        assert graded(program, sample, files=data) == expected
        assert defects_of(program) == [], "a sound program is not blamed"
