"""Finds the later Pythons that we support."""

from tests.support import ROOT


def python_of(release):
    python = ROOT / "build" / "pythons" / release / "bin" / "python"
    assert python.exists(), f"Run `.ci/install-tools full`, which installs Python {release}."
    return python
