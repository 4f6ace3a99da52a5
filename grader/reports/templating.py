"""The one jinja2 environment behind every template that ships with the grader."""

import contextlib
import functools
import os

import jinja2

from grader.reports import feedback
from grader.reports.prose import prose
from grader.resources import bundled, cache_folder


def render(template: str, /, **values: object) -> str:
    """Templates named `*.html.j2`, `*.svg.j2` or `*.xml.j2` escape what they print."""
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled("templates")),
        autoescape=jinja2.select_autoescape(("html.j2", "svg.j2", "xml.j2")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_bytecode_cache(),
    )
    environment.globals.update(prose=prose, feedback=feedback)
    return environment


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    folder = cache_folder() / f"templates-{jinja2.__version__}"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return jinja2.FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None
