"""One jinja2 source becomes the handout of each language: Markdown, a self-contained page, and notebook cells."""

import base64
import difflib
import mimetypes
import os
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

import jinja2

from grader.assignment.importing import read_text
from grader.assignment.model import Assignment
from grader.authoring.handout_parts import SESSION_FENCE, TYPED, HandoutParts
from grader.authoring.references import reference_folder
from grader.errors import GraderFault, UsageError
from grader.reports.templating import render
from grader.resources import bundled

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from nbformat import NotebookNode

SOURCE = "handout.md.j2"
FOLDER = "handout"


def committed_handout(assignment: Assignment, language: str) -> Path:
    return assignment.folder / FOLDER / f"{language}.md"


def is_installed_copy(assignment: Assignment) -> bool:
    """A wheel carries the bundled assignments without their references."""
    return assignment.folder.parent == bundled("assignments") and not reference_folder(assignment).is_dir()


def handout_markdown(assignment: Assignment, language: str) -> str:
    """Raises UsageError, with the file and line of a mistake in the template."""
    committed, source = committed_handout(assignment, language), assignment.folder / SOURCE
    if is_installed_copy(assignment) and committed.is_file():
        return read_text(committed)
    if not source.is_file():
        raise UsageError(f"there is no {source}. Write the handout there; `grader new` makes an example.")
    environment = jinja2.Environment(
        loader=_Loader(assignment.folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_refuse_uncalled,
    )
    with closing(HandoutParts(assignment, language)) as parts:
        environment.globals.update(parts.names())
        try:
            return environment.get_template(SOURCE).render().strip("\n") + "\n"
        except (GraderFault, OSError):
            raise
        except Exception as error:
            raise _template_error(error, source, list(parts.names())) from error


class _Loader(jinja2.FileSystemLoader):
    """Reads a template however the author's editor saved it."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        path = Path(self.searchpath[0], template)
        if not path.is_file():
            raise UsageError(f"there is no file {template} to include.")
        return read_text(path), str(path), lambda: True


def _refuse_uncalled(value: object) -> object:
    if callable(value) and not isinstance(value, jinja2.Undefined):
        raise UsageError(f"this is a function. Call it, as in {{{{ {getattr(value, '__name__', 'rubric')}() }}}}.")
    return value


def _template_error(error: Exception, source: Path, names: list[str]) -> UsageError:
    if isinstance(error, jinja2.TemplateSyntaxError):
        advice = "To show {{, {% or {# as it stands, put it between {% raw %} and {% endraw %}."
        return UsageError(
            f"{error.filename or source}, line {error.lineno}: {str(error.message).rstrip('.')}. {advice}"
        )
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(source.parent) and not frame.filename.endswith(".py")
    ]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(source)
    message = str(error).replace("HandoutParts.", "").rstrip(".") + "."
    if unknown := re.fullmatch(r"'(\w+)' is undefined", str(error)):
        near = difflib.get_close_matches(unknown[1], names, n=1)
        message += f" Did you mean {near[0]}?" if near else f" A handout can use {', '.join(names)}."
    return UsageError(f"{where}: {message}")


def handout_html(markdown: str, title: str, folder: Path | None = None) -> str:
    """Pictures become part of the page. They are looked for in the assignment's `folder`, and in its handout/."""
    parser = _parser()
    tokens = parser.parse(markdown)
    if folder:
        for picture in _own_pictures(tokens):
            picture.attrSet("src", _data_url(_find_picture(picture, folder)))
    return render("authoring/handout.html.j2", title=title, body=parser.renderer.render(tokens, parser.options, {}))


def handout_pictures(markdown: str, folder: Path) -> dict[str, Path]:
    """Each picture's file, by the path under which the Markdown links to it."""
    return {_link(picture): _find_picture(picture, folder) for picture in _own_pictures(_parser().parse(markdown))}


def _own_pictures(tokens: Sequence["Token"]) -> Iterator["Token"]:
    """Those that are files, and not on the web."""
    for picture in (child for token in tokens for child in token.children or () if child.type == "image"):
        address = str(picture.attrGet("src"))
        if not urlsplit(address).scheme and not address.startswith("//"):
            yield picture


def _link(picture: "Token") -> str:
    return unquote(str(picture.attrGet("src")))


def _find_picture(picture: "Token", folder: Path) -> Path:
    places = [Path(os.path.normpath(home / _link(picture))) for home in (folder / FOLDER, folder)]
    if not (path := next(filter(Path.is_file, places), None)):
        source = folder / SOURCE
        line = read_text(source).partition(_link(picture))[0].count("\n") + 1 if source.is_file() else 1
        raise UsageError(f"{source}, line {line}: there is no picture {places[0]}. Put it there.")
    return path


def _data_url(path: Path) -> str:
    kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"highlight": _highlighted}).enable(["table", "strikethrough"])


def _highlighted(code: str, name: str, attributes: str) -> str:
    from markupsafe import escape
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    if f"{name} {attributes}" == SESSION_FENCE:
        rows = [(row.startswith(TYPED), escape(row)) for row in code.split("\n")]
        return "\n".join(f"<kbd>{row}</kbd>" if typed else row for typed, row in rows)
    try:
        return str(highlight(code, get_lexer_by_name(name, stripnl=False), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return ""


def handout_cells(markdown: str) -> list["NotebookNode"]:
    """One Markdown cell for each section. Their ids are fixed, so the same handout gives the same bytes."""
    from nbformat import v4

    new_cell: Any = v4.new_markdown_cell
    rows = markdown.split("\n")
    headings = [one for one in _parser().parse(markdown) if one.type == "heading_open" and one.tag in ("h1", "h2")]
    starts = sorted({0, *(one.map[0] for one in headings if one.map and not one.level)})
    sections = ["\n".join(rows[start:end]).strip("\n") for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [new_cell(_without_maths(text), id=f"handout-{number}") for number, text in enumerate(sections, 1) if text]


def _without_maths(markdown: str) -> str:
    """Jupyter would typeset all between two prices as a formula. Code keeps its dollar signs."""
    rows = markdown.split("\n")
    for token in _parser().parse(markdown):
        if token.type == "inline" and token.map and token.content.count("$") > 1:
            for index in range(*token.map):
                rows[index] = re.sub(r"(`+).*?\1|(?<!\\)\$(?=\d)", lambda one: one[0] if one[1] else r"\$", rows[index])
    return "\n".join(rows)


def handout_notebook(markdown: str) -> str:
    import nbformat

    library: Any = nbformat
    return f"{library.writes(library.v4.new_notebook(cells=handout_cells(markdown)))}\n"
