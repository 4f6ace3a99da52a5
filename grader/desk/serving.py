"""Opens the desk on a port."""

import contextlib
import errno
import logging
import socket
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from waitress.server import create_server

from grader.desk.app import LARGEST_REQUEST, desk_app
from grader.desk.guard import LOOPBACK_NAMES
from grader.desk.state import Desk
from grader.errors import UsageError
from grader.marking.conflicts import question_notes

USUAL_PORT = 8642
_EVERY_ADDRESS = ("0.0.0.0", "::")
_THREADS = 12
# While the sheets are being rewritten, a request waits this long for Python after each of its many system calls.
_TURN_SECONDS = 0.0002


@dataclass(frozen=True)
class OpenDesk:
    link: str
    """The instructor's."""
    server: Any
    notes: Sequence[str]
    """About the sheets and the open questions, for the terminal."""


@contextlib.contextmanager
def open_desk(folder: Path, host: str, port: int | None, public_url: str = "") -> Iterator[OpenDesk]:
    """With no `port`, the usual one, so that links go on working; or a free one if that is taken."""
    names = [*LOOPBACK_NAMES, socket.gethostname().lower() if host in _EVERY_ADDRESS else host.lower()]
    if public_url:
        names.append(_public_name(public_url))
    with contextlib.closing(Desk(folder, public_url)) as desk, _listening_socket(host, port) as listener:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        sys.setswitchinterval(_TURN_SECONDS)
        server = create_server(
            desk_app(desk, names), sockets=[listener], threads=_THREADS, max_request_body_size=LARGEST_REQUEST
        )
        shown = names[len(LOOPBACK_NAMES)]
        address = f"[{shown}]" if ":" in shown else shown
        link = f"http://{address}:{listener.getsockname()[1]}/{desk.markers.instructor.secret}/"
        yield OpenDesk(link, server, [*desk.notes, *question_notes(desk.book.questions(), folder)])


def _public_name(url: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and url.rstrip("/") == f"{parts.scheme}://{parts.netloc}"
        ):
            return parts.hostname
    raise UsageError(f'--public-url: "{url}" is not an address with no path, such as https://marks.example.edu.')


def _listening_socket(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise UsageError(f"The desk cannot listen on {host}: {error.strerror}. Check --host and --port.") from None
        if port is None:
            return _listening_socket(host, 0)
        raise UsageError(f"Port {port} is in use. Give another --port, or 0 for any that is free.") from None
