"""Java, as the rest of the grader sees it. The work is imported on first use, so Python students never pay for it."""

import re
from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import cast

from grader.intake.submission import SourceFile
from grader.languages.capabilities import (
    Explanations,
    Installable,
    Installation,
    MissingToken,
    Mutants,
    ObjectCalls,
    Releases,
    Similarity,
    SourceQuestions,
    Suites,
    Traces,
)
from grader.languages.java.build.jdk import OLDEST, find_jdk
from grader.languages.language import BuildRequest, Toolchain
from grader.languages.notation import Notation
from grader.languages.suites import SuiteLanguage
from grader.languages.tokens import Tokens
from grader.source.mutant import Mutant
from grader.source.outline import Outline
from grader.source.slips import Loop, Slip

_LONG_TERM_RELEASES = (17, 21, 25)
_EXPECTED_TOKEN = re.compile(r"'([;:(){}\]])'(?:,? (?:or )?'.')* expected")
_EXCEPTIONS = {
    "ValueError": ("IllegalArgumentException",),
    "TypeError": ("ClassCastException", "NullPointerException"),
    "IndexError": ("IndexOutOfBoundsException",),
    "KeyError": ("NoSuchElementException",),
    "LookupError": ("IndexOutOfBoundsException", "NoSuchElementException"),
    "ZeroDivisionError": ("ArithmeticException",),
    "ArithmeticError": ("ArithmeticException",),
    "RuntimeError": ("IllegalStateException",),
    "NotImplementedError": ("UnsupportedOperationException",),
    "FileNotFoundError": ("FileNotFoundException", "NoSuchFileException"),
    "OSError": ("IOException", "UncheckedIOException"),
}
_SPECIAL_METHODS = {
    "__eq__": "equals(Object)",
    "__hash__": "hashCode",
    "__str__": "toString",
    "__len__": "size",
    "__contains__": "contains",
    "__getitem__": "get",
    "__setitem__": "set",
    "__add__": "add",
    "__sub__": "subtract",
    "__mul__": "multiply",
    "__truediv__": "divide",
    "__neg__": "negate",
    "__abs__": "abs",
}


class Java(Releases, Installable, ObjectCalls, SourceQuestions, Explanations, Traces, Suites, Mutants, Similarity):
    name = "java"
    title = "Java"
    suffixes: tuple[str, ...] = (".java",)
    frameworks = MappingProxyType({"junit": "JUnit"})
    library_kind = "jar"
    project_suffixes = (".class", ".jar", ".iml")
    library_suffixes = (".jar",)
    level_setting = "java_release"
    default_level = str(OLDEST)
    notation = Notation("({parameters}) -> {body}", "{}", has_tuples=False, has_keywords=False)
    truth_is_number = False
    recursion_error = "StackOverflowError"
    order_method = "compareTo"
    wrong_arguments_error = None

    def validate_level(self, level: str) -> None:
        if not (level.isdecimal() and int(level) >= 8):
            raise ValueError("must be a Java release from 8 up, such as 17")

    def installation(self, level: str) -> Installation:
        oldest = max(OLDEST, int(level))
        usual = next((str(release) for release in _LONG_TERM_RELEASES if release >= int(level)), level)
        return Installation(
            requirement=f"a JDK, version {oldest} or later",
            github_action="actions/setup-java@v5",
            github_inputs={"distribution": "temurin", "java-version": usual},
            image=f"eclipse-temurin:{usual}-jdk-noble",
            apt_packages=(f"openjdk-{usual}-jdk-headless",),
            present=rf"""[ "$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')" -ge {oldest} ] 2>/dev/null""",
        )

    def version(self) -> str:
        return find_jdk().version

    def toolchain(self) -> Toolchain:
        from grader.languages.java.build.toolchain import JavaToolchain

        return JavaToolchain(find_jdk())

    def outlines(self, files: Sequence[SourceFile]) -> list[Outline]:
        from grader.languages.java.source.outline import outline

        return [outline(file) for file in files]

    def tokens(self, files: Sequence[SourceFile]) -> list[Tokens]:
        from grader.languages.java.source.tokens import tokens

        return [tokens(file) for file in files]

    def member_name(self, name: str) -> str:
        if special := _SPECIAL_METHODS.get(name):
            return special
        first, *rest = name.split("_")
        return name if name != name.lower() else first + "".join(word.capitalize() for word in rest)

    def program_name(self, name: str) -> str:
        return name

    def literal(self, value: bool | None) -> str:
        return "null" if value is None else str(value).lower()

    def throws(self, source_line: str) -> bool:
        return bool(re.search(r"\bthrow\b", source_line))

    def without_addresses(self, text: str) -> str:
        return re.sub(r"(?<=\w@)[0-9a-f]{1,8}\b", "...", text)

    def exception_names(self, name: str) -> tuple[str, ...]:
        return _EXCEPTIONS.get(name, (name,))

    def explain_crash(self, exception: str, message: str, source_line: str) -> str:
        from grader.languages.java.build.explanations import explain_crash

        return explain_crash(exception, message, source_line)

    def missing_token(self, message: str) -> MissingToken | None:
        if named := _EXPECTED_TOKEN.match(message):
            return MissingToken(named[1])
        return MissingToken("}", at_end_of_file=True) if "reached end of file while parsing" in message else None

    def suite_support(self) -> SuiteLanguage:
        from grader.languages.java.suites import support

        return cast(SuiteLanguage, support)

    def slips(self, outlines: Sequence[Outline]) -> Iterator[Slip]:
        from grader.languages.java.source.slips import find_slips

        return find_slips(outlines)

    def loops_around(self, file: SourceFile, lines: range) -> list[Loop]:
        from grader.languages.java.source.slips import loops_around

        return loops_around(file, lines)

    def copies_of_supplied(
        self, own: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest
    ) -> list[tuple[Outline, Outline]]:
        from grader.languages.java.build.supplied import copies

        return copies(own, supplied)

    def restored(self, supplied: Outline, own: Outline) -> str | None:
        from grader.languages.java.build.supplied import restored

        return restored(supplied, own)

    def mutants(self, file: SourceFile) -> Iterator[Mutant]:
        from grader.languages.java.source.mutants import mutants

        return mutants(file)
