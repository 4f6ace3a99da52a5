"""What C and C++ can do because their source is parsed. The parsers are imported on first use."""

from abc import ABC
from collections.abc import Iterator, Sequence

from grader.intake.submission import SourceFile
from grader.languages.capabilities import Mutants, Similarity, SourceQuestions
from grader.languages.duplicate_files import plain_stem
from grader.languages.language import BuildRequest
from grader.languages.tokens import Tokens
from grader.source.mutant import Mutant
from grader.source.outline import Outline
from grader.source.slips import Loop, loops_around
from grader.source.syntax import walk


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

        open_ended = ("while_statement", "do_statement", "for_statement")
        return loops_around(parse(file, self.name), lines, open_ended, ("for_range_loop",))

    def copies_of_supplied(
        self, own: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest
    ) -> list[tuple[Outline, Outline]]:
        return [(one, ours) for ours in supplied for one in own if _file_name(one) == _file_name(ours)]

    def restored(self, supplied: Outline, own: Outline) -> str | None:
        return None if self._code(supplied.file) == self._code(own.file) else supplied.file.text

    def _code(self, file: SourceFile) -> list[bytes]:
        from grader.languages.c.source.syntax import parse

        leaves = (node for node in walk(parse(file, self.name), {"string_literal"}) if node.type != "comment")
        return [(node.text or b"").strip() for node in leaves if not node.child_count or node.type == "string_literal"]


def _file_name(outline: Outline) -> tuple[str, str]:
    return plain_stem(outline.file.path), outline.file.path.rpartition(".")[2]
