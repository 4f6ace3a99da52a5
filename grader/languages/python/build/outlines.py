"""The outlines of Python files and notebooks alike. The code for notebooks is imported only where there is one."""

from collections.abc import Sequence

from grader.intake.submission import SourceFile
from grader.languages.python.source.outline import outline
from grader.source.outline import Outline


def outlines(files: Sequence[SourceFile]) -> list[Outline]:
    """A notebook gives one for its cells, and one for each module that a cell writes."""
    if not any(file.path.endswith(".ipynb") for file in files):
        return [outline(file) for file in files]
    from grader.languages.python.build.notebook_build import notebook_outline
    from grader.languages.python.source.notebook import Notebook, opened

    return [
        notebook_outline(file) if isinstance(file, Notebook) and file.level else outline(file) for file in opened(files)
    ]
