"""The one jinja2 environment behind every template that ships with the grader."""

import base64
import contextlib
import functools
import hashlib
import os
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from grader.reports import feedback
from grader.reports.message_html import prose
from grader.resources import bundled, cache_folder


def render(template: str, /, **values: object) -> str:
    """Templates named `*.html.j2`, `*.svg.j2` or `*.xml.j2` escape what they print."""
    return _environment().get_template(template).render(values)


class InlineScript(NamedTuple):
    """A page's script, with the hash by which its content security policy allows that and no other."""

    text: Markup
    hash: str


@functools.cache
def inline_script(template: str) -> InlineScript:
    text = render(template)
    return InlineScript(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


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
