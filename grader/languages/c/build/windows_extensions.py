"""Stand-ins for what compilers on Windows add to C and C++, so that a program which works there is graded anywhere."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

PRELUDE = "gradewright-windows.h"
_STAND_INS = Path(__file__).resolve().parent.parent / "runtime" / "windows_extensions.h"
_HEADERS = {
    **dict.fromkeys(("conio.h", "dos.h", "pch.h", "targetver.h", "sdkddkver.h"), ""),
    "stdafx.h": "#include <stdio.h>\n",
    "process.h": "#include <stdlib.h>\n",
    "tchar.h": "#define _tmain main\ntypedef char _TCHAR;\n",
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


def has_stand_in(name: str, code: Collection[str]) -> bool:
    """A function that the work declares is one that the student is meant to write."""
    declared = re.compile(rf"\b(?:char|int|void|string)[\s*&]+{name}\s*\(")
    return name in _MACROS and not any(map(declared.search, code))


def prelude(names: Collection[str]) -> bytes:
    """The header that is read before each of the student's files."""
    macros = "".join(f"#define {name}{_MACROS[name]}\n" for name in sorted(names))
    return b"#define HAS_STAND_INS\n" * bool(names) + _STAND_INS.read_bytes() + macros.encode()


def edits(code: Mapping[str, str], language: str, *, has_getch: bool) -> dict[str, list[Edit]]:
    """What to replace in each file. `code` has blanks for comments and strings. No edit moves a line."""
    clears_lines = any(map(_CLEARS_LINE.search, code.values()))
    found: dict[str, list[Edit]] = {path: [] for path in code}
    for path, text in code.items():
        if has_getch:  # "Press any key", which like system("pause") takes nothing from the input.
            found[path] += [(*one.span(1), "(void)0") for one in _PAUSE.finditer(text)]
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
