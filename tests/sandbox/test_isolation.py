import pickle
import subprocess
import sys

import pytest

from grader.errors import UsageError
from grader.sandbox import landlock
from grader.sandbox.isolation import NO_ISOLATION, choose_isolation, survey


@pytest.fixture(autouse=True)
def unforced(monkeypatch):
    monkeypatch.delenv("GRADER_SANDBOX", raising=False)


def fake_bwrap(script, folder, monkeypatch):
    (folder / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.fixture
def restricted_namespaces(tmp_path, monkeypatch):
    fake_bwrap("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1", tmp_path, monkeypatch)


def test_the_strongest_is_chosen_and_can_be_sent_to_a_worker():
    assert [(finding.name, finding.works) for finding in survey()] == [
        ("bubblewrap", True),
        ("landlock", True),
    ]
    chosen = choose_isolation(required=True)
    assert pickle.loads(pickle.dumps(chosen)) == chosen
    assert chosen.name == "bubblewrap"
    assert choose_isolation(required=True, disabled=True) == NO_ISOLATION


def test_landlock_serves_where_bubblewrap_is_refused(restricted_namespaces):
    assert choose_isolation(required=True).name == "landlock"
    assert "uid map: Permission denied" in survey()[0].reason
    assert "user namespaces" in survey()[0].remedy


def test_a_bubblewrap_that_runs_the_command_uncontained_is_not_trusted(tmp_path, monkeypatch):
    fake_bwrap('shift 3; exec "$@"', tmp_path, monkeypatch)
    assert choose_isolation(required=True).name == "landlock"


@pytest.mark.parametrize("name", ["bubblewrap", "landlock", "none"])
def test_one_can_be_forced(name, monkeypatch):
    monkeypatch.setenv("GRADER_SANDBOX", name)
    assert choose_isolation(required=False).name == name


@pytest.mark.parametrize(
    ("name", "required", "says"),
    [("bubblewrap", False, "uid map"), ("docker", False, "bubblewrap, landlock or none"), ("none", True, "no-sandbox")],
)
def test_forcing_never_falls_back(name, required, says, restricted_namespaces, monkeypatch):
    monkeypatch.setenv("GRADER_SANDBOX", name)
    with pytest.raises(UsageError, match=says):
        choose_isolation(required=required)


def test_with_neither_it_refuses_and_says_why(tmp_path, monkeypatch):
    def missing():
        raise OSError("this kernel has no Landlock")

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(landlock, "version", missing)
    assert choose_isolation(required=False) == NO_ISOLATION
    with pytest.raises(UsageError, match=r"(?s)not installed.*no Landlock.*WSL.*--no-sandbox"):
        choose_isolation(required=True)


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_other_systems_import_it_and_are_told_to_use_linux(platform):
    script = f"""
import sys, ctypes, shutil, subprocess, tempfile, msgspec
sys.platform = {platform!r}
sys.modules.update(dict.fromkeys(["resource", "fcntl", "termios", "pwd"]))
import grader.sandbox.process
from grader.sandbox.isolation import choose_isolation
print(choose_isolation(required=False).name)
choose_isolation(required=True)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "none\n", ran.stderr
    assert "needs Linux" in ran.stderr
    assert "WSL" in ran.stderr
