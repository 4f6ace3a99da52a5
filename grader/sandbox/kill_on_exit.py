"""Ending a host when the grader ends, even if the grader is killed and runs no more code."""

import os
import subprocess
import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import struct

    class KillOnExit:
        """A job object: Windows ends its processes when the last handle to it closes."""

        def __init__(self, *folders: Path) -> None:
            self._kernel = ctypes.WinDLL("kernel32")
            self._kernel.CreateJobObjectW.restype = self._kernel.OpenProcess.restype = ctypes.c_void_p
            self._job = ctypes.c_void_p(self._kernel.CreateJobObjectW(None, None))
            kill_on_close = struct.pack("16xI", 0x2000).ljust(144 if sys.maxsize > 2**32 else 112, b"\0")
            self._kernel.SetInformationJobObject(self._job, 9, kill_on_close, len(kill_on_close))

        def hold(self, pid: int) -> None:
            set_quota_and_terminate = 0x0101
            process = ctypes.c_void_p(self._kernel.OpenProcess(set_quota_and_terminate, False, pid))
            self._kernel.AssignProcessToJobObject(self._job, process)
            self._kernel.CloseHandle(process)

        def release(self) -> None:
            self._kernel.CloseHandle(self._job)

else:
    # The second `read` ends only when the grader's end of the pipe closes. The second try at removing comes after
    # the host's last write.
    _SCRIPT = """
        read group && { read nothing; kill -s KILL -- "-$group"; }
        rm -rf -- "$@" || { sleep 1; chmod -R u+rwx "$@"; rm -rf -- "$@"; }
    """

    class KillOnExit:
        """A shell that sleeps outside the sandbox. It takes a millisecond to start, where Python takes twenty."""

        def __init__(self, *folders: Path) -> None:
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", _SCRIPT, "gradewright-kill-on-exit", *map(str, folders)],
                env={"PATH": os.defpath},
                cwd="/",
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def hold(self, pid: int) -> None:
            assert self._shell.stdin is not None
            self._shell.stdin.write(b"%d\n" % pid)

        def release(self) -> None:
            self._shell.kill()
            self._shell.communicate()
