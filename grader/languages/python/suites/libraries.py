"""Builds an assignment's Python packages into a folder of the user's cache, once for each set of versions."""

import compileall
import importlib.metadata
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from grader.errors import UsageError
from grader.languages.capabilities import OLDEST_PYTHON
from grader.languages.suites import Libraries
from grader.resources import cache_folder
from grader.storage import digest

FONTS = ".matplotlib"
HEAVY = ("numpy", "numpy.random", "pandas", "matplotlib.pyplot", "matplotlib.backends.backend_agg")
_PYTEST = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama")
_WHEELS_ONLY = ("--only-binary", ":all:")
_PROGRESS = ("Collecting", "Downloading", "Installing", "Resolved", "Prepared", "Installed")


def environment(libraries: Libraries) -> Path | None:
    if not libraries.packages:
        return None
    if not libraries.nearest_will_do or _place(libraries).is_dir():
        return cached(_place(libraries), partial(_install, libraries))
    # A student's Python may be newer than any for which the recorded versions were built.
    nearest = _place(Libraries(libraries.packages, (*libraries.versions, "nearest")))
    if not nearest.is_dir():
        with suppress(UsageError):
            return cached(_place(libraries), partial(_install, libraries, options=_WHEELS_ONLY))
        print("The recorded versions cannot be installed here, so we try the newest that can.", file=sys.stderr)
    return cached(nearest, partial(_install, Libraries(libraries.packages)))


def recorded_versions(libraries: Libraries) -> tuple[str, ...]:
    """Versions that are recorded already stay. New ones are the oldest Python's, if those install here too."""
    if libraries.packages and not libraries.versions and sys.version_info[:2] > OLDEST_PYTHON:
        options = (*_WHEELS_ONLY, "--python-version", "{}.{}".format(*OLDEST_PYTHON))
        with suppress(UsageError), tempfile.TemporaryDirectory() as scratch:
            _run_installer(libraries, Path(scratch, "oldest"), options)
            portable = Libraries(libraries.packages, _versions_in(Path(scratch, "oldest")))
            cached(_place(portable), partial(_install, portable, options=_WHEELS_ONLY))
            libraries = portable
    if not (folder := environment(libraries)):
        return ()
    if not (place := _place(Libraries(libraries.packages, versions := _versions_in(folder)))).exists():
        folder.rename(place)
    return versions


def oldest_python(libraries: Libraries) -> tuple[int, int]:
    """The oldest Python that all the packages say that they run on."""
    from packaging.specifiers import SpecifierSet

    folder = environment(libraries)
    found = importlib.metadata.distributions(path=[str(folder)]) if folder else ()
    needs = [SpecifierSet(text) for one in found for text in one.metadata.get_all("Requires-Python") or ()]
    minors = range(OLDEST_PYTHON[1], sys.version_info.minor)
    return 3, next((one for one in minors if all(f"3.{one}.99" in need for need in needs)), sys.version_info.minor)


def _versions_in(folder: Path) -> tuple[str, ...]:
    found = importlib.metadata.distributions(path=[str(folder)])
    return tuple(sorted(f"{one.name.lower()}=={one.version}" for one in found))


def framework() -> Path:
    """A copy of the grader's own pytest, since the folder that it is installed in is hidden from student code."""
    specs = [spec for name in _PYTEST if (spec := importlib.util.find_spec(name)) and spec.origin]
    origins = [Path(spec.origin or "") for spec in specs]

    def copy(draft: Path) -> None:
        for origin in origins:
            if origin.name == "__init__.py":
                shutil.copytree(origin.parent, draft / origin.parent.name, ignore=shutil.ignore_patterns("*.pyc"))
            else:
                shutil.copyfile(origin, draft / origin.name)
        compileall.compile_dir(draft, quiet=2, rx=re.compile(r"pygments.(lexers|styles).[a-oq-z]"))

    stamps = [(str(origin), origin.stat().st_mtime_ns) for origin in origins]
    return cached(cache_folder() / "libraries" / f"pytest-{digest(sys.version, stamps)[:16]}", copy)


