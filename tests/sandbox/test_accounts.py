"""The other tests here run as whoever started them. When that is root, as in CI, they run again as an ordinary user."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.languages.java.build.jdk import find_jdk
from grader.languages.java.build.preparation import ready_tools
from tests.sandbox.ordinary_user import NOBODY
from tests.support import ROOT

SOME = (
    "-k",
    "locked or fork_server or strongest or no_process or forking "
    "or (test_submissions and not cpu and (python or tcp or overwrite))",
)
EVERY = ("-m", "full or not full")

if os.getuid() == 0:

    @pytest.mark.parametrize(
        "choice",
        [
            pytest.param(SOME, id="some", marks=pytest.mark.sample),
            pytest.param(EVERY, id="every", marks=[pytest.mark.full, pytest.mark.long]),
        ],
    )
    def test_as_an_ordinary_user(choice):
        tools = ready_tools(find_jdk()).folder
        with tempfile.TemporaryDirectory(prefix="user-") as home:
            # The archives hold the path of the original, and the tools work without them.
            shutil.copytree(tools, Path(home, "cache", tools.name), ignore=shutil.ignore_patterns("*.jsa"))
            for path in (home, *Path(home).rglob("*")):
                os.chown(path, NOBODY, NOBODY)
            kept = {name: os.environ[name] for name in ("PATH", "JAVA_HOME") if name in os.environ}
            ran = subprocess.run(
                [sys.executable, "-m", "tests.sandbox.ordinary_user", "-q", "--tb=short", "tests/sandbox", *choice],
                cwd=ROOT,
                env={**kept, "HOME": home, "TMPDIR": home, "GRADER_CACHE": f"{home}/cache", "LC_ALL": "C.UTF-8"},
                capture_output=True,
                text=True,
            )
        assert ran.returncode == 0, ran.stdout + ran.stderr
