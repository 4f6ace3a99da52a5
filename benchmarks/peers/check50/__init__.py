import runpy
import shlex
from pathlib import Path

import check50

game = runpy.run_path(str(Path(__file__).resolve().parent.parent / "game.py"))


@check50.check(timeout=120)
def plays():
    """compiles, and plays twenty games"""
    build, run = game["commands"](Path(), Path("classes"))
    if build:
        compiler = check50.run(shlex.join(build))
        compiler.process.delayafterclose = compiler.process.ptyproc.delayafterclose = 0
        compiler.process.expect(check50.EOF, timeout=60)
        if compiler.process.wait():
            raise check50.Failure("it does not compile")
    for _ in range(game["GAMES"]):
        try:
            game["play"](check50.run(shlex.join(run)).process)
        except Exception as error:
            raise check50.Failure(str(error)[:100]) from None
