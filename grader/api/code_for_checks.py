"""The student's source as a check asks about it: a question fails where there is no work of theirs to answer it."""

from functools import lru_cache, partial

from grader.api.built_submission import BuiltSubmission
from grader.errors import GraderFault, UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import SourceQuestions, outlines_of, require, spelling
from grader.languages.language import Language
from grader.running import fault_messages
from grader.running.failures import Blocked
from grader.source.code import Baselines, Code
from grader.source.outline import Outline


def code_for_checks(built: BuiltSubmission) -> Code:
    language = require(built.session.language, SourceQuestions)
    baselines = Baselines(
        lambda: _parsed(language, built.starter), lambda: _parsed(language, tuple(built.recordings.solution())), Blocked
    )
    return built.code._for_grading(partial(_not_found, built), baselines, partial(_require_answer, language))


def _require_answer(language: SourceQuestions, question: str) -> None:
    if not language.answers(question):
        raise UsageError(
            f"`code.{question}()` has no answer in {language.title}. "
            f"Do without it, or take `{language.name}` out of the assignment's languages."
        )


@lru_cache(maxsize=8)
def _parsed(language: Language, files: tuple[SourceFile, ...]) -> list[Outline]:
    """The starter and the model answer are the same for a whole class."""
    return outlines_of(language, files)


def _not_found(built: BuiltSubmission, name: str) -> Exception:
    """Why a question about the source has no answer."""
    if not name:
        return Blocked("This check needs code of your own to read, and we found none.")
    language, build = built.session.language, built.session.build
    if (solution := built.recordings.solution()) and not Code(outlines_of(language, solution)).has(name):
        return GraderFault(f"The check asks about `{name}`, but the model answer has nothing of that name.")
    owner, _, member = name.rpartition(".")
    for unbuilt in build.broken:
        if unbuilt == (owner or name) or (not owner and not name[0].isupper()):
            built.session.locate(unbuilt, build.names)
    if not member[0].isupper() and (not owner or built.code.has(owner)):
        others = [body.name for outline in built.code.outlines for body in outline.details.bodies]
        return fault_messages.missing(
            owner or "Your work", "method", spelling(language, member), "", set(others) - {spelling(language, member)}
        )
    return fault_messages.missing("Your work", "class", owner or name, "", set(build.declared) - {owner or name})
