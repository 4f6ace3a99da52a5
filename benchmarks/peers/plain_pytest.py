"""The script that an instructor might write alone: one pytest process for the class, spread over the cores by xdist."""

import os
import runpy
import subprocess
from pathlib import Path

import pexpect
import pytest

game = runpy.run_path(str(Path(__file__).with_name("game.py")))


@pytest.mark.parametrize("student", sorted(Path(os.environ.get("CLASS_FOLDER", ".")).iterdir()), ids=str)
def test_plays(student, tmp_path):
    build, run = game["commands"](student, tmp_path)
    if build:
        subprocess.run(build, check=True, capture_output=True)
    for _ in range(game["GAMES"]):
        game["play"](pexpect.spawn(run[0], run[1:], encoding="utf-8", echo=False))