def offered(folder: Path | None, imports: Iterable[str] | None, *more: Path) -> dict[str, object]:
    """For the host: where the packages are, and which to import before it forks. With None, all the heavy ones."""
    present = [name for name in HEAVY if folder and (folder / name.partition(".")[0]).is_dir()]
    tops = None if imports is None else {name.partition(".")[0] for name in imports}
    wanted = [name for name in present if tops is None or name.partition(".")[0] in tops]
    # Whichever package brings numpy in, its chance must be ours before the student's code meets it.
    if tops and folder and any((folder / top).is_dir() for top in tops):
        wanted = [name for name in present if name in wanted or name.startswith("numpy")]
    return {
        "paths": [str(path) for path in (folder, *more) if path],
        "preload": wanted,
        "fonts": str(folder / FONTS) if folder and (folder / FONTS).is_dir() else None,
    }


def _place(libraries: Libraries) -> Path:
    key = digest(sys.implementation.cache_tag, sysconfig.get_platform(), libraries.packages, libraries.versions)
    return cache_folder() / "libraries" / f"python-{key[:16]}"


def cached(folder: Path, fill: Callable[[Path], None]) -> Path:
    """The folder is whole or absent, however many graders ask for it at once."""
    if folder.is_dir():
        return folder
    import filelock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder.parent / "lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.is_dir():
                (draft := Path(scratch, "draft")).mkdir()
                fill(draft)
                draft.rename(folder)
    except OSError as error:
        raise UsageError(
            f"the libraries cannot be kept in {folder.parent}: {error.strerror}. Set GRADER_CACHE to another folder."
        ) from None
    return folder


def _install(libraries: Libraries, draft: Path, options: Sequence[str] = ()) -> None:
    _run_installer(libraries, draft, options)
    if (draft / "matplotlib").is_dir():
        _list_fonts(draft)


def _run_installer(libraries: Libraries, draft: Path, options: Sequence[str]) -> None:
    names = ", ".join(libraries.packages)
    print(f"Installing the assignment's libraries, which is needed only once: {names}", file=sys.stderr, flush=True)
    (pins := draft.parent / "versions.txt").write_text("\n".join(libraries.versions), encoding="utf-8")
    command = [*_installer(), *options, "--target", str(draft), "--constraint", pins.name, "--", *libraries.packages]
    said = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", cwd=draft.parent
    ) as process:
        for line in process.stdout or ():
            said.append(line.strip())
            if said[-1].startswith(_PROGRESS):
                print(f"  {said[-1].partition(' (from')[0][:100]}", file=sys.stderr, flush=True)
    if process.returncode:
        errors = [line.partition(" ")[2] for line in said if line.lower().startswith("error:")] or said
        python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        if libraries.versions:
            raise UsageError(
                f"could not install {names} for {python}, in the versions that libraries/versions.txt records. "
                "Check the network. If they were recorded on another Python, use that one, or delete the file and run "
                "`grader verify --record`."
            )
        raise UsageError(
            f"could not install {names} for {python}: {''.join(errors[-1:])[:300].rstrip('.')}. "
            "Check the spelling and the network."
        )


def _installer() -> list[str]:
    if importlib.util.find_spec("pip"):
        quiet = ["--disable-pip-version-check", "--no-input", "--progress-bar", "off", "--no-warn-conflicts"]
        return [sys.executable, "-I", "-m", "pip", "install", *quiet]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable, "--compile-bytecode", "--link-mode", "copy"]
    raise UsageError(f"the assignment's libraries need pip or uv. Run `{sys.executable} -m ensurepip`.")


def _list_fonts(folder: Path) -> None:
    """Only its own fonts, which are the same on every machine and are all that the sandbox shows."""
    script = (
        "import matplotlib, matplotlib.font_manager as fonts, glob, os; found = fonts.fontManager\n"
        "found.ttflist = [one for one in found.ttflist if one.fname.startswith(matplotlib.get_data_path())]\n"
        "for path in glob.glob(os.path.join(glob.escape(os.environ['MPLCONFIGDIR']), '*.json')):\n"
        "    fonts.json_dump(found, path)"
    )
    settings = {**os.environ, "PYTHONPATH": str(folder), "MPLCONFIGDIR": str(folder / FONTS)}
    subprocess.run([sys.executable, "-S", "-c", script], env=settings, capture_output=True, cwd=folder.parent)
