"""Chooses, from all that was handed in, the files of a terminal program and the one that starts it."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from grader.intake.submission import SourceFile
from grader.languages.duplicate_files import Copies, plain_stem, squashed
from grader.languages.language import Build, BuildRequest
from grader.languages.working_folder import laid_out, seen_from
from grader.result import Flag
from grader.source.outline import Outline

_UNSAFE = re.compile(r"^[-@]|^\.+$|[^\w.+ -]")


@dataclass(frozen=True)
class ProgramFiles:
    """One copy of each file, with the instructor's originals in place."""

    files: Mapping[str, SourceFile]
    """By their paths in the folder where they are built."""
    mains: Mapping[str, str]
    """For each program that a check may run, the path of the file that starts it."""
    build: Build
    """All of the build that needs no compiler."""

    @property
    def contents(self) -> dict[str, bytes]:
        return {path: file.text.encode(errors="replace") for path, file in self.files.items()}


def choose_files(
    handed_in: list[SourceFile], request: BuildRequest, can_start: Callable[[SourceFile], bool]
) -> ProgramFiles:
    supplied = {_key(file.path): file for file in request.supplied}
    groups: dict[str, list[Outline]] = {}
    for file in handed_in:
        groups.setdefault(_key(file.path), []).append(Outline(file, "", (), (), (), frozenset(), has_main=False))
    wanted = {squashed(name) for name in request.classes}
    copies = Copies({key: group for key, group in groups.items() if _stem(key) in wanted} or groups, request)
    own = {key: copies.pick(_stem(key), group).file for key, group in sorted(groups.items())}
    edited = [own[key].path for key in own if key in supplied and own[key].text.split() != supplied[key].text.split()]
    chosen = own | {key: replace(file, path=own.get(key, file).path) for key, file in supplied.items()}
    starts = {key: file for key, file in chosen.items() if can_start(file)}
    mains = {name: key for key in starts for name in _names_of(key, chosen[key], request, key in supplied)}
    notes = [f"{path} was given to you, and your copy is changed. We ran the original instead." for path in edited]
    flags = [Flag("edited_supplied_file", f"Edited the supplied {path}; the original was run.") for path in edited]
    doubtful = copies.doubtful()
    spare = [key for key in starts if key not in mains.values()]
    untouched = request.main in mains and mains[request.main] not in supplied
    untouched = untouched and chosen[mains[request.main or ""]].text in request.starter_texts
    work = [key for key in spare if chosen[key].text not in request.starter_texts]
    if request.main and spare and (request.main not in mains or (untouched and work)):
        rivals = [groups[key][0] if key not in own else replace(groups[key][0], file=own[key]) for key in work or spare]
        among = Copies({request.main: rivals}, request)
        first = among.pick(request.main, rivals).file
        mains[request.main] = _key(first.path)
        if len(rivals) > 1:
            doubtful += among.doubtful()
            notes.append(f"Several files could be the program {request.main}. We ran {first.path}.")
            flags.append(Flag("choice_of_files", f"Handed in more than one program; graded {first.path}."))
    paths = _paths(own, supplied)
    root = PurePosixPath(own[key].path).parts[:-1] if (key := mains.get(request.main or "", "")) in own else ()
    build = Build(
        sources=tuple(own.values()),
        origins={paths[key]: file for key, file in chosen.items()},
        declared=tuple(plain_stem(file.path) for file in own.values() if can_start(file)),
        files=laid_out(list(seen_from(root, request.data))),
        doubtful_copies=doubtful,
        notes=(*copies.notes(), *notes),
        flags=(*copies.flags(), *flags),
    )
    return ProgramFiles(build.origins, {name: paths[key] for name, key in mains.items()}, build)


def file_at(path: str, files: Mapping[str, SourceFile]) -> SourceFile | None:
    """The file that a tool means by this path, which may begin with the folder of the build."""
    path = posixpath.normpath(path.strip().replace("\\", "/"))
    return (
        None
        if path.startswith("/usr/")
        else next((files[one] for one in files if f"/{path}".endswith(f"/{one}")), None)
    )


def _name(path: str) -> str:
    """A file's name without what a browser or an LMS adds to a second copy. `part_2.c` is a name of its own."""
    file = PurePosixPath(path)
    return file.name if re.search(r"_\d+$", file.stem) else plain_stem(path) + file.suffix


def _key(path: str) -> str:
    return _name(path).casefold()


def _stem(key: str) -> str:
    return squashed(PurePosixPath(key).stem)


def _names_of(key: str, file: SourceFile, request: BuildRequest, is_supplied: bool) -> list[str]:
    stem = PurePosixPath(file.path).stem
    asked = [name for name in request.classes if squashed(name) in (_stem(key), squashed(stem))]
    return asked or [stem] * is_supplied


def _paths(own: Mapping[str, SourceFile], supplied: Mapping[str, SourceFile]) -> dict[str, str]:
    """The student's files keep their folders, below the one that they share. No name looks like a compiler's option."""
    shared = len(
        PurePosixPath(posixpath.commonpath([posixpath.dirname(file.path) for file in own.values()] or [""])).parts
    )
    parts = {key: PurePosixPath(file.path).parts for key, file in supplied.items()}
    parts |= {key: (*PurePosixPath(file.path).parts[shared:-1], _name(file.path)) for key, file in own.items()}
    return {key: "/".join(_UNSAFE.sub("_", part[-60:]) for part in path) for key, path in parts.items()}
