"""Where the data that ships with the grader lives, in a wheel and in a checkout."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def bundled(name: str) -> Path:
    """The `assignments` or `templates` folder."""
    in_wheel = PACKAGE / "bundled"
    return (in_wheel if in_wheel.is_dir() else PACKAGE.parent) / name


def cache_folder() -> Path:
    """Holds only what can be made again, and nothing that comes from a submission."""
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen).resolve()
    import platformdirs

    return platformdirs.user_cache_path("gradewright")
