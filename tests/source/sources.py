"""Turning source text into what the tests ask about."""

from textwrap import dedent

from grader.intake.submission import SourceFile
from grader.languages.java.source.outline import outline as java_outline
from grader.languages.python.source.outline import outline as python_outline
from grader.source.code import Code


def read(path, text):
    file = SourceFile(path, dedent(text).lstrip("\n"))
    return python_outline(file) if path.endswith(".py") else java_outline(file)


def program(files, supplied=None):
    return Code([read(*file) for file in files.items()], [read(*file) for file in (supplied or {}).items()])


def java(text):
    return program({"A.java": text})


def python(text):
    return program({"a.py": text})


def lines(findings):
    return [finding.line for finding in findings]


def ask_everything(code):
    """Every question that reads a file's insides. None may raise, whatever the file holds."""
    code.diagram()
    code.texts()
    code.reaches(None, None, "play")
    for asked in (code.only(name) for name in ("A", "f") if code.has(name)):
        asked.uses("lambda", "recursion", "break")
        asked.repeated_blocks()
        asked.uncommented_methods()
        asked.exposed_fields()
        asked.extra_public_methods()
        asked.statements()
