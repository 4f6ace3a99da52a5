"""The real command, with its temporary folder on a small disk of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import write_assignment

CHECKS = """
    @check("It saves", points=1)
    def saves(program):
        console = program.run()
        if FILLS:  # As another program on the machine would.
            import os
            os.system('cat /dev/zero > "$TMPDIR/other" 2> /dev/null')
        assert console.send("go") == "saved\\n", "It should save."
"""
WORK = """
input()
try:
    with open("notes.txt", "w") as file:
        file.write("a" * 100_000)
    print("saved")
except OSError:
    print("could not save")
"""


@pytest.mark.parametrize(
    ("megabytes", "fills", "score"),
    [(8, False, 1), (1, False, None), (8, True, None)],
    ids=["room", "too small from the start", "fills during the run"],
)
def test_a_full_disk_is_never_a_mark(tmp_path, megabytes, fills, score):
    write_assignment(tmp_path / "task", CHECKS.replace("FILLS", str(fills)), 'main = "Main"\n[limits]\ndisk_mb = 2')
    (tmp_path / "main.py").write_text(WORK)
    (disk := tmp_path / "disk").mkdir()
    on_small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(megabytes << 20), "--tmpfs", disk]
    check = [sys.executable, "-m", "grader", "check", tmp_path / "task", tmp_path / "main.py", "--json", "--no-sandbox"]
    done = subprocess.run([*on_small_disk, *check], env={**os.environ, "TMPDIR": str(disk)}, capture_output=True)
    result = json.loads(done.stdout)
    assert (result["score"], done.returncode) == (score, 0 if score else 3), result
    assert score or "is full" in result["message"]
