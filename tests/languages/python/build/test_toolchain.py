import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.sandbox.targets import MECHANISMS
from tests.support import grade, write_assignment


@pytest.fixture
def library_path(tmp_path, monkeypatch):
    """Makes this Python one that needs LD_LIBRARY_PATH: a copy, which asks for a library under another name."""
    program = Path(sys._base_executable).resolve().read_bytes()
    name = (re.search(rb"\0(libpython3[\w.]+)\0", program) or re.search(rb"\0(libm\.so\.6)\0", program))[1]
    renamed = b"our" + name[3:]
    loaded = next(one.path for one in psutil.Process().memory_maps() if one.path.endswith(name.decode()))
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / renamed.decode()).write_bytes(Path(loaded).read_bytes().replace(name + b"\0", renamed + b"\0"))
    (folder / "notes.txt").write_text("private")
    (python := tmp_path / "python").write_bytes(program.replace(name + b"\0", renamed + b"\0"))
    python.chmod(0o755)
    assert subprocess.run([python, "-V"], env={}, capture_output=True).returncode != 0
    monkeypatch.setattr(sys, "_base_executable", str(python))
    monkeypatch.setenv("LD_LIBRARY_PATH", f".:{folder}")
    return folder


@pytest.mark.parametrize("isolation", MECHANISMS.values(), ids=MECHANISMS)
def test_a_python_that_needs_a_library_path_starts_and_sees_only_the_libraries(library_path, isolation, tmp_path):
    checks = '@check("It runs", points=1)\ndef runs(program): program.expect_text(program.output(), "closed")'
    source = f"try: open('{library_path}/notes.txt')\nexcept OSError: print('closed')"
    assert grade(write_assignment(tmp_path / "task", checks), {"main.py": source}, isolation=isolation).score == 1
