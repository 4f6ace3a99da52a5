"""Whether the student has written anything in some part of the work, or has left it as a stub or as the starter."""

from collections.abc import Sequence

from grader.source.details import Body
from grader.source.outline import Outline
from grader.source.scope import Part


def has_own_code(parts: Sequence[Part], starter: Sequence[Outline], *, comments: bool, fields: bool) -> bool:
    """`comments` and `fields` say whether adding or changing one of those counts as work.

    Fields always do where there is nothing else, as in a record or an enum.
    """

    def content(body: Body) -> object:
        return body.owner, body.tokens, [one.depth for one in body.statements], comments and body.commented

    given = [content(body) for outline in starter for body in outline.details.bodies]
    if any(not body.stub and content(body) not in given for part in parts for body in part.bodies()):
        return True
    own, theirs = (
        {(cls.name, one.name, one.type, one.visibility, one.final) for cls in classes for one in cls.fields}
        for classes in (
            [cls for part in parts for cls in part.classes()],
            [cls for outline in starter for cls in outline.classes],
        )
    )
    has_methods = any(body.name for part in parts for body in part.bodies())
    return (fields or not has_methods) and not own <= theirs
