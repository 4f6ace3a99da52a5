"""The host of one submission: starts it when needed, starts runs in it, and replaces it after trouble."""

import base64
from collections.abc import Iterable, Mapping

from grader.errors import GraderFault
from grader.running import events
from grader.running.chance import Chance
from grader.running.hosted import frames
from grader.running.hosted.frames import Frame, FrameReader
from grader.running.limits import CLEAN_UP_LIMITS, POLL_SECONDS, START_LIMITS, Watchdog
from grader.running.object_calls import ProtocolError
from grader.running.transport import open_transport
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import RUNTIME_THREADS, HostCommand
from grader.sandbox.traced_host import contain

MOST_NOISE_BYTES = 1 << 20


class HostLost(Exception):
    """The host can no longer be used. `reason` is a field of Limits, "stuck" or "died"."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Connection:
    """A connection is one live host process."""

    def __init__(self, command: HostCommand, isolation: Isolation, limits: Limits) -> None:
        self._transport = open_transport()
        try:
            self.process = contain(command, isolation, limits, self._transport.host_stdin, self._transport.host_stdout)
        except BaseException:
            self._transport.close()
            raise
        finally:
            self._transport.host_started()
        self._reader = FrameReader()
        self.take_turn = self._reader.take_turn
        self._queued = b""

    def post(self, request: bytes) -> None:
        """Queue an encoded request, which goes out with whatever follows it in one write."""
        self._queued += request

    def flush(self) -> None:
        if self._queued:
            self._transport.send(self._queued)
            self._queued = b""

    def receive(self, watchdog: Watchdog) -> bytes | Frame:
        self.flush()
        try:
            while (item := self._reader.take()) is None:
                if (data := self._transport.read(POLL_SECONDS)) is None:
                    raise HostLost(self.process.breach(thorough=False) or "died")
                self._reader.feed(data)
                if verdict := watchdog.verdict():
                    raise HostLost(verdict)
        except ProtocolError:
            raise HostLost("died") from None
        return item

    def await_ready(self, watchdog: Watchdog, noise: bytearray, *, to_trace: bool = False) -> None:
        while not isinstance(item := self.receive(watchdog), events.Ready):
            if isinstance(item, events.Spent):
                if to_trace:
                    return
                raise HostLost("died")
            noise += item if isinstance(item, bytes) else b"."
            if len(noise) > MOST_NOISE_BYTES:
                raise HostLost("died")

    def close(self) -> None:
        self.process.kill()
        self._transport.close()


class Host:
    """A host's process starts with the first run, so a check that only reads the source pays for none."""

    def __init__(
        self,
        command: HostCommand,
        isolation: Isolation,
        limits: Limits,
        payload: Mapping[str, object],
        *,
        is_plain: bool = False,
    ) -> None:
        self.limits = limits
        self.is_plain = is_plain
        """It takes no shortcuts."""
        self._command, self._isolation, self._payload = command, isolation, payload
        self._connection: Connection | None = None

    def plain(self) -> "Host":
        """Return a new host for the same work, which takes no shortcuts."""
        return Host(self._command, self._isolation, self.limits, self._payload, is_plain=True)

    def start_run(
        self,
        chance: Chance,
        files: Mapping[str, bytes],
        output_bytes: int,
        *,
        once: bool,
        skip: Iterable[object] = (),
        trace: Mapping[str, object] | None = None,
    ) -> Connection:
        """The last run must be over. With `once`, this one ends by itself when it has answered one request."""
        if self._connection:
            try:
                watchdog = Watchdog(self._connection.process, CLEAN_UP_LIMITS)
                self._connection.await_ready(watchdog, bytearray(), to_trace=bool(trace))
            except HostLost:
                self.close()
        if self._connection and self._connection.process.breach(thorough=False):
            self.close()
        connection = self._connection = self._connection or self._connect()
        connection.process.reset_scratch(files)
        settings = {"seed": chance.seed, "first": chance.first, "clock": chance.clock_nanos, "output": output_bytes}
        connection.post(frames.encode("start", {**settings, "once": once, "skip": list(skip), "trace": trace}))
        return connection

    def _connect(self) -> Connection:
        limits = self.limits
        connection = Connection(self._command, self._isolation, limits)
        run_filter = base64.b64encode(connection.process.run_filter).decode()
        settings = {"filter": run_filter, "memory_mb": limits.memory_mb, "plain": self.is_plain}
        settings["threads"] = limits.threads + RUNTIME_THREADS
        connection.post(frames.encode("load", {**self._payload, **settings}))
        noise = bytearray()
        try:
            connection.await_ready(Watchdog(connection.process, START_LIMITS), noise)
        except BaseException as error:
            connection.close()
            if isinstance(error, HostLost):  # No student code has run in it yet.
                said = noise.decode(errors="replace")[-1000:].strip()
                raise GraderFault(f"The host did not start ({error.reason}). Try `grader doctor`. {said}") from None
            raise
        return connection

    def close(self) -> None:
        if connection := self._connection:
            self._connection = None
            connection.close()
