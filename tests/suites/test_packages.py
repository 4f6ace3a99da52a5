"""An assignment's packages, wherever it is graded. The package is made here, so no network is needed."""

import contextlib
import json
import shutil
import sys

import pytest
import yaml

from grader.errors import UsageError
from grader.languages.python.suites import known_packages, libraries
from grader.languages.suites import Libraries
from grader.release.wheel import zipped
from grader.sandbox.isolation import Isolation
from tests.classroom.test_cluster import Dask
from tests.release.kits import clean_environment, release, shell, write
from tests.release.test_ci import Gradescope
from tests.suites.courses import ROLLS, SANDBOXES, adopted, grading, lost, new
from tests.support import run_grader

GAME = {"game.py": "import dicebox\n\ndef faces():\n    return dicebox.FACES\n"}
TESTS = {"test_game.py": "from game import faces\n\ndef test_faces():\n    assert faces() == 6\n"}


def publish(folder, version, faces, minor=0):
    tag = f"py3{minor or ''}-none-any"
    information = f"dicebox-{version}.dist-info"
    files = {
        "dicebox/__init__.py": f"import random\nFACES = {faces}\ndef roll():\n    return random.randint(1, FACES)\n",
        f"{information}/METADATA": f"Metadata-Version: 2.1\nName: dicebox\nVersion: {version}\n"
        f"Requires-Python: >=3.{minor}\n",
        f"{information}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{information}/RECORD": "",
    }
    wheel = zipped({name: text.encode() for name, text in files.items()})
    (folder / f"dicebox-{version}-{tag}.whl").write_bytes(wheel)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    return tmp_path_factory.mktemp("wheels")


