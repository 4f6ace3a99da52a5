"""The guessing game: Gradewright beside check50 and a plain pytest script, on the same class and the same cores."""

import shlex
import statistics
import subprocess
import sys
from pathlib import Path

import psutil

from benchmarks.classes import write_class
from benchmarks.meter import COLUMNS, columns, grade, measure

SLUG = "random-guess-game"
SIZE = 100
PEERS = Path(__file__).resolve().parent / "peers"
CHECK50 = PEERS.parent.parent / "build" / "check50"


def peers(folder: Path, repeats: int):
    _install_check50()
    yield ("Class of 100", "Grader", *COLUMNS, "Wall time, against ours")
    for language in ("java", "python"):
        source = write_class(folder / language, SLUG, [language], SIZE)
        costs = {"Gradewright": [], "check50": [], "pytest and pexpect": []}
        for _ in range(repeats):
            costs["Gradewright"].append(grade(SLUG, source, folder / "results"))
            costs["check50"].append(_check50(source, folder / "check50"))
            costs["pytest and pexpect"].append(_plain_pytest(source))
        ours = statistics.median(cost.wall for cost in costs["Gradewright"])
        for name, measured in costs.items():
            ratio = statistics.median(cost.wall for cost in measured) / ours
            yield (language.title(), name, *columns(measured, SIZE), f"{ratio:.1f}×")


def _install_check50() -> None:
    """In an environment of its own: it is no dependency of ours."""
    if not (CHECK50 / "bin" / "check50").exists():
        subprocess.run([sys.executable, "-m", "venv", CHECK50], check=True)
        subprocess.run([CHECK50 / "bin" / "pip", "install", "--quiet", "check50==3.5.0"], check=True)


def _check50(source: Path, out: Path):
    """It has no command for a class, so as many run at once as there are cores."""
    out.mkdir(exist_ok=True)
    one = shlex.join([str(CHECK50 / "bin" / "check50"), "--dev", str(PEERS / "check50"), "--output", "json"])
    each = shlex.quote(f'cd "$0" && {one} > {shlex.quote(str(out))}/"$0".json; true')
    cost = measure(["sh", "-c", f"ls | xargs -P {psutil.cpu_count()} -n 1 sh -c {each}"], cwd=source)
    passed = sum('"passed": true' in result.read_text() for result in out.iterdir())
    if not SIZE / 2 < passed < SIZE:
        raise SystemExit(f"check50 passed {passed} of {SIZE}, so it is not doing the work that we time.")
    return cost


def _plain_pytest(source: Path):
    script = ["-m", "pytest", "-q", "-n", "auto", "--tb=no", "-p", "no:cacheprovider", PEERS / "plain_pytest.py"]
    return measure(["env", f"CLASS_FOLDER={source}", sys.executable, *script], accept=(1,))
