"""Writes settings as TOML, which the standard library only reads."""

import json
import re
from collections.abc import Iterator, Mapping


def toml_text(table: Mapping[str, object]) -> str:
    return "".join(f"{line}\n" for line in _lines(table))


def _lines(table: Mapping[str, object]) -> Iterator[str]:
    sections = {
        key: value
        for key, value in table.items()
        if isinstance(value, dict) or (isinstance(value, list) and value and isinstance(value[0], dict))
    }
    yield from (f"{_key(key)} = {_value(value)}" for key, value in table.items() if key not in sections)
    for key, section in sections.items():
        for row in section if isinstance(section, list) else [section]:
            yield f"\n[[{key}]]" if isinstance(section, list) else f"\n[{key}]"
            yield from (f"{_key(name)} = {_value(value)}" for name, value in row.items())


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_key(key)} = {_value(inner)}' for key, inner in value.items())}}}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
