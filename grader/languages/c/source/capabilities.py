"""What C and C++ can do because their source is parsed. The parsers are imported on first use."""

from abc import ABC
from collections.abc import Iterator, Sequence

from grader.intake.submission import SourceFile
from grader.languages.capabilities import Mutants, Similarity, SourceQuestions
from grader.languages.tokens import Tokens
from grader.source.mutant import Mutant
from grader.source.outline import Outline
from grader.source.slips import Loop


class ParsedSource(SourceQuestions, Mutants, Similarity, ABC):
    def answers(self, question: str) -> bool:
        return question == "exposed_fields" and self.name == "cpp"

    def outlines(self, files: Sequence[SourceFile]) -> list[Outline]:
        from grader.languages.c.source.outline import OUTLINE_READERS

        return list(map(OUTLINE_READERS[self.name], files))

    def tokens(self, files: Sequence[SourceFile]) -> list[Tokens]:
        from grader.languages.c.source.tokens import tokens

        return [tokens(file, self.name) for file in files]

    def mutants(self, file: SourceFile) -> Iterator[Mutant]:
        from grader.languages.c.source.mutants import mutants

        return mutants(file, self.name)

    def loops_around(self, file: SourceFile, lines: range) -> list[Loop]:
        from grader.languages.c.source.syntax import parse
        from grader.source.slips import loops_around

        open_ended = ("while_statement", "do_statement", "for_statement")
        return loops_around(parse(file, self.name), lines, open_ended, ("for_range_loop",))
