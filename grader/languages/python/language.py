"""Python, as the rest of the grader sees it. The work is imported on first use, so Java students never pay for it."""

import re
import sys
from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import cast

from grader.intake.submission import SourceFile
from grader.languages.capabilities import (
    OLDEST_PYTHON,
    Explanations,
    Installable,
    Installation,
    MissingToken,
    Mutants,
    Notebooks,
    ObjectCalls,
    Releases,
    Similarity,
    SourceQuestions,
    Suites,
    Traces,
)
from grader.languages.language import BuildRequest, Toolchain
from grader.languages.notation import Notation
from grader.languages.python.source.member_spelling import snake_case
from grader.languages.suites import SuiteLanguage
from grader.languages.tokens import Tokens
from grader.source.mutant import Mutant
from grader.source.outline import Outline
from grader.source.slips import Loop, Slip

_EXPECTED_TOKEN = re.compile(r"\bexpected '([;:(){}\]])'")
_UNCLOSED = re.compile(r"'([(\[{])' was never closed")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_EXCEPTIONS = {
    "IllegalArgumentException": ("ValueError",),
    "IllegalStateException": ("RuntimeError",),
    "IndexOutOfBoundsException": ("IndexError",),
    "ArithmeticException": ("ArithmeticError",),
    "UnsupportedOperationException": ("NotImplementedError",),
}


class Python(
    Releases, Installable, ObjectCalls, SourceQuestions, Explanations, Traces, Suites, Mutants, Similarity, Notebooks
):
    name = "python"
    title = "Python"
    suffixes: tuple[str, ...] = (".py", ".ipynb")
    kernel = ("python3", "Python 3")
    project_suffixes = (".pyc",)
    frameworks = MappingProxyType(
        {name: name for name in ("pytest", "unittest", "doctest", "check50")} | {"classroom": "GitHub Classroom"}
    )
    building_frameworks = ("check50", "classroom")
    library_kind = "Python package"
    level_setting = "python_release"
    default_level = "3.11"
    notation = Notation("lambda {parameters}: {body}", "set()", has_tuples=True, has_keywords=True)
    truth_is_number = True
    order_method = None
    recursion_error = "RecursionError"
    result_without_return = "None"
    wrong_arguments_error = "TypeError"

    def validate_level(self, level: str) -> None:
        if not re.fullmatch(r"3\.([89]|[1-9]\d)", level):
            raise ValueError('must be a Python release from 3.8 up, in quotes, such as "3.11"')

    def installation(self, level: str) -> Installation:
        """Work runs on the grader's own Python."""
        return Installation(python=max(OLDEST_PYTHON, (3, int(level.partition(".")[2]))))

    def version(self) -> str:
        return ".".join(map(str, sys.version_info[:3]))

    def toolchain(self) -> Toolchain:
        from grader.languages.python.build.toolchain import PythonToolchain

        return PythonToolchain()

    def outlines(self, files: Sequence[SourceFile]) -> list[Outline]:
        from grader.languages.python.build.outlines import outlines

        return outlines(files)

    def starter_cells(self, files: Sequence[SourceFile]) -> dict[str, str]:
        from grader.languages.python.source.notebook import starter_cells

        return starter_cells(files)

    def tokens(self, files: Sequence[SourceFile]) -> list[Tokens]:
        from grader.languages.python.source.tokens import tokens

        return tokens(files)

    def member_name(self, name: str) -> str:
        return name if name[:1].isupper() else snake_case(name)

    def program_name(self, name: str) -> str:
        return f"{snake_case(name)}.py"

    def literal(self, value: bool | None) -> str:
        return str(value)

    def throws(self, source_line: str) -> bool:
        return bool(re.search(r"\braise\b", source_line))

    def without_addresses(self, text: str) -> str:
        return re.sub(r"(?<=<)[\w.]*\.(?=\w+ object at)| at 0x[0-9a-f]+(?=>)", "", text)

    def exception_names(self, name: str) -> tuple[str, ...]:
        return _EXCEPTIONS.get(name, (name,))

    def explain_crash(self, exception: str, message: str, source_line: str) -> str:
        from grader.languages.python.build.explanations import explain_crash

        return explain_crash(exception, message, source_line)

    def missing_token(self, message: str) -> MissingToken | None:
        if named := _EXPECTED_TOKEN.search(message):
            return MissingToken(named[1])
        unclosed = _UNCLOSED.search(message)
        return MissingToken(_CLOSING[unclosed[1]]) if unclosed else None

    def suite_support(self) -> SuiteLanguage:
        from grader.languages.python.suites import support

        return cast(SuiteLanguage, support)

    def slips(self, outlines: Sequence[Outline]) -> Iterator[Slip]:
        from grader.languages.python.source.slips import find_slips

        return find_slips(outlines)

    def loops_around(self, file: SourceFile, lines: range) -> list[Loop]:
        from grader.languages.python.source.slips import loops_around

        return loops_around(file, lines)

    def copies_of_supplied(
        self, own: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest
    ) -> list[tuple[Outline, Outline]]:
        from grader.languages.python.build.supplied import copies

        return copies(own, supplied, request)

    def restored(self, supplied: Outline, own: Outline) -> str | None:
        from grader.languages.python.build.supplied import restored

        return restored(supplied, own)

    def mutants(self, file: SourceFile) -> Iterator[Mutant]:
        from grader.languages.python.source.mutants import mutants

        return mutants(file)
