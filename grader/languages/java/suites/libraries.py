"""An assignment's jars: checks them, finds the test frameworks, and readies those once in the user's cache."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from grader.errors import UsageError
from grader.languages.java.build.tools import Tools, environment
from grader.sandbox.process import HostCommand

_RUNNERS = Path(__file__).parent / "runners"
TESTING = (
    "org/junit/", "junit/", "org/assertj/core/", "org/hamcrest/", "org/opentest4j/", "org/apiguardian/",
    "net/bytebuddy/", "com/univocity/", "org/mockito/", "org/objenesis/",
)  # fmt: skip
"""The packages that need no others, and so can stay loaded in a JVM. Every other class can see these."""
_ONLY_OF_ITS_JAR = re.compile(
    r"META-INF/(MANIFEST\.MF|INDEX\.LIST|versions/.*|[^/]*\.(SF|RSA|DSA|EC))|.*(/|module-info\.class)"
)
_SERVICES = "META-INF/services/"


@dataclass(frozen=True)
class Framework:
    title: str
    used: str
    """A pattern for the tests that need it."""
    marker: str
    """A class that shows that it is there."""
    jars: tuple[str, ...]
    debian: str
    download: str


_JUPITER = "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons junit-platform-engine"
FRAMEWORKS = (
    Framework(
        "JUnit 5",
        r"org\.junit\.jupiter",
        "org/junit/platform/launcher/Launcher.class",
        (*_JUPITER.split(), "junit-platform-launcher", "opentest4j", "apiguardian-api", "univocity-parsers"),
        "junit5",
        "junit-platform-console-standalone",
    ),
    Framework(
        "JUnit 4",
        r"org\.junit\.(?!jupiter|platform)|junit\.framework",
        "org/junit/runner/JUnitCore.class",
        ("junit4", "hamcrest"),
        "junit4",
        "junit and hamcrest",
    ),
    Framework(
        "AssertJ",
        r"org\.assertj",
        "org/assertj/core/api/Assertions.class",
        ("assertj-core", "byte-buddy"),
        "libassertj-core-java",
        "assertj-core",
    ),
    Framework(
        "Hamcrest",
        r"org\.hamcrest\.(?!CoreMatchers|core\b|MatcherAssert|(Base|TypeSafe)?Matcher\b|Description)",
        "org/hamcrest/Matchers.class",
        ("hamcrest",),
        "libhamcrest-java",
        "hamcrest",
    ),
)
_RUNNER_OF = {"JUnit 5": "JUnit5", "JUnit 4": "JUnit4"}


def installed(framework: Framework) -> list[Path]:
    """Empty unless all of it is on this machine."""
    folder = Path(os.environ.get("GRADER_JARS", "/usr/share/java"))
    jars = [folder / f"{name}.jar" for name in framework.jars]
    return jars if all(jar.is_file() for jar in jars) else []


def how_to_get(framework: Framework) -> str:
    return (
        f"`apt install {framework.debian}`, or download {framework.download} from junit.org or the library's own site, "
        "and give the jar to `grader new` with --library, or put it in the assignment's libraries/"
    )


def entries(jar: Path) -> list[str]:
    """Reads all of it, since damage anywhere would show only in the middle of somebody's test."""
    try:
        with zipfile.ZipFile(jar) as archive:
            if archive.testzip() is None:
                return archive.namelist()
    except FileNotFoundError:
        raise UsageError(f"there is no jar {jar}. Check the path.") from None
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        pass
    raise UsageError(f"{jar} is damaged, or is not a jar. Download it again.")


def with_class_paths(jars: Sequence[Path]) -> list[Path]:
    """The jars, and those that their manifests add to the class path, as `java` does."""
    found = list(jars)
    for jar in found:
        if "META-INF/MANIFEST.MF" in entries(jar):
            with zipfile.ZipFile(jar) as archive:
                manifest = re.sub(r"\r?\n ", "", archive.read("META-INF/MANIFEST.MF").decode(errors="replace"))
            named = " ".join(re.findall(r"^Class-Path: (.*)", manifest, re.MULTILINE)).split()
            for other in (jar.parent / unquote(name.removeprefix("file:")) for name in named):
                if other.is_file() and not any(other.samefile(one) or other.name == one.name for one in found):
                    found.append(other)
    return found


def frameworks_for(texts: Collection[str], given: Sequence[Path]) -> list[Path]:
    """This machine's jars of the frameworks that the tests use, and that were not given."""
    held = {name for jar in given for name in entries(jar)}
    found = []
    for framework in FRAMEWORKS:
        if framework.marker not in held and any(re.search(framework.used, text) for text in texts):
            if not (jars := installed(framework)):
                raise UsageError(
                    f"the tests use {framework.title}, which is not on this machine: {how_to_get(framework)}."
                )
            found += jars
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Jars:
    """The frameworks stay loaded in a JVM. A course's own classes start afresh in each run, as the student's do."""

    folder: Path

    @property
    def course(self) -> list[Path]:
        return [jar for jar in [self.folder / "course.jar"] if jar.exists()]

    @property
    def testing(self) -> list[Path]:
        return [jar for jar in [self.folder / "testing.jar"] if jar.exists()]

    @cached_property
    def runners(self) -> list[str]:
        """The names of our runners for the frameworks that are there."""
        return (self.folder / "ready").read_text().split() if self.testing else []

    def suite_command(self, host: HostCommand, tools: Tools) -> HostCommand:
        archive = self.folder / "Suite.jsa"
        argv = _with_frameworks(
            host.argv, tools, self.testing, *[f"-XX:SharedArchiveFile={archive}"] * archive.exists()
        )
        return HostCommand(argv, host.env, (*host.readable, self.folder))


