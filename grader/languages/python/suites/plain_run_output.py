"""Reads what pytest, unittest or doctest said in a plain run: its files, settings and verdicts, and what it lacked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.python.suites.course_files import DOCTESTS, examples_in, is_test, text_of
from grader.languages.suites import PlainReport, Setup

_PLUGINS = {
    "timeout": "pytest-timeout",
    "asyncio": "pytest-asyncio",
    "trio": "pytest-trio",
    "anyio": "anyio",
    "order": "pytest-order",
    "run": "pytest-ordering",
    "dependency": "pytest-dependency",
    "depends": "pytest-depends",
    "flaky": "pytest-rerunfailures",
    "repeat": "pytest-repeat",
    "limit_memory": "pytest-memray",
    "freeze_time": "pytest-freezer",
    "django_db": "pytest-django",
    "cov": "pytest-cov",
}
"""pytest takes a mark that it does not know for a label. These do nothing without their plugin."""


def read_report(events: Sequence[Mapping[str, Any]], setup: Setup, files: Mapping[str, bytes]) -> PlainReport:
    """Raises UsageError for a mark or a setting that needs a plugin which is not there."""
    for event in events:
        _refuse_what_is_lacking(event, files)
    settings = [event["path"] for event in events if event["event"] == "settings" and event["path"] in files]
    found = tuple(dict.fromkeys(event["path"] for event in events if event["event"] == "found"))
    setup = replace(setup, options=("-c", settings[0]) if settings else ())
    return PlainReport.of(events, setup, found, tuple(_notes(setup.framework, found, files)))


def _refuse_what_is_lacking(event: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    if event["event"] == "refused":
        word = "".join(re.findall(r"unrecognized arguments: -+([a-z]+)", event["reason"]))
        raise UsageError(
            f"pytest cannot run with the settings and the hooks among the tests: {event['reason']}\n{_remedy(word)}"
        )
    if event["event"] == "unknown":
        remedy = _remedy(event["name"].partition("_")[0])
        raise UsageError(f"pytest does not know the setting `{event['name']}` among the tests. {remedy}")
    if event["event"] == "mark" and event["name"] in _PLUGINS and not event["known_to_a_plugin"]:
        reads_it = re.compile(rf"""(?:marker|markers|keywords)\W+(?:name=)?["']{event["name"]}["']""")
        if not any(path.endswith("conftest.py") and reads_it.search(text_of(data)) for path, data in files.items()):
            raise UsageError(f"the mark `pytest.mark.{event['name']}` would do nothing. {_remedy(event['name'])}")


def _remedy(word: str) -> str:
    plugin = _PLUGINS.get(word, "NAME")
    return f"Name the plugin that it needs, with `--library {plugin}` or under `libraries`, or take it out."


def _notes(framework: str, found: Sequence[str], files: Mapping[str, bytes]) -> Iterator[str]:
    """What looks like a test, and yet is none to this framework."""
    texts = {path: text_of(data) for path, data in files.items() if path.endswith(".py")}

    def is_used(path: str) -> bool:
        name = path.rpartition("/")[2].removesuffix(".py")
        return path in found or any(re.search(rf"\b{re.escape(name)}\b", texts.get(one, "")) for one in found)

    alike = [path for path, text in texts.items() if is_test(SourceFile(path, text))]
    for path in dict.fromkeys([*alike, *(path for path, _ in examples_in(files) if not path.endswith(DOCTESTS))]):
        if not is_used(path):
            yield f"{framework} finds no test in {path}, so that file earns no points."
    for path in found if framework == "pytest" else ():
        if re.search(r"^def load_tests\b", texts.get(path, ""), re.MULTILINE):
            yield f"pytest never calls load_tests in {path}, so the tests that it adds earn no points."
