"""The desk's style sheet and script, each joined from its parts."""

import functools

from grader.reports.templating import render
from grader.storage import digest

ASSETS = {
    "desk.css": ("text/css", ("pages/base.css", "pages/student.css", "desk/desk.css", "desk/student.css")),
    "overview.css": ("text/css", ("pages/dashboard.css",)),
    "overview.js": ("text/javascript", ("pages/dashboard.js",)),
    "desk.js": ("text/javascript", ("desk/refreshing.js", "desk/saving.js", "desk/lines.js", "desk/keys.js")),
}


@functools.cache
def asset(name: str) -> str:
    return "\n".join(map(render, ASSETS[name][1]))


@functools.cache
def assets_version() -> str:
    return digest([asset(name) for name in ASSETS])[:8]
