"""Stand-ins for what compilers on Windows and macOS accept, so that a program which works there is graded anywhere."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.languages.c.compiler_advice import missing_name

PRELUDE = "gradewright-windows.h"
_STAND_INS = Path(__file__).resolve().parent.parent / "runtime" / "windows_extensions.h"
_TCHAR = "#define _tmain main\n#define _TCHAR char\n"
_HEADERS = {
    **dict.fromkeys(("conio.h", "dos.h", "pch.h", "targetver.h", "sdkddkver.h"), ""),
    "stdafx.h": "#include <stdio.h>\n" + _TCHAR,
    "process.h": "#include <stdlib.h>\n",
    "tchar.h": _TCHAR,
    "windows.h": "#include <ctype.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "typedef void *HANDLE;\ntypedef unsigned short WORD;\ntypedef unsigned long DWORD;\n"
    "#define STD_OUTPUT_HANDLE 0\n#define CP_UTF8 65001\n",
}
_MACROS = {
    name: macro
    for names, macro in {
        "getch _getch": "() gradewright_key(0)",
        "getche _getche": "() gradewright_key(1)",
        "scanf_s": " gradewright_scan",
        "printf_s": " printf",
        "gets": "(to) gradewright_line(to, 1 << 20)",
        "gets_s": "(to, ...) gradewright_line(to, 1 << 20)",
        "strrev _strrev": "(text) gradewright_reverse(text)",
        "strupr _strupr": "(text) gradewright_change(text, toupper)",
        "strlwr _strlwr": "(text) gradewright_change(text, tolower)",
        "stricmp _stricmp strcmpi _strcmpi": " strcasecmp",
        "Sleep": "(milliseconds) gradewright_sleep(milliseconds)",
        "GetStdHandle": "(which) NULL",
        "clrscr Beep SetConsoleTextAttribute SetConsoleTitle SetConsoleCP SetConsoleOutputCP": (
            "(...) gradewright_nothing()"
        ),
    }.items()
    for name in names.split()
}
_WITH_IOSTREAM = {
    name: header
    for header, names in {
        "algorithm": "sort stable_sort reverse find find_if count count_if transform max_element min_element shuffle",
        "cmath": "sqrt pow fabs floor ceil round fmod exp log log10 sin cos tan M_PI",
        "climits": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX LLONG_MAX LLONG_MIN CHAR_BIT",
        "cstring": "strlen strcmp strncmp strcpy strncpy strcat strchr strstr strtok memset memcpy",
        "cstdint": "uint8_t uint16_t uint32_t uint64_t",
        "ctime": "time clock",
        "limits": "numeric_limits",
    }.items()
    for name in names.split()
}
"""What <iostream> brings along in some C++ libraries, but not in GNU's."""
_TAKEN_NAME = re.compile(r"(?:conflicting types for |redefinition of )?'(random|getline|index|gamma|[jy][01n])'(.*)")
"""Names that are free in standard C, and taken on Linux."""
_STATEMENT = r"(?:[;{}]|\belse\b|\(void\))\s*"
_PAUSE = re.compile(_STATEMENT + r"(_?getche?\s*\(\s*\))(?=\s*;)")
_VOID_MAIN = re.compile(r"\b(void)\s+main\s*\(")
_BARE_RETURN_OR_BRACE = re.compile(r"[{}]|\breturn(?=\s*;)")
_FLUSH = re.compile(r"(?:\bstd::)?\bfflush\s*\(\s*stdin\s*\)")
_READ = re.compile(rf"({_STATEMENT}(?:getchar\s*\(\s*\)|cin\.get\(\))\s*;)|\b(?:f?scanf|f?get[cs]|getline|cin)")
_CLEARS_LINE = re.compile(r"\bwhile\b[^;{]{0,80}\b(?:getchar|f?getc)\b|\bcin\s*\.\s*ignore\b")

Edit = tuple[int, int, str]


def headers(included: Collection[str]) -> dict[str, bytes]:
    return {name: _HEADERS[name.lower()].encode() for name in included if name.lower() in _HEADERS}


def remedy_for(message: str, language: str, code: Collection[str]) -> str | None:
    """The name that this error is about, if another compiler would have taken it."""
    if language == "c" and (taken := _TAKEN_NAME.match(message)):
        return taken[1] if not message.startswith("'") or taken[2].startswith(" redeclared as") else None
    name = missing_name(message)
    # A function that the work declares is one that the student is meant to write.
    declared = re.compile(rf"\b(?:char|int|void|string)[\s*&]+{name}\s*\(")
    is_known = name in _MACROS or (language == "cpp" and name in _WITH_IOSTREAM)
    return name if is_known and not any(map(declared.search, code)) else None


def notes(names: Collection[str]) -> list[str]:
    lent = ", ".join(sorted(_MACROS.keys() & names))
    headers = {_WITH_IOSTREAM[name]: name for name in sorted(names) if name in _WITH_IOSTREAM}
    return [f"The standard library has no {lent}. We used our own."] * bool(lent) + [
        f"Not every compiler knows {name} without #include <{header}>. We added that line, and you should too."
        for header, name in headers.items()
    ]


def prelude(names: Collection[str]) -> bytes:
    """The header that is read before each of the student's files."""
    macros = "".join(f"#define {name}{_MACROS[name]}\n" for name in sorted(_MACROS.keys() & names))
    includes = "".join(f"#include <{_WITH_IOSTREAM[name]}>\n" for name in sorted(_WITH_IOSTREAM.keys() & names))
    return b"#define HAS_STAND_INS\n" * bool(macros) + _STAND_INS.read_bytes() + (includes + macros).encode()


def edits(code: Mapping[str, str], language: str, names: Collection[str], *, has_getch: bool) -> dict[str, list[Edit]]:
    """What to replace in each file. `code` has blanks for comments and strings. No edit moves a line."""
    clears_lines = any(map(_CLEARS_LINE.search, code.values()))
    found: dict[str, list[Edit]] = {path: [] for path in code}
    for path, text in code.items():
        if has_getch:  # "Press any key", which like system("pause") takes nothing from the input.
            found[path] += [(*one.span(1), "(void)0") for one in _PAUSE.finditer(text)]
        for name in set(names) - _MACROS.keys() - _WITH_IOSTREAM.keys():
            found[path] += [(*one.span(), f"own_{name}") for one in re.finditer(rf"\b{name}\b", text)]
        if language == "cpp":
            found[path] += _int_main(text)
        # A program that throws the rest of a line away by itself was written where fflush(stdin) does nothing.
        for flush in () if clears_lines else _FLUSH.finditer(text):
            if not ((read := _READ.search(text, flush.end())) and read[1]):
                found[path].append((*flush.span(), "gradewright_drop_line()"))
    return {path: sorted(some) for path, some in found.items() if some}


def edited(text: str, changes: list[Edit]) -> bytes:
    for start, end, new in reversed(changes):
        text = text[:start] + new + "\n" * text.count("\n", start, end) + text[end:]
    return text.encode(errors="replace")


def _int_main(code: str) -> list[Edit]:
    if not (main := _VOID_MAIN.search(code)):
        return []
    changes, depth = [(*main.span(1), "int")], 0
    for token in _BARE_RETURN_OR_BRACE.finditer(code, main.end()):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            break
        changes += [(*token.span(), "return 0")] * (token[0] == "return")
    return changes
