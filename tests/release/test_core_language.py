"""A language that has only the core can be released, and one that says how to install its tools gets them."""

import subprocess
import zipfile

import pytest
import yaml

from grader.languages.capabilities import Installable, Installation
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES
from tests.release.kits import release, write

HELLO = {
    "assignment.toml": 'title = "Hello"\nmain = "hello"\nlanguages = ["perl"]\n',
    "checks.py": "from grader import check\n\n@check('Hi', points=1)\ndef hi(program):\n    assert program.output()\n",
    "handout.md.j2": "# {{ title }}\n\n{{ rubric() }}\n",
    "starter/perl/hello.pl": "# Say hello.\n",
}


class Perl(Language):
    name, title, suffixes = "perl", "Perl", (".pl",)

    def version(self):
        return "5"

    def toolchain(self):
        raise AssertionError("Nothing is hidden, so nothing need run.")


class InstallablePerl(Perl, Installable):
    def installation(self, level):
        return Installation("perl 5", apt_packages=("perl-base",), present="command -v perl >/dev/null")


@pytest.mark.parametrize("language", [Perl(), InstallablePerl()], ids=["core", "installable"])
def test_its_kits_and_bundle(tmp_path, monkeypatch, language):
    monkeypatch.setitem(LANGUAGES, "perl", language)
    folder = write(tmp_path / "hello", HELLO)
    kit = release(folder, tmp_path / "github", "--for", "github")
    assert "Python 3.11 or later, and for Perl " in (kit / "README.md").read_text()
    assert (kit / "hello.pl").is_file()
    workflow = kit / ".github/workflows/gradewright.yml"
    assert subprocess.run(["actionlint", workflow], capture_output=True, text=True).stdout == ""
    job = yaml.safe_load((release(folder, tmp_path / "gitlab", "--for", "gitlab") / ".gitlab-ci.yml").read_text())
    assert job["gradewright"]["image"] == "python:3.11-slim"
    with zipfile.ZipFile(release(folder, tmp_path / "out", "--for", "gradescope") / "autograder.zip") as bundle:
        setup = bundle.read("setup.sh").decode()
    scripts = [workflow.read_text(), "\n".join(job["gradewright"]["script"]), setup]
    assert ["perl-base" in script for script in scripts] == [isinstance(language, Installable)] * 3
    assert not [script for script in scripts if "jdk" in script]