@pytest.fixture(scope="module")
def lab(tmp_path_factory, wheels):
    """Version 2 comes out after the assignment is made, and would fail its test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", str(wheels))
        publish(wheels, "1.0", 6)
        patch.setenv("GRADER_CACHE", str(tmp_path_factory.mktemp("cache")))
        folder = adopted(tmp_path_factory.mktemp("dice"), TESTS, GAME, "dicebox")
        publish(wheels, "2.0", 20)
        yield folder


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_package_can_be_used_but_not_changed_and_grading_fetches_nothing(lab, monkeypatch, sandbox):
    monkeypatch.delenv("PIP_FIND_LINKS")
    assert (lab / "libraries/versions.txt").read_text().endswith("\ndicebox==1.0\n")
    with grading(lab, Isolation(sandbox)) as grader:
        assert lost(grader({"game.py": GAME["game.py"] + "open(dicebox.__file__, 'a').write('FACES = 5')"}))
        assert not lost(grader(GAME | {"dicebox.py": "FACES = 5"}))


def test_an_import_that_is_not_offered_is_explained_with_those_that_are(lab):
    with grading(lab) as grader:
        result = grader({"game.py": "import yaml\n" + GAME["game.py"]})
    assert result.score == 0
    assert "This assignment offers the standard library of Python and dicebox." in " ".join(result.notes)


def test_chance_in_a_package_is_ours(lab, tmp_path):
    shutil.copytree(lab / "libraries", tmp_path / "libraries")
    write(tmp_path, {"assignment.toml": 'title = "Roll"\nmain = "roll"\nlibraries = ["dicebox"]', "checks.py": ROLLS})
    with grading(tmp_path) as grader:
        assert not lost(grader({"roll.py": "import dicebox\nprint(dicebox.roll() + int(input()))"}))


@pytest.mark.full
def test_the_github_and_gitlab_jobs_of_a_kit_install_the_recorded_version(lab, tmp_path):
    for system, path in [("github", ".github/workflows/gradewright.yml"), ("gitlab", ".gitlab-ci.yml")]:
        kit, own = write(release(lab, tmp_path / system, "--for", system), GAME), tmp_path / f"{system}-machine"
        job = yaml.safe_load((kit / path).read_text())
        steps = job["gradewright"]["script"] if system == "gitlab" else job["jobs"]["check"]["steps"]
        script = "\n".join(step if system == "gitlab" else step.get("run", "") for step in steps)
        done = shell(script, kit, clean_environment(own, RUNNER_TEMP=str(own), GRADER_CACHE=str(own / "cache")))
        assert (done.returncode, "Installing the assignment's libraries" in done.stderr) == (0, True), done


@pytest.mark.full
def test_gradescope_installs_them_while_it_builds_its_image(lab, tmp_path):
    done, results = Gradescope(tmp_path, lab).run(GAME, PIP_FIND_LINKS="")
    assert (results["score"], "Installing" in done.stderr) == (1, False)


@pytest.mark.full
def test_a_worker_of_the_cluster_installs_them_for_itself(lab, tmp_path):
    source = write(tmp_path / "class", {"ada/game.py": GAME["game.py"], "bo/game.py": "def faces(): return 5"})
    with contextlib.ExitStack() as stack:
        dask = Dask(tmp_path, stack)
        dask.add_workers({"GRADER_CACHE": str(tmp_path / "worker")})
        done = run_grader("grade", lab, source, "--out", tmp_path / "out", "--scheduler", dask.address)
    assert done.returncode == 0, done.stderr
    assert [json.loads((tmp_path / f"out/results/{one}.json").read_text())["score"] for one in ("ada", "bo")] == [1, 0]
    assert list(tmp_path.glob("worker/libraries/*/dicebox"))


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Its package has dropped the Python before this one, which is taken to be the oldest that a kit may name."""
    for name, value in {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path, "GRADER_CACHE": tmp_path / "cache"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(libraries, "OLDEST_PYTHON", (3, sys.version_info.minor - 1))
    publish(tmp_path, "1.0", 6)
    publish(tmp_path, "2.0", 6, sys.version_info.minor)
    return tmp_path


def test_the_versions_that_are_recorded_also_install_on_the_oldest_python(index):
    assert libraries.recorded_versions(Libraries(("dicebox",))) == ("dicebox==1.0",)
    assert libraries.oldest_python(Libraries(("dicebox",), ("dicebox==1.0",))) == libraries.OLDEST_PYTHON


@pytest.mark.full
def test_where_no_version_does_a_kit_names_the_python_that_it_needs(index):
    assert libraries.recorded_versions(Libraries(("dicebox>=2",))) == ("dicebox==2.0",)
    assert libraries.oldest_python(Libraries(("dicebox>=2",), ("dicebox==2.0",))) == sys.version_info[:2]


@pytest.mark.full
def test_only_a_kit_makes_do_with_other_versions(lab, index):
    kit = release(lab, index / "kit")
    pins = kit / "gradewright/libraries/versions.txt"
    pins.write_text(pins.read_text().replace("1.0", "3.0"))
    done = run_grader("check", write(kit, GAME), kit)
    assert (done.returncode, "we try the newest that can" in done.stderr) == (0, True), done.stderr
    with pytest.raises(UsageError, match="could not install dicebox"):
        libraries.environment(Libraries(("dicebox",), ("dicebox==3.0",)))


@pytest.mark.parametrize(("named", "version"), [((), "2.0"), (("DiceBox<2",), "1.0")])
def test_a_well_known_package_is_taken_unasked_and_a_named_version_holds(index, monkeypatch, named, version):
    monkeypatch.setattr(libraries, "OLDEST_PYTHON", sys.version_info[:2])
    monkeypatch.setitem(known_packages.PACKAGES, "dicebox", "dicebox")
    lab = adopted(index, TESTS, GAME, *named)
    assert (lab / "libraries/versions.txt").read_text().endswith(f"\ndicebox=={version}\n")


def test_no_other_package_is_installed_unasked(index, capsys):
    assert new(index, TESTS, GAME) == 2
    assert "Installing" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        ({"a.py": "import os, numpy as np\nfrom sklearn.svm import SVC"}, ["numpy", "scikit-learn"]),
        ({"a.ipynb": '{"source": [\n  "%matplotlib inline\\n",\n  "import pandas"\n]}'}, ["matplotlib", "pandas"]),
        ({"a.py": "import requests, yaml", "requests.py": "", "lib/yaml/__init__.py": ""}, []),
        ({"a.py": "# import numpy\nfrom .pandas import eat\nimport numpyish", "notes.txt": "import scipy"}, []),
    ],
)
def test_the_packages_that_a_course_imports(files, packages):
    found = known_packages.imported_packages({path: text.encode() for path, text in files.items()})
    assert list(found.values()) == packages
