"""The languages that the grader knows. A new one is a folder beside these, and a line here."""

from collections.abc import Collection, Iterable, Sequence

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.java.language import Java
from grader.languages.language import Language
from grader.languages.python.language import Python

LANGUAGES: dict[str, Language] = {language.name: language for language in (Java(), Python())}


def suffixes(languages: Iterable[str]) -> frozenset[str]:
    return frozenset(suffix for name in languages for suffix in LANGUAGES[name].suffixes)


def files_in(language: Language, files: Sequence[SourceFile]) -> list[SourceFile]:
    return [file for file in files if file.path.endswith(language.suffixes)]


def toolchain_versions(languages: Iterable[str]) -> dict[str, str | None]:
    versions: dict[str, str | None] = {}
    for name in languages:
        try:
            versions[name] = LANGUAGES[name].version()
        except UsageError:
            versions[name] = None
    return versions


def prepare(file_suffixes: Collection[str]) -> None:
    """Fill the user's cache for such files once, rather than in every worker. Raises UsageError for a missing tool."""
    for language in LANGUAGES.values():
        if any(suffix in file_suffixes for suffix in language.suffixes):
            language.toolchain().close()
