"""Our two Java programs, and the commands that start them."""

import os
from dataclasses import dataclass
from pathlib import Path

from grader.languages.java.build.jdk import Jdk

# Short runs on shared cores: the quick JIT alone, and nothing written to /tmp.
COMMON_FLAGS = (
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    # An archive at the address that it was made for needs no patching.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    "-XX:StringTableSize=4096",
    "-XX:+DisableAttachMechanism",
    "-Xlog:disable",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
)
FLAGS = {
    "Compiler": ("-Xms64m", "-Xmx512m", "-Xss16m"),
    "Host": (
        # The identity hashes that Identities.java does not give count up, and are not drawn at random.
        "-XX:+UnlockExperimentalVMOptions",
        "-XX:hashCode=3",
        # Compiled while the JVM boots, these would keep the random salt that the host replaces.
        "-XX:CompileCommand=quiet",
        *(
            f"-XX:CompileCommand=exclude,java.util.ImmutableCollections${kind}$*::*"
            for kind in ("SetN", "Set12", "MapN")
        ),
        # Most of a short run's methods never repay being compiled.
        "-XX:Tier3InvocationThreshold=1000",
        "-XX:Tier3MinInvocationThreshold=500",
        "-XX:Tier3CompileThreshold=8000",
        "-XX:ActiveProcessorCount=2",
        "-XX:-OmitStackTraceInFastThrow",
        # Four times the usual stack, since frames that the quick JIT compiles are larger.
        "-Xss4m",
        "-XX:CompressedClassSpaceSize=128m",
        "-Xms32m",
        "-Xmn16m",
        "-Duser.timezone=UTC",
        "-Dline.separator=\n",
        "-Dsun.reflect.inflationThreshold=100000",
        "-Djava.awt.headless=true",
        "-Djava.io.tmpdir=.",
        "-Duser.name=student",
    ),
}


@dataclass(frozen=True)
class Tools:
    jdk: Jdk
    folder: Path

    @property
    def jar(self) -> Path:
        return self.folder / "gradewright.jar"

    def archive(self, program: str) -> Path:
        return self.folder / f"{program}.jsa"

    def command(self, program: str, *flags: str) -> tuple[str, ...]:
        archive = self.archive(program)
        shared = (f"-XX:SharedArchiveFile={archive}",) if archive.exists() else ()
        quiet = ("--sun-misc-unsafe-memory-access=allow",) if self.jdk.feature >= 23 else ()
        # Before JDK 19 each interpreted call touches this many pages, which are 20 unless told. Only x86 allows fewer.
        pages = ("-XX:StackShadowPages=10",) if self.jdk.feature < 19 and self.jdk.is_x86_64 else ()
        # Only G1 can store ready-made objects in an archive, and before JDK 21 only G1 can use them.
        g1 = program == "Host" and (self.jdk.feature < 21 or "-Xshare:dump" in flags)
        java = (
            self.jdk.tool("java"),
            "-XX:+UseG1GC" if g1 else "-XX:+UseSerialGC",
            *COMMON_FLAGS,
            *FLAGS[program],
            *shared,
            *quiet,
            *pages,
        )
        return (*java, *flags, "-cp", str(self.jar), f"gradewright.{program}")


def environment() -> dict[str, str]:
    """JAVA_TOOL_OPTIONS and its kin must not reach our JVMs. Windows starts nothing without SystemRoot."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return {"LC_ALL": "C.UTF-8", "TZ": "UTC", "MALLOC_ARENA_MAX": "1", **kept}
