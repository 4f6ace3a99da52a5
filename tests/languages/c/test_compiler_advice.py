"""Each slip in slips.txt is really compiled, and the advice on its first error must fit it."""

import subprocess
from pathlib import Path

import pytest

from grader.intake.submission import SourceFile
from grader.languages.c.build.compiler import errors_in

HEADS = {"c": "#include <stdio.h>\n", "cpp": "#include <iostream>\n#include <string>\nusing namespace std;\n"}
COMPILERS = {"c": ("gcc", "clang"), "cpp": ("g++", "clang++")}
ROWS = Path(__file__).with_name("slips.txt").read_text(encoding="utf-8").splitlines()[1:]


def cases():
    for number, row in enumerate(ROWS):
        language, words, body, *before = row.replace(" \\n ", "\n").split(" | ")
        source = f"{HEADS[language]}{''.join(before)}\nint main(void) {{\n{body}\n}}\n"
        for compiler in COMPILERS[language]:
            is_quick = compiler == "gcc" or (compiler == "g++" and number % 8 == 0)
            marks = () if is_quick else pytest.mark.full
            yield pytest.param(language, compiler, source, words, id=f"{compiler}-{number + 2}", marks=marks)


@pytest.mark.parametrize(("language", "compiler", "source", "words"), list(cases()))
def test_the_advice_fits_the_slip(tmp_path, language, compiler, source, words):
    file = SourceFile(f"slip.{language}", source)
    (tmp_path / file.path).write_text(source, encoding="utf-8")
    said = subprocess.run([compiler, "-w", "-g1", file.path], cwd=tmp_path, capture_output=True).stderr
    first = errors_in(language, said.decode(errors="replace"), {file.path: file}, file)[0]
    assert any(one in first.advice for one in words.split("/")) if words != "-" else not first.advice, first