def ready_jars(jars: Sequence[Path], tools: Tools, host: HostCommand) -> Jars:
    digest = hashlib.sha256()
    for path in (*jars, *sorted(_RUNNERS.iterdir())):
        digest.update(path.read_bytes())
    ready = Jars(tools.folder / f"jars-{digest.hexdigest()[:16]}")
    if jars and not (ready.folder / "ready").exists():
        import filelock

        with filelock.FileLock(tools.folder / "jars.lock"):
            if not (ready.folder / "ready").exists():
                _fill(ready, jars, tools, host)
    return ready


def _fill(ready: Jars, jars: Sequence[Path], tools: Tools, host: HostCommand) -> None:
    names = {jar: entries(jar) for jar in jars}
    testing = [jar for jar in jars if any(name.startswith(TESTING) and name.endswith(".class") for name in names[jar])]
    held = {name for jar in testing for name in names[jar]}
    shutil.rmtree(ready.folder, ignore_errors=True)
    ready.folder.mkdir()
    merged = _merged(jars)
    own = {name for name in held & merged.keys() if name.startswith(TESTING) or not name.endswith(".class")}
    _write(ready.folder / "testing.jar", {name: data for name, data in merged.items() if name in own})
    _write(ready.folder / "course.jar", {name: data for name, data in merged.items() if name not in own})
    if runners := [_RUNNER_OF[one.title] for one in FRAMEWORKS if one.title in _RUNNER_OF and one.marker in held]:
        warmups = [f"{name}Warmup" for name in (*runners, *["AssertJ"] * (FRAMEWORKS[2].marker in held))]
        # A warm-up only saves time, and may use a part of JUnit that this course does without.
        if _compile([*runners, *warmups], ready, tools) and (said := _compile(runners, ready, tools)):
            raise UsageError(
                f"the assignment's JUnit jars are incomplete ({said}). Use junit-platform-console-standalone."
            )
        _archive(runners, ready, tools, host)
    (ready.folder / "ready").write_text(" ".join(runners))


def _merged(jars: Sequence[Path]) -> dict[str, bytes]:
    """The entries of all the jars, without their manifests, which could name other jars of this machine."""
    merged: dict[str, bytes] = {}
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if name.startswith(_SERVICES) and not name.endswith("/"):
                    merged[name] = merged.get(name, b"") + archive.read(name) + b"\n"
                elif name not in merged and not _ONLY_OF_ITS_JAR.fullmatch(name):
                    merged[name] = archive.read(name)
    return merged


def _write(jar: Path, contents: Mapping[str, bytes]) -> None:
    """Unpacked, it is quicker to read."""
    if contents:
        with zipfile.ZipFile(jar, "w") as archive:
            for name, content in contents.items():
                archive.writestr(name, content)


def javac(tools: Tools, class_path: Sequence[Path], sources: Sequence[Path], *options: str) -> dict[str, bytes] | str:
    """The class files that the JDK's own command makes, or else its first error."""
    path = os.pathsep.join(map(str, class_path))
    options = ("-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", path, *options)
    with tempfile.TemporaryDirectory() as classes:
        command = (tools.jdk.tool("javac"), *options, "-d", classes, *map(str, sources))
        if (done := subprocess.run(command, capture_output=True, env=environment(), cwd=classes)).returncode:
            return done.stderr.decode(errors="replace").partition("error: ")[2].partition("\n")[0] or "javac failed"
        return {
            file.relative_to(classes).as_posix(): file.read_bytes() for file in sorted(Path(classes).rglob("*.class"))
        }


def _compile(names: Sequence[str], ready: Jars, tools: Tools) -> str:
    """Adds our classes to the frameworks' jar. Returns the error, if there is one."""
    sources = [_RUNNERS / f"{name}.java" for name in ("Equality", *names)]
    if isinstance(classes := javac(tools, [tools.jar, *ready.testing], sources, "-XDstringConcat=inline"), str):
        return classes
    with zipfile.ZipFile(ready.testing[0], "a") as archive:
        for name, content in classes.items():
            archive.writestr(name, content)
    return ""


def _archive(runners: Sequence[str], ready: Jars, tools: Tools, host: HostCommand) -> None:
    """Class-data sharing, as for the host itself. A JVM that cannot share classes only starts more slowly."""

    def java(flags: Sequence[str], *program: str) -> int:
        argv = _with_frameworks(host.argv, tools, ready.testing, *flags)
        command = (*argv[:-1], *program)
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment(), cwd=ready.folder
        ).returncode

    for runner in runners:
        java([f"-XX:DumpLoadedClassList={runner}.list"], "gradewright.Suite", runner, f"gradewright.{runner}Warmup")
    lists = [tools.folder / "Host.list", *ready.folder.glob("*.list")]
    lines = [
        re.sub(r" id: \d+$", "", line) for path in lists if path.exists() for line in path.read_text().splitlines()
    ]
    (ready.folder / "all").write_text("".join(f"{line}\n" for line in dict.fromkeys(lines) if " source: " not in line))
    if java(["-Xshare:dump", "-XX:SharedClassListFile=all", "-XX:SharedArchiveFile=Suite.new"]) == 0:
        (ready.folder / "Suite.new").chmod(0o644)
        (ready.folder / "Suite.new").replace(ready.folder / "Suite.jsa")


def _with_frameworks(argv: Sequence[str], tools: Tools, jars: Sequence[Path], *flags: str) -> tuple[str, ...]:
    """Assertions are on, as Maven and Gradle have them for tests."""
    kept = [word for word in argv[: argv.index("-cp")] if not word.startswith("-XX:SharedArchiveFile")]
    return (*kept, "-ea", *flags, "-cp", os.pathsep.join(map(str, (tools.jar, *jars))), argv[-1])
