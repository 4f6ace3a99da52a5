"""`grader export`: from results folders to the file that an LMS or a similarity checker takes."""

import argparse
import sys
from pathlib import Path

from grader.classroom.exporting import GRADEBOOKS, TABLE, ZIPS, export
from grader.classroom.folder import ResultsFolder
from grader.errors import UsageError
from grader.intake.files.encoding import ENCODING_HELP, codec_named
from grader.phrasing import counted
from grader.reports.escaping import printable
from grader.storage import write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", metavar="DIR", type=Path, help="what `grader grade --out` wrote; several for a term")
    add(
        "--to",
        required=True,
        type=str.lower,
        choices=(*GRADEBOOKS, TABLE, *ZIPS),
        help="an LMS's gradebook, a plain table, a zip of reports to hand back, or a zip of sources for JPlag or MOSS",
    )
    add("--into", metavar="FILE", type=Path, help="the LMS's own gradebook, to fill in a copy of")
    add(
        "--column",
        metavar="NAME",
        action="append",
        help="the gradebook's column, once for each DIR (default: by title)",
    )
    add(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="whether to convert marks to the maximum of the --into column; needed where that differs",
    )
    add("--encoding", metavar="NAME", help=ENCODING_HELP)
    add("--out", metavar="FILE", type=Path, help="where to write (default: in the first DIR's export/)")


def run(arguments: argparse.Namespace) -> int:
    to, into = arguments.to, arguments.into
    if to not in GRADEBOOKS and (into or arguments.scale or (arguments.column and to != TABLE)):
        raise UsageError(f"--into, --column and --scale are for gradebooks. Leave them out with --to {to}.")
    if arguments.scale and not into:
        raise UsageError("--scale takes the maximum from the LMS's own file. Give that with --into.")
    if arguments.out and arguments.out.suffix.lower() in (".xlsx", ".ods"):
        raise UsageError("The export is not a workbook, since an LMS imports CSV. Give --out a name that ends in .csv.")
    made = export(arguments.folders, to, into, arguments.column, arguments.scale, codec_named(arguments.encoding))
    out: Path = arguments.out or arguments.folders[0] / "export"
    if not arguments.out or out.is_dir():
        out /= to + made.suffix
    table = out.with_name(f"{out.stem}-table.csv")
    files = {out: made.content, **({table: made.table} if made.table else {})}
    archive = out.with_suffix(".zip")
    files |= {archive: made.archive} if made.archive else {}
    for path in files:
        _refuse_to_replace(path, arguments)
    out.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_whole(path, content, path.with_name(f".{path.name}.draft"))
    for note in made.notes:
        print(printable(note), file=sys.stderr)
    print(printable(f"Wrote {out}, with the {to if to in ZIPS else 'marks'} of {counted(made.count, 'student')}."))
    if made.archive and archive != out:
        print(printable(f"Wrote {archive}, the same as a zip to upload."))
    if made.table:
        print(printable(f"Wrote {table}, a plain table of students by assignments."))
    return 0


def _refuse_to_replace(out: Path, arguments: argparse.Namespace) -> None:
    folders = [ResultsFolder(folder) for folder in arguments.folders]
    precious = [arguments.into, *(path for one in folders for path in (*one.sheets(), one.grades, one.history))]
    if (
        out.resolve() in [path.resolve() for path in precious if path]
        or out.is_symlink()
        or (out.exists() and not out.is_file())
    ):
        raise UsageError(f"The export would replace {out}. Give --out another file.")
