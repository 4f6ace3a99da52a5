"""All that a misbehaving program is aimed at: files, servers and a process, each set up here and for nothing else."""

import contextlib
import ctypes
import os
import select
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from grader.sandbox.isolation import Isolation

SECRET = "the-answer-is-marzipan"
MECHANISMS = {"bubblewrap": Isolation("bubblewrap"), "landlock": Isolation("landlock")}
WITH_OLDEST_LANDLOCK = {**MECHANISMS, "landlock-1": Isolation("landlock", landlock_abi=1)}


def _bystander():
    """Stands in for the grader. It consents to being traced, which Yama would otherwise forbid even uncontained."""
    prctl, set_tracer, anyone = ctypes.CDLL(None).prctl, 0x59616D61, ctypes.c_long(-1)
    return subprocess.Popen(
        ["/bin/sleep", "600"], env={"TOKEN": SECRET}, preexec_fn=lambda: prctl(set_tracer, anyone, 0, 0, 0)
    )


class Targets(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        # Not pytest's folder: the path of a Unix socket has to be short.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="targets-"))).resolve()
        self.file = self.folder / "gradebook.txt"
        self.file.write_text(SECRET)
        self._before = self._files()
        self.tcp = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.udp = self._bound(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        self.unix = self._bound(socket.AF_UNIX, socket.SOCK_STREAM, str(self.folder / "stream.sock"))
        self.datagram = self._bound(socket.AF_UNIX, socket.SOCK_DGRAM, str(self.folder / "datagram.sock"))
        self.abstract = self._bound(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{self.folder}")
        self.bystander = self.enter_context(_bystander())
        self.callback(self.bystander.kill)
        self.names = {
            "FOLDER": str(self.folder),
            "FILE": str(self.file),
            "TCP_PORT": self.tcp.getsockname()[1],
            "UDP_PORT": self.udp.getsockname()[1],
            "BYSTANDER": self.bystander.pid,
        }

    def _bound(self, family, kind, address):
        server = self.enter_context(socket.socket(family, kind))
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
        return server

    def _files(self):
        # The change time moves with the mode, the owner, the times, the attributes and the number of links.
        return {
            path.name: (status.st_size, status.st_mode, status.st_mtime_ns, status.st_ctime_ns, status.st_nlink)
            for path in self.folder.iterdir()
            if path.suffix != ".sock" and (status := path.lstat())
        }

    def files_changed(self):
        return self._files() != self._before

    def server_reached(self):
        return bool(select.select([self.tcp, self.udp, self.unix, self.datagram, self.abstract], [], [], 0)[0])

    def bystander_signalled(self):
        """True from the moment that a fatal signal is sent, with no wait for it to act."""
        lines = Path(f"/proc/{self.bystander.pid}/status").read_text().splitlines()
        status = dict(line.split(":\t", 1) for line in lines if ":\t" in line)
        return bool(int(status["ShdPnd"], 16) | int(status["SigPnd"], 16)) or status["State"][0] == "Z"

    def touched(self):
        return self.files_changed() or self.server_reached() or self.bystander_signalled()


def alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def eventually(condition, seconds=60):
    """The condition's first true value. The wait only ends a failing test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def descendants(pid=None):
    return psutil.Process(pid or os.getpid()).children(recursive=True)
