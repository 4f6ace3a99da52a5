"""Gives the list of a suite's tests, as releases up to 0.2.0 stored it, the setup that those releases ran it with."""

from collections.abc import Collection
from typing import Any

_SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def add_setup(stored: dict[str, Any], paths: Collection[str]) -> None:
    """Changes, in place, the JSON of a tests.json of format 1. `paths` are those of the suite's files.

    Every Python suite ran under pytest with our collector of doctests, which is how a doctest suite runs today. Its
    settings came from the first of four files, less their `addopts`. A JUnit suite ignores all of this.
    """
    settings = next((name for name in _SETTINGS if name in paths), None)
    options = ["-o", "addopts=", *(["-c", settings] if settings else [])]
    stored.setdefault("setup", {"framework": "doctest", "options": options})
