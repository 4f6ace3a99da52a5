"""One student's wait: for a check, for a save under --watch, and for a program that never ends."""

import shutil
import time
from pathlib import Path

import pexpect

from benchmarks.meter import ENVIRONMENT, GRADER, measure, spread
from grader.assignment.loading import load_assignment
from grader.authoring.references import solution_of

SLUG = "random-guess-game"
RUNAWAYS = {
    "java": {
        "loops": "for (long i = 0; userGuess > -99; i++) {}",
        "prints": 'while (userGuess > -99) System.out.println("Too Low!");',
        "allocates": "for (var all = new java.util.ArrayList<>(); userGuess > -99; all.add(new int[99]));",
    },
    "python": {
        "loops": "while True: pass",
        "prints": 'while True: print("Too Low!")',
        "allocates": "every = []\n            while True: every.append([0] * 99)",
    },
}
HINT = {"java": 'System.out.println("Too Low!");', "python": 'print("Too Low!")'}


def _solution(folder: Path, language: str, old: str = "", new: str = "") -> Path:
    (file,) = solution_of(load_assignment(SLUG), language).submission.files
    (folder / file.path).write_text(file.text.replace(old, new), encoding="utf-8")
    return folder / file.path


def check(folder: Path, repeats: int):
    yield ("`grader check`", "First ever (empty cache), s", "After that, s")
    for language in HINT:
        command = ["env", f"GRADER_CACHE={folder / 'cache'}", *GRADER, "check", SLUG, _solution(folder, language)]
        cold = []
        for _ in range(repeats):
            shutil.rmtree(folder / "cache", ignore_errors=True)
            cold.append(measure(command).wall)
        yield (language.title(), spread(cold), spread([measure(command).wall for _ in range(repeats)]))


def watch(folder: Path, repeats: int):
    yield ("`grader check --watch`", "From the save to the verdict, s")
    for language in HINT:
        arguments = [*GRADER[1:], "check", SLUG, str(_solution(folder, language)), "--watch"]
        child, waits = pexpect.spawn(GRADER[0], arguments, env=ENVIRONMENT), []
        child.expect("Watching")
        for save in range(2 * repeats + 1):
            began = time.perf_counter()
            _solution(folder, language, "Too High!", "Too High!" if save % 2 else "Too high!")
            child.expect("Watching")
            waits.append(time.perf_counter() - began)
        child.sendintr()
        child.wait()
        yield (language.title(), spread(waits))


def runaways(folder: Path, repeats: int):
    yield ("After each low guess, for ever", *(f"{language.title()}, s" for language in HINT))
    for kind in RUNAWAYS["java"]:
        paths = [_solution(folder, language, hint, RUNAWAYS[language][kind]) for language, hint in HINT.items()]
        commands = [[*GRADER, "check", SLUG, path] for path in paths]
        yield (f"It {kind}", *(spread([measure(one, accept=(1,)).wall for _ in range(repeats)], 1) for one in commands))
