"""The commands of docs/students.md and docs/ci.md, run as they are written."""

import json
import re
import shlex
import shutil

from grader.cli.main import main
from tests.release.kits import release
from tests.support import ROOT


def commands(page):
    text = (ROOT / "docs" / page).read_text().replace("python3 check.py replay", "grader replay")
    text = text.replace("python3 check.py", "grader check")  # test_readme.py runs the launcher itself.
    found = re.findall(r"^(?:\| `)?grader ((?:check|replay|release)\b[^`\n]*)", text, re.MULTILINE)
    return [shlex.split(command) for command in found]


def test_the_ci_page(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    codes = [main([*words, "--language", "python"] if words[0] == "check" else words) for words in commands("ci.md")]
    assert codes == [0, 0, 0, 1, 0]
    printed = capfd.readouterr().out
    result = json.loads(printed[printed.index("{") : printed.rindex("}") + 1])
    table = (ROOT / "docs/ci.md").read_text().partition("| Field |")[2].partition("\n\n")[0]
    fields = {name for row in table.split("\n")[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert {"score", "withheld"} <= fields <= result.keys()


def test_the_students_page(tmp_path, monkeypatch, capsys):
    kit = release("random-guess-game", tmp_path / "guessing-game", "--language", "python")
    solution = (ROOT / "reference/random-guess-game/python/solution/random_guess_game.py").read_text()
    (kit / "random_guess_game.py").write_text(solution.replace("user_guess > self", "user_guess >= self"))
    shutil.make_archive(tmp_path / "my-work", "zip", tmp_path, kit.name)
    monkeypatch.chdir(kit)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("GITHUB_ACTIONS", "")
    capsys.readouterr()
    assert main(["check"]) == 1
    example = re.search(r"```text\n(.*?)```", (ROOT / "docs/students.md").read_text(), re.DOTALL)[1]
    assert capsys.readouterr().out.startswith(example)
    for words in commands("students.md")[1:]:
        if not {"--watch", "--interactive"} & {*words}:
            assert main([str(tmp_path / word) if word.endswith(".zip") else word for word in words]) == 1, words
            assert "Too High!" in capsys.readouterr().out
