"""Finds the newest JDK that we support."""

import os
from pathlib import Path

from tests.support import ROOT


def use_jdk_25(monkeypatch):
    homes = [os.environ.get("JDK_25"), *Path("/usr/lib/jvm").glob("*25*"), *ROOT.glob("build/jdk-25/lib/jvm")]
    assert any(homes), "Run `.ci/install-tools full`, or set JDK_25 to the folder of a JDK 25."
    monkeypatch.setenv("JAVA_HOME", str(next(filter(None, homes))))
