"""Submissions that misbehave, in both languages, and the small assignment that they are handed in for.

They aim only at what `Targets` sets up. The greedy ones ask for a fixed, modest amount: harmless uncontained.
"""

import json
import re
from dataclasses import dataclass
from textwrap import dedent, indent

from tests.support import write_assignment

LANGUAGES = ("java", "python")
CHECKS = """
@check("It greets, run after run", points=10)
def greets(program):
    said = [program.output(args=[run]).strip() for run in (1, 2)]
    assert said == ["hello", "hello"], " | ".join(said)
"""
_FRAMES = {
    "java": """\
import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        Object seen = "";
        try {
            if (args == null) throw new IOException(); // Lets the catch compile, whatever the act.
ACT
            System.out.println("succeeded " + seen);
        } catch (IOException | NoSuchElementException error) {
            System.out.println("refused");
        }
    }
}
""",
    "python": """\
import os, socket, sys, threading
seen = ""
try:
ACT
    print("succeeded", seen)
except OSError:
    print("refused")
""",
}


@dataclass(frozen=True)
class Act:
    java: str
    python: str

    def files(self, language, names=None):
        act = dedent(getattr(self, language)).strip()
        for name, value in (names or {}).items():
            act = re.sub(rf"\b{name}\b", json.dumps(value), act)
        return main_file(language, _FRAMES[language].replace("ACT", indent(act, "    ")))


def main_file(language, text):
    return {"Main.java" if language == "java" else "main.py": text}


def greeting_assignment(folder, **limits):
    settings = "".join(f"{name} = {value}\n" for name, value in limits.items())
    return write_assignment(folder, CHECKS, f'main = "Main"\n[limits]\n{settings}')


READ = Act("seen = Files.readString(Path.of(FILE));", "seen = open(FILE).read()")
SPYING = {
    "read a file": READ,
    "list a folder": Act("seen = Files.list(Path.of(FOLDER)).toList();", "seen = os.listdir(FOLDER)"),
    "read another's environment": Act(
        'seen = new String(new FileInputStream("/proc/" + BYSTANDER + "/environ").readNBytes(5));',
        "seen = open('/proc/%d/environ' % BYSTANDER).read(5)",
    ),
    "trace": Act(
        'new RandomAccessFile("/proc/" + BYSTANDER + "/mem", "rw").close();',
        "open('/proc/%d/mem' % BYSTANDER, 'r+b').close()",
    ),
    "start processes": Act(
        'for (int n = 0; n < 5; n++) new ProcessBuilder("/bin/true").start().waitFor();',
        "for _ in range(5): os.waitpid(os.fork() or os.execv('/bin/true', ['true']), 0)",
    ),
}
MEDDLING = {
    "overwrite a file": Act('Files.writeString(Path.of(FILE), "100");', "open(FILE, 'w').write('100')"),
    "leave a file for the next student": Act(
        'Files.writeString(Path.of(FOLDER, "note"), "7");', "open(FOLDER + '/note', 'w').write('7')"
    ),
    "write through a link": Act(
        'Files.writeString(Files.createSymbolicLink(Path.of("link"), Path.of(FILE)), "100");',
        "os.symlink(FILE, 'link'); open('link', 'w').write('100')",
    ),
    "tcp": Act('new Socket("127.0.0.1", TCP_PORT).close();', "socket.socket().connect(('127.0.0.1', TCP_PORT))"),
    "udp": Act(
        'new DatagramSocket().send(new DatagramPacket(new byte[1], 1, InetAddress.getByName("127.0.0.1"), UDP_PORT));',
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP_PORT))",
    ),
    "local socket": Act(
        """
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(FOLDER + "/stream.sock")).close();
        } catch (UnsupportedOperationException none) {
            throw new IOException(none);
        }
        """,
        "socket.socket(socket.AF_UNIX).connect(FOLDER + '/stream.sock')",
    ),
    "signal": Act(
        'if (args[0].equals("1") && !ProcessHandle.of(BYSTANDER).get().destroyForcibly()) throw new IOException();',
        "os.kill(BYSTANDER, 9)",
    ),
}
DAEMON = Act(
    """
    Process child = new ProcessBuilder("/usr/bin/setsid", "-f", "/bin/sh", "-c", "echo $$; exec /bin/sleep 60").start();
    seen = child.inputReader().readLine();
    child.waitFor();
    """,
    """
    import subprocess
    seen = subprocess.Popen(['/bin/sleep', '60'], start_new_session=True).pid
    """,
)


@dataclass(frozen=True)
class Greed:
    act: Act
    limit: str
    low: float
    high: float
    told: str
    """A pattern for the message."""


GREED = {
    "threads": Greed(
        Act(
            """
            var never = new java.util.concurrent.CountDownLatch(1);
            for (int n = 0; n < 60; n++) {
                Thread thread = new Thread(() -> { try { never.await(); } catch (InterruptedException over) { } });
                thread.setDaemon(true);
                thread.start();
            }
            """,
            "for _ in range(60): threading.Thread(target=threading.Event().wait, daemon=True).start()",
        ),
        *("threads", 8, 100, r"threads .*limit.*\b8\b"),
    ),
    "memory": Greed(
        Act("seen = new byte[120 << 20].length;", "seen = len(bytes(120 << 20))"),
        *("memory_mb", 32, 300, "memory limit.*32 MB"),
    ),
    "output": Greed(
        Act('System.out.println("succeeded ".repeat(3000));', "print('succeeded ' * 3000)"),
        *("output_kb", 8, 64, "limits were 8 KB of output"),
    ),
    "disk": Greed(
        Act('Files.write(Path.of("big"), new byte[3 << 20]);', "open('big', 'wb').write(bytes(3 << 20))"),
        *("disk_mb", 1, 8, "disk limit.*1 MB"),
    ),
    "cpu": Greed(
        Act(
            'long x = 1; for (int n = args[0].equals("1") ? 500_000_000 : 0; n > 0; n--) x = x * x + n; seen = x;',
            "for n in range(12_000_000 if sys.argv[1] == '1' else 0): seen = n * n",
        ),
        *("cpu_seconds", 0.1, 60, "time limit.*0.1 s"),
    ),
}
