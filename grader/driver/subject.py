"""One built submission, with all that its checks share."""

from pathlib import Path
from typing import Any

from grader.driver.console import Dialogues
from grader.driver.recordings import Recordings
from grader.driver.run import Stage
from grader.structure.code import Code


class Subject:
    def __init__(self, stage: Stage, code: Code, seed: int, main: str | None, strictness: str) -> None:
        self.stage = stage
        self.code = code
        self.supplied = Code(code.supplied)
        self.seed = seed
        self.main = main
        self.strictness = strictness
        self.dialogues = Dialogues(stage)
        self.remembered: dict[object, Any] = {}
        self.recordings = Recordings()
        self.data: Path | None = None
