"""/tmp, /dev/stdin and their like, where processes may start."""

import contextlib
import os
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from grader.sandbox.interpreter import bare_python
from grader.sandbox.limits import Limits
from grader.sandbox.process_sandbox import open_process_sandbox
from tests.sandbox.targets import MECHANISMS

PYTHON = bare_python()
NAME = f"/tmp/gradewright-test-{uuid.uuid4().hex}"
each_mechanism = pytest.mark.parametrize("isolation", MECHANISMS.values(), ids=MECHANISMS)
STREAMS = """
echo a | cat /dev/stdin; echo b > /dev/stdout; echo c > /dev/stderr; echo d | tee /dev/fd/2 | cat /proc/self/fd/0
diff <(echo same) <(echo same) && echo alike; diff <(echo one) <(echo two); cmp -s <(echo 1) <(echo 2) || echo differ
sort <(echo z; echo y); echo e | (test -p /dev/stdin && test -r /dev/stdin && stat -L -c %F /dev/stdin)
cat /dev/fd/9 2> /dev/null || echo closed
"""
FILES = f"""
trap 'rm -rf {NAME}' EXIT
mkdir -p {NAME}/a/b && echo text > {NAME}/a/one && mv {NAME}/a/one {NAME}/two && ln -s {NAME}/two {NAME}/link
cat {NAME}/link; ln {NAME}/two {NAME}/three; ls {NAME}; realpath {NAME}/a/../two; cp {NAME}/two here; cat here
printf '#!/bin/sh\\necho ran\\n' > {NAME}/run && chmod +x {NAME}/run && {NAME}/run; cp /bin/echo {NAME}; {NAME}/echo too
mkdir -p "$PWD/x/y" && ls x; rm -r {NAME}/a; test -e {NAME}/a || echo gone
test -w /tmp && cd /tmp && cat {NAME[5:]}/two
"""


def opened(isolation, limits=None):
    return contextlib.closing(open_process_sandbox([Path("/bin"), Path("/usr/bin")], isolation, limits or Limits()))


def output_of(sandbox, *argv):
    reader, writer = os.pipe()
    with open(os.devnull, "rb") as nothing, open(reader, "rb") as output:
        sandbox.start(argv, {**PYTHON.env, "PATH": "/usr/bin:/bin"}, nothing.fileno(), writer, writer)
        os.close(writer)
        assert sandbox.wait(60) is not None
        return output.read().decode()


@each_mechanism
@pytest.mark.parametrize("script", [STREAMS, FILES], ids=["streams", "files"])
def test_a_script_does_what_it_does_on_a_plain_machine(isolation, script, tmp_path):
    argv = ["/bin/bash", "-c", script]
    plain = subprocess.run(
        argv, cwd=tmp_path, env={"PATH": "/usr/bin:/bin"}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    with opened(isolation) as sandbox:
        assert output_of(sandbox, *argv) == plain.stdout
    assert plain.stdout.endswith(("closed\n", "gone\ntext\n"))


@each_mechanism
def test_the_c_librarys_temporary_file_can_be_made(isolation):
    source = "import ctypes; print(ctypes.CDLL(None).tmpfile() != 0)"
    with opened(isolation) as sandbox:
        assert output_of(sandbox, *PYTHON.argv, "-c", source) == "True\n"


@each_mechanism
def test_tmp_is_the_runs_own(isolation):
    look = "/bin/sh", "-c", f"cat {NAME} 2> /dev/null || echo nothing"
    with opened(isolation) as sandbox, opened(isolation) as other, tempfile.NamedTemporaryFile(dir="/tmp") as real:
        output_of(sandbox, "/bin/sh", "-c", f"echo left > {NAME}; echo changed > {real.name}")
        assert (output_of(sandbox, *look), output_of(other, *look)) == ("left\n", "nothing\n")
        assert (os.path.exists(NAME), real.read()) == (False, b"")
        sandbox.reset_scratch({})
        assert output_of(sandbox, *look) == "nothing\n"


@each_mechanism
def test_tmp_and_the_working_folder_share_the_limit_on_disk(isolation):
    with opened(isolation, Limits(disk_mb=1)) as sandbox:
        output_of(sandbox, "/bin/sh", "-c", "head -c 600000 /dev/urandom > here")
        assert sandbox.breach() is None
        output_of(sandbox, "/bin/sh", "-c", f"cp here {NAME}")
        assert sandbox.breach() == "disk_mb"
