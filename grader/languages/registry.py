"""The languages that the grader knows. A new one is a folder beside these, and a line here."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.c.language import C, Cpp
from grader.languages.capabilities import Capable, Suites, require
from grader.languages.declared.language import Declaration as Declaration
from grader.languages.declared.language import Declared
from grader.languages.java.language import Java
from grader.languages.language import Language
from grader.languages.python.language import Python
from grader.languages.suites import SuiteLanguage

LANGUAGES: dict[str, Language] = {language.name: language for language in (Java(), Python(), C(), Cpp())}


def with_capability(capability: type[Capable]) -> dict[str, Capable]:
    return {name: language for name, language in LANGUAGES.items() if isinstance(language, capability)}


def with_declared(declarations: Mapping[str, Declaration]) -> dict[str, Language]:
    """Our own languages, and those that one assignment declares."""
    return LANGUAGES | {name: Declared(name, declaration) for name, declaration in declarations.items()}


def suffixes(languages: Iterable[str], known: Mapping[str, Language] = LANGUAGES) -> frozenset[str]:
    return frozenset(suffix for name in languages for suffix in known[name].suffixes)


def files_in(language: Language, files: Sequence[SourceFile]) -> list[SourceFile]:
    return [file for file in files if file.path.endswith(language.suffixes)]


def toolchain_versions(languages: Iterable[str], known: Mapping[str, Language] = LANGUAGES) -> dict[str, str | None]:
    versions: dict[str, str | None] = {}
    for name in languages:
        try:
            versions[name] = known[name].version()
        except UsageError:
            versions[name] = None
    return versions


def prepare(file_suffixes: Collection[str]) -> None:
    """Fill the user's cache for such files once, rather than in every worker. Raises UsageError for a missing tool."""
    for language in LANGUAGES.values():
        if any(suffix in file_suffixes for suffix in language.suffixes):
            language.toolchain().close()


def frameworks() -> dict[str, str]:
    """The title of each test framework, by its name in assignment.toml."""
    return {name: title for one in with_capability(Suites).values() for name, title in one.frameworks.items()}


def library_suffixes() -> tuple[str, ...]:
    return tuple(suffix for language in with_capability(Suites).values() for suffix in language.library_suffixes)


def suite_support(language: str) -> SuiteLanguage:
    return require(LANGUAGES[language], Suites).suite_support()


def language_of_tests(framework: str | None, language: str) -> str:
    """Tests that start programs can judge work in any language."""
    owners = [one for one in with_capability(Suites).values() if one.building_frameworks]
    return next((one.name for one in owners if framework in one.frameworks), language)


def builds_work(framework: str, language: str) -> bool:
    """Whether a framework's tests build and start work in this language themselves."""
    owner = require(LANGUAGES[language_of_tests(framework, language)], Suites)
    return owner.name != language or framework in owner.building_frameworks
