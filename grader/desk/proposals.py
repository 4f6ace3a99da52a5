"""Where a compiler names a missing token, the mend that puts it in. The compiler itself judges each try."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype

from grader.desk.editable_files import line_of
from grader.languages.capabilities import Explanations, MissingToken
from grader.languages.registry import LANGUAGES
from grader.phrasing import listed
from grader.result import Finding, Result

_MOST_TRIES = 12


@dataclass(frozen=True)
class Proposal:
    texts: dict[str, str]
    """Every file as it is edited, by its path."""
    reason: str
    result: Result


def missing_token(error: Finding, result: Result) -> MissingToken | None:
    language = LANGUAGES.get(result.language or "")
    return language.missing_token(error.message.partition("\n")[0]) if isinstance(language, Explanations) else None


def propose(result: Result, texts: Mapping[str, str], grade: Callable[[dict[str, str]], Result]) -> Proposal | None:
    """None unless putting in the named tokens raises the score."""
    mended, latest, tries = dict(texts), result, 0
    added: list[str] = []
    hopeless: set[str] = set()
    while found := _next_error(latest, mended.keys() - hopeless):
        error, token = found
        for text in _with_token(mended[error.path], error, token, result.language or "text"):
            if (tries := tries + 1) > _MOST_TRIES:
                continue
            tried = grade({**mended, error.path: text})
            if tried.status != "error" and _got_past(error, tried):
                mended[error.path], latest = text, tried
                added.append(f"“{token.text}” ({error.where})")
                break
        else:
            hopeless.add(error.path)
    if (latest.score or 0) <= (result.score or 0):
        return None
    return Proposal(mended, f"Added the missing {listed(added)}.", latest)


def _next_error(result: Result, paths: set[str]) -> tuple[Finding, MissingToken] | None:
    """Only a file's first error is to be trusted."""
    firsts = {error.path: error for error in reversed(result.build_errors)}
    errors = (error for path, error in sorted(firsts.items()) if path in paths)
    return next(((error, token) for error in errors if (token := missing_token(error, result))), None)


def _got_past(error: Finding, tried: Result) -> bool:
    return all((other.path, other.line) != (error.path, error.line) for other in tried.build_errors)


def _with_token(text: str, error: Finding, missing: MissingToken, language: str) -> Iterator[str]:
    """The likeliest place first: the end of the line's code, then each gap before that, then the line before."""
    token = missing.text
    if missing.at_end_of_file:
        yield f"{text.rstrip()}\n{token}\n"
        return
    lines = text.split("\n")
    if not (number := line_of(error, text)):
        return
    line = lines[number - 1]
    ends = _token_ends(line, language)
    if token in ")]" and len(ends) > 1 and line[ends[-1] - 1] in ";:{":
        ends.pop()
    for end in reversed(ends):
        yield "\n".join([*lines[: number - 1], line[:end] + token + line[end:], *lines[number:]])
    for above in reversed(range(number - 1)):
        if ends := _token_ends(lines[above], language):
            lines[above] = lines[above][: ends[-1]] + token + lines[above][ends[-1] :]
            yield "\n".join(lines)
            return


def _token_ends(line: str, language: str) -> list[int]:
    tokens = list(get_lexer_by_name(language).get_tokens_unprocessed(line + "\n"))
    return [
        start + len(word.rstrip())
        for (start, kind, word), (_, following, _) in pairwise(tokens)
        if word.strip()
        and not is_token_subtype(kind, Comment)
        and not (is_token_subtype(kind, String) and is_token_subtype(following, String))
    ]
