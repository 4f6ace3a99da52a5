"""Twenty games through pexpect, for both peers, as fast as they can fairly be played.

Send and close delays are off, the JVM has the flags that start it soonest, guesses halve the range, and the first
thing that goes wrong ends the grading.
"""

import re
import sys
from pathlib import Path

GAMES = 20
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
PROMPT = r"I['’]m thinking of a number between 1 and 10! *\r\nType in your guess!"
REPLIES = ["Too High!", "Too Low!", r"You [gG]ot the Secret Number!\r\nGame Over!"]


def commands(folder: Path, classes: Path) -> tuple[list[str] | None, list[str]]:
    """How to compile the submission, if it needs that, and how to run it."""
    for source in folder.rglob("*.java"):
        text = source.read_text(encoding="utf-8")
        main = ".".join([*re.findall(r"package ([\w.]+);", text), re.findall(r"class (\w+)", text)[0]])
        javac = ["javac", *(f"-J{flag}" for flag in QUICK_JVM), "-proc:none", "-d", str(classes), str(source)]
        return javac, ["java", *QUICK_JVM, "-cp", str(classes), main]
    if sources := sorted(map(str, folder.rglob("*.c"))):
        program = str(classes.resolve().with_suffix(".out"))
        return ["gcc", *sources, "-o", program, "-lm"], [program]
    return None, [str(Path(sys.executable).resolve()), "-S", str(next(folder.rglob("*.py")))]


def play(child) -> None:
    """Raises if the game goes wrong. `child` is a pexpect.spawn."""
    import pexpect

    child.delaybeforesend = child.delayafterread = None
    child.delayafterclose = child.ptyproc.delayafterclose = 0
    low, high = 1, 10
    while True:
        assert low <= high, "the hints contradict each other"
        child.expect(PROMPT, timeout=3)
        guess = (low + high) // 2
        child.sendline(str(guess))
        reply = child.expect([*REPLIES, "Type in your guess!"], timeout=3)
        assert reply < len(REPLIES), "there was no hint"
        if reply == 2:
            break
        low, high = (low, guess - 1) if reply == 0 else (guess + 1, high)
    assert child.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=0.5) == 0, "the game did not end"
    child.wait()
    child.close()
