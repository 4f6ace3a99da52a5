"""`grader review`: the marking desk."""

import argparse
import contextlib
import signal
import sys
import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path

from grader.errors import UsageError

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", type=Path, help="the folder that `grader grade --out` wrote")
    add("--port", metavar="N", type=int, help="0 takes a free one (default: 8642, or a free one if that is taken)")
    add("--no-browser", action="store_true", help="only print the link")
    add("--host", metavar="ADDRESS", default=LOOPBACK, help="where to listen (default: on this machine alone)")
    add("--public-url", metavar="URL", default="", help="where an HTTPS proxy offers the desk to other markers")


def run(arguments: argparse.Namespace) -> int:
    if not all(map(find_spec, ("flask", "waitress"))):
        raise UsageError('The marking desk is an extra. In a checkout, install it with: pip install ".[desk]"')
    if not 0 <= (arguments.port or 0) < 2**16:
        raise UsageError("--port must be from 0 to 65535.")
    from grader.desk.guard import LOOPBACK_NAMES
    from grader.desk.serving import open_desk
    from grader.reports.escaping import printable

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        open_desk(arguments.folder, arguments.host, arguments.port, arguments.public_url) as desk,
        contextlib.suppress(KeyboardInterrupt),
    ):
        print(f"The marking desk is at {desk.link}", flush=True)
        print("The link is your key: give other markers their own, under Markers. Ctrl+C stops.", file=sys.stderr)
        for note in desk.notes:
            print(printable(note), file=sys.stderr)
        if arguments.host not in LOOPBACK_NAMES:
            print("Links and marks cross the network unencrypted. An SSH tunnel is safer.", file=sys.stderr)
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[desk.link], daemon=True).start()
        desk.server.run()
    return 0
