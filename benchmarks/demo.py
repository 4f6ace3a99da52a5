"""Grades a made-up class, to show what an instructor gets: python -m benchmarks.demo FOLDER"""

import shutil
import sys
from pathlib import Path

from benchmarks.classes import write_class
from grader.cli.main import main
from grader.errors import UsageError
from grader.languages.registry import LANGUAGES
from grader.sandbox.isolation import NO_ISOLATION, choose_isolation

SLUG = "random-guess-game"


def demo(folder: Path) -> int:
    languages = []
    for language in LANGUAGES.values():
        try:
            language.version()
            languages.append(language.name)
        except UsageError as missing:
            print(f"Leaving out the {language.title} submissions. {missing}")
    submissions, results = folder / "submissions", folder / "results"
    for stale in (submissions, results):
        shutil.rmtree(stale, ignore_errors=True)
    write_class(submissions, SLUG, languages, 30)
    (submissions / "sample31").mkdir()
    (submissions / "sample31" / "screenshot.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    first = min(path for path in (submissions / "sample01").rglob("*") if path.is_file())
    (submissions / "sample32").mkdir()
    text = first.read_text(encoding="utf-8").replace('"Too High!', "“Too High!", 1)
    (submissions / "sample32" / first.name).write_text(text, encoding="utf-8")
    # These programs are our own, so a machine with no isolation may run them.
    trusting = ["--no-sandbox"] if choose_isolation(required=False) == NO_ISOLATION else []
    code = main(["grade", SLUG, str(submissions), "--out", str(results), *trusting])
    if code == 0:
        print(f"Open {(results / 'index.html').resolve()}")
    return code


if __name__ == "__main__":
    sys.exit(demo(Path(sys.argv[1])))
