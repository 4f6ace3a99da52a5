"""Releasing an assignment, filling in its kit, and installing its wheel."""

import io
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from textwrap import dedent

from grader.cli.main import main
from grader.release.wheel import FOR_STAFF_ONLY

CHECKS = '''
    """Checks of the doubler."""

    import fractions
    import math
    from pathlib import Path

    from grader import Program, check

    from . import rules, vault
    from .rules import LIMIT, PLUM_LIMIT

    DATA = Path(__file__).parent / "data"
    # The plum table has the awkward values.
    PLUM_CASES = [n for n in [7331]]
    for case in [7332]:
        PLUM_CASES.append(case)
    CASES = [n for n in [2]]  # The hidden ones are plums.
    for case in (DATA / "open.txt").read_text().split():
        CASES.append(int(case))


    def doubled(program, number):
        return int(program.output(number))


    @check("It doubles", points=3)
    def doubles_small(program: Program) -> None:
        for number in CASES:
            assert doubled(program, number) == rules.Rule().twice(number) < math.inf, f"We typed {number}."
        assert LIMIT, "There is a limit."


    # A plum comment above.
    @check("It doubles big numbers", points=5, hidden=True, hint="A plum hint.")
    def plum_numbers(program: Program) -> None:
        for number in plum_cases():
            assert doubled(program, number) == rules.Rule().plum_twice(number), f"The plum {number} failed."
        # A plum comment below.


    @check("It doubles zero", points=2)
    def doubles_zero(program: Program) -> None:
        assert doubled(program, 0) == 0, "We typed 0."


    def plum_cases():
        listed = [int(path.read_text()) for path in (DATA / "plums").glob("*.txt")]
        named = int((DATA / "big.txt").read_text())
        return [*PLUM_CASES, *listed, named, vault.PLUM, PLUM_LIMIT, int(fractions.Fraction(7333))]
'''
RULES = '''
    LIMIT = 10
    PLUM_LIMIT = 7334
    """The plum limit, described."""


    class Rule:
        def twice(self, number):
            return 2 * number

        def plum_twice(self, number):
            return number + number
'''
SOLUTION = "number = int(input('') or '0')\nprint(number * 2)  # mirabelle\n"
DOUBLER = {
    "assignment.toml": '# The plum check is hidden.\ntitle = "Doubler"\nmain = "Doubler"\n[limits]\ncpu_seconds = 3\n'
    '[[manual]]\nid = "style"\ntitle = "Style \\"points\\""\npoints = 2\n',
    "checks.py": CHECKS,
    "rules.py": RULES,
    "vault.py": "PLUM = 7335\n",
    "make_data.py": "print('plum')\n",
    "handout.md.j2": "# {{ title }}\n\nDouble a number.\n\n{{ rubric() }}\n",
    "data/open.txt": "4",
    "data/big.txt": "7336",
    "data/plums/one.txt": "7337",
    "data/recorded/plum-numbers.json": '{"format": 1, "languages": {}}',
    "data/recorded/doubles-zero.json": '{"format": 1, "languages": {}}',
    "starter/python/doubler.py": "# TODO: double a number.\n",
    "reference/python/solution/doubler.py": SOLUTION,
}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def release(assignment, out, *options):
    assert main(["release", str(assignment), "--out", str(out), *options, "--debug"]) == 0
    return out


def doubler_kit(folder, *options, changes=None):
    return release(write(folder / "doubler", DOUBLER | (changes or {})), folder / "kit", *options)


def fill_in(kit, reference):
    for file in reference.submission.files:
        (kit / file.path).parent.mkdir(parents=True, exist_ok=True)
        (kit / file.path).write_text(file.text, encoding="utf-8")
    return kit


def everything_in(folder):
    """Each file's text by its path, those inside archives too."""

    def opened(path, content):
        if path.endswith((".whl", ".zip")):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for name in archive.namelist():
                    yield from opened(f"{path}!{name}", archive.read(name))
        else:
            yield path, content.decode(errors="replace")

    files = (path for path in folder.rglob("*") if path.is_file())
    return dict(pair for path in files for pair in opened(path.relative_to(folder).as_posix(), path.read_bytes()))


def clean_environment(tools, **more):
    """`python` and `python3` make environments that borrow this one's libraries, but not its Gradewright,
    nor the libraries that only staff need.

    So pip has nothing to fetch, and what runs is the kit's own wheel. `apt-get` only records that it was called.
    """
    libraries = tools / "libraries"
    libraries.mkdir(parents=True)
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        name = entry.name.lower().replace("_", "-")
        if "gradewright" not in name and not name.startswith(("yaml", "markdown-it", *FOR_STAFF_ONLY)):
            (libraries / entry.name).symlink_to(entry)
    python = f"""\
        #!/bin/sh
        case "$*" in
          *"-m venv "*)
            for target; do :; done
            "{sys.executable}" -m venv --without-pip "$target"
            for site in "$target"/lib/*/site-packages; do echo "{libraries}" > "$site/borrowed.pth"; done ;;
          *) exec "{sys.executable}" "$@" ;;
        esac
    """
    write(tools, {"python": python, "python3": python, "apt-get": f'#!/bin/sh\necho "$@" >> "{tools}/apt.log"\n'})
    for name in ("python", "python3", "apt-get"):
        (tools / name).chmod(0o755)
    path = f"{tools}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "PIP_NO_INDEX": "1", "PIP_NO_COMPILE": "0", "GITHUB_ACTIONS": "", **more}


def shell(script, cwd, env):
    return subprocess.run(["bash", "-e", "-c", script], cwd=cwd, env=env, capture_output=True, encoding="utf-8")
