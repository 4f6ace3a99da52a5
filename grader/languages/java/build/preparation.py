"""Builds our Java programs and their class-data archives, once for each JDK, in the user's cache."""

import atexit
import hashlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from grader.errors import GraderFault
from grader.languages.java.build.jdk import OLDEST, Jdk
from grader.languages.java.build.tools import COMMON_FLAGS, FLAGS, Tools, environment
from grader.resources import cache_folder

_HERE = Path(__file__).parent
_WARMUP = _HERE / "Warmup.java"


def ready_tools(jdk: Jdk) -> Tools:
    sources = sorted((_HERE.parent / "host").glob("*.java"))
    digest = hashlib.sha256(f"{jdk}{COMMON_FLAGS}{FLAGS}".encode())
    for source in (*sources, _WARMUP):
        digest.update(source.read_bytes())
    tools = Tools(jdk, cache_folder() / f"java-{jdk.feature}-{digest.hexdigest()[:12]}")
    if (tools.folder / "ready").exists() and tools.jar.exists():
        return tools
    try:
        tools.folder.mkdir(parents=True, exist_ok=True)
        (tools.folder / "lock").touch()
    except OSError:
        # With a read-only home there is nowhere to keep archives, so they would not repay their making.
        tools = Tools(jdk, Path(tempfile.mkdtemp(prefix="gradewright-java-")))
        atexit.register(shutil.rmtree, tools.folder, ignore_errors=True)
        _make_jar(tools, sources)
        return tools
    import filelock

    with filelock.FileLock(tools.folder / "lock"):
        if not ((tools.folder / "ready").exists() and tools.jar.exists()):
            _make_jar(tools, sources)
            _make_archives(tools)
            (tools.folder / "ready").touch()
    return tools


def _run(command: tuple[str, ...], folder: Path, *requests: object) -> bytes:
    lines = "".join(json.dumps(request, separators=(",", ":")) + "\n" for request in requests)
    done = subprocess.run(command, input=lines.encode(), capture_output=True, env=environment(), cwd=folder)
    if done.returncode:
        said = (done.stderr + done.stdout).decode(errors="replace")[-1000:]
        raise GraderFault(f"Could not prepare the Java tools in {folder}: {said}")
    return done.stdout


def _make_jar(tools: Tools, sources: list[Path]) -> None:
    import zipfile

    with tempfile.TemporaryDirectory(dir=tools.folder) as classes, zipfile.ZipFile(tools.jar, "w") as jar:
        options = ("-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-XDstringConcat=inline", "-encoding", "UTF-8")
        _run((tools.jdk.tool("javac"), *options, "-d", classes, *map(str, sources)), tools.folder)
        for file in sorted(Path(classes).rglob("*.class")):
            jar.write(file, file.relative_to(classes).as_posix())


def _make_archives(tools: Tools) -> None:
    """Class-data sharing: run each program, then store the classes that it loaded, parsed and verified."""
    for program in FLAGS:
        tools.archive(program).unlink(missing_ok=True)
    source = [[_WARMUP.name, _WARMUP.read_text(encoding="utf-8")]]
    compiles = (["compile", str(OLDEST), source], ["compile", str(OLDEST), [["A.java", "class A { int b = c; }"]]])
    compiled = _warm_up(tools, "Compiler", *compiles)
    start = {"seed": 1, "first": 0.5, "clock": 1, "output": 10_000}
    _warm_up(
        tools,
        "Host",
        ["load", json.loads(compiled.splitlines()[0][1:])[1]["payload"]],
        ["start", {**start, "once": False}],
        ["watch", "Warmup"],
        ["type", ["1.5 2 3", "four", "five"]],
        ["main", "Warmup", []],
        ["new", "Warmup", []],
        ["implement", "Warmup$Listener", 0],
        ["call", {"ref": 0}, "tell", [{"ref": 1}]],
        ["answer", None],
        ["get", {"ref": 0}, "numbers"],
        ["set", {"ref": 0}, "count", 2],
        ["set", {"ref": 0}, "share", 0.5],
        ["call", {"ref": 0}, "compareTo", [None]],
        ["stop"],
        ["start", {**start, "once": True, "trace": {"origins": ["Warmup"], "windows": [[1, 99]], "most": 99}}],
        ["type", ["1.5 2 three"]],
        ["main", "Warmup", []],
        ["start", {**start, "once": True}],
        ["type", ["1.5 2 3", "four", "five"]],
        ["main", "Warmup", []],
    )
    dumps = {
        program: subprocess.Popen(
            tools.command(
                program,
                "-Xshare:dump",
                "-Xmx256m",  # Objects that were stored from a large heap would need patching at each start.
                f"-XX:SharedClassListFile={program}.list",
                f"-XX:SharedArchiveFile={program}.new",
            ),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment(),
            cwd=tools.folder,
        )
        for program in FLAGS
    }
    for program, dump in dumps.items():
        made = tools.folder / f"{program}.new"
        if dump.wait() == 0 and made.exists():  # A JVM that cannot share classes only starts more slowly.
            made.chmod(0o644)
            made.replace(tools.archive(program))


def _warm_up(tools: Tools, program: str, *requests: object) -> bytes:
    return _run(tools.command(program, f"-XX:DumpLoadedClassList={program}.list"), tools.folder, *requests)
