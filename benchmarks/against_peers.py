"""The guessing game: Gradewright beside check50 and a plain pytest script, on the same class and the same cores."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from benchmarks.classes import write_class
from benchmarks.meter import COLUMNS, Cost, columns, grade, measure, spread

SLUG = "random-guess-game"
SIZE = 100
PEERS = Path(__file__).resolve().parent / "peers"
IN_C = str(PEERS.parent.parent / "examples" / "guessing-game")
CHECK50 = PEERS.parent.parent / "build" / "check50"


def peers(language: str, folder: Path, repeats: int):
    """A peer has nothing to warm up and takes minutes, so each round gives it one part of the class.

    The three graders take turns, so that a machine whose speed drifts favours none of them.
    """
    _install_check50()
    slug = IN_C if language == "c" else SLUG
    source = write_class(folder / language, slug, [language], SIZE)
    costs: dict[str, list[Cost]] = {"Gradewright": [], "check50": [], "pytest and pexpect": []}
    for part in _split(source, folder / f"{language}-parts", repeats):
        costs["Gradewright"].append(grade(slug, source, folder / "results"))
        scale = SIZE / len(list(part.iterdir()))
        for name, peer in (("check50", _check50), ("pytest and pexpect", _plain_pytest)):
            cost = peer(part)
            costs[name].append(Cost(cost.wall * scale, cost.cpu * scale, cost.memory_mb))
    yield (f"Class of {SIZE}", "Grader", *COLUMNS, "Times our wall time")
    for name, measured in costs.items():
        times = [one.wall / ours.wall for one, ours in zip(measured, costs["Gradewright"], strict=True)]
        yield (language.title(), name, *columns(measured, SIZE), "" if name == "Gradewright" else spread(times, 1))


def _split(source: Path, folder: Path, count: int) -> list[Path]:
    for index, student in enumerate(sorted(source.iterdir())):
        shutil.copytree(student, folder / str(index % count) / student.name)
    return sorted(folder.iterdir())


def _install_check50() -> None:
    """In an environment of its own: it is no dependency of ours."""
    if not (CHECK50 / "bin" / "check50").exists():
        subprocess.run([sys.executable, "-m", "venv", CHECK50], check=True)
        subprocess.run([CHECK50 / "bin" / "pip", "install", "--quiet", "check50==3.5.0"], check=True)


def _check50(source: Path):
    """It has no command for a class, so as many run at once as there are cores."""
    out = source.with_suffix(".results")
    out.mkdir()
    one = shlex.join([str(CHECK50 / "bin" / "check50"), "--dev", str(PEERS / "check50"), "--output", "json"])
    each = shlex.quote(f'cd "$0" && {one} > {shlex.quote(str(out))}/"$0".json; true')
    cost = measure(["sh", "-c", f"ls | xargs -P {psutil.cpu_count()} -n 1 sh -c {each}"], cwd=source)
    passed = sum('"passed": true' in result.read_text() for result in out.iterdir())
    if passed < len(list(source.iterdir())) / 2:
        raise SystemExit(f"check50 passed only {passed}, so it is not doing the work that we time.")
    return cost


def _plain_pytest(source: Path):
    script = ["-m", "pytest", "-q", "-n", "auto", "--tb=no", "-p", "no:cacheprovider", PEERS / "plain_pytest.py"]
    return measure(["env", f"CLASS_FOLDER={source}", sys.executable, *script], accept=(1,))
