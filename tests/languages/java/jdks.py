"""Finds the newest JDK that we support."""

import os
from pathlib import Path


def use_jdk_25(monkeypatch):
    homes = [os.environ.get("JDK_25"), *Path("/usr/lib/jvm").glob("*25*")]
    assert any(homes), "Install JDK 25, or set JDK_25 to its folder."
    monkeypatch.setenv("JAVA_HOME", str(next(filter(None, homes))))
