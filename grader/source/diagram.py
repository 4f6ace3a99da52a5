"""The boxes of the class diagram, in UML's notation."""

from collections.abc import Sequence

from grader.result import ClassBox
from grader.source.outline import Class, Field, Method

_SIGNS = {"public": "+", "protected": "#", "package": "~", "private": "-"}


def boxes(classes: Sequence[Class]) -> tuple[ClassBox, ...]:
    by_name = {cls.name: cls for cls in reversed(classes)}
    return tuple(
        ClassBox(
            cls.name,
            cls.kind,
            tuple(_field_line(field, cls) for field in cls.fields),
            tuple(_method_line(method) for method in cls.methods),
            cls.parents,
            tuple(
                dict.fromkeys(name for field in cls.fields for name in _referenced_types(field, cls) if name in by_name)
            ),
        )
        for cls in classes
        if by_name[cls.name] is cls
    )


def _is_enum_value(field: Field, cls: Class) -> bool:
    return cls.kind == "enum" and field.constant and field.type in (None, cls.name)


def _field_line(field: Field, cls: Class) -> str:
    if _is_enum_value(field, cls):
        return field.name
    return _one_line(f"{_SIGNS[field.visibility]} {field.name}" + (f": {field.type}" if field.type else ""))


def _method_line(method: Method) -> str:
    parameters = ", ".join(written or "_" for written in method.parameters)
    returns = f": {method.returns}" if method.returns else ""
    return _one_line(f"{_SIGNS[method.visibility]} {method.name}({parameters}){returns}")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _referenced_types(field: Field, cls: Class) -> list[str]:
    """The names in its type or, where none is written, in the value that it starts with."""
    if _is_enum_value(field, cls) or (field.type is None and (field.initial or "").startswith(("'", '"'))):
        return []
    source = (field.type or field.initial or "")[:500]
    return "".join(letter if letter.isalnum() or letter == "_" else " " for letter in source).split()
