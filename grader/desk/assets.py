"""The desk's style sheet and script, each joined from its parts."""

import functools

from grader.reports.templating import render
from grader.storage import digest

_SCRIPTS = ("refreshing", "saving", "lines", "keys", "type_ahead")
ASSETS = {
    "desk.css": ("text/css", ("pages/base.css", "pages/student.css", "desk/desk.css", "desk/student.css")),
    "overview.css": ("text/css", ("pages/dashboard.css",)),
    "overview.js": ("text/javascript", ("pages/dashboard.js",)),
    "desk.js": ("text/javascript", tuple(f"desk/{part}.js" for part in _SCRIPTS)),
}


@functools.cache
def asset(name: str) -> str:
    return "\n".join(map(render, ASSETS[name][1]))


@functools.cache
def assets_version() -> str:
    return digest([asset(name) for name in ASSETS])[:8]
