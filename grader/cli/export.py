"""`grader export`: from a results folder to the file that an LMS or a similarity checker takes."""

import argparse
import sys
from pathlib import Path

from grader.classroom.exporting import export
from grader.classroom.folder import ResultsFolder
from grader.errors import UsageError
from grader.intake.encoding import ENCODING_HELP, codec_named
from grader.phrasing import counted
from grader.reports.plain_text import printable
from grader.storage import write_whole

GRADEBOOKS = ("canvas", "moodle", "blackboard", "brightspace")
ZIPS = ("feedback", "sources")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder that `grader grade --out` wrote")
    parser.add_argument(
        "--to",
        required=True,
        type=str.lower,
        choices=GRADEBOOKS + ZIPS,
        help="an LMS's gradebook, a zip of reports to hand back, or a zip of sources for JPlag or MOSS",
    )
    parser.add_argument("--into", metavar="FILE", type=Path, help="the LMS's own gradebook, to fill in a copy of")
    parser.add_argument("--column", metavar="NAME", help="the gradebook's column (default: the assignment's title)")
    parser.add_argument("--scale", action="store_true", help="convert marks to the maximum of the --into column")
    parser.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    parser.add_argument("--out", metavar="FILE", type=Path, help="where to write (default: in DIR/export/)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.to in ZIPS and (arguments.into or arguments.column or arguments.scale):
        raise UsageError(f"--into, --column and --scale are for gradebooks. Leave them out with --to {arguments.to}.")
    if arguments.scale and not arguments.into:
        raise UsageError("--scale takes the maximum from the LMS's own file. Give that with --into.")
    out = _destination(arguments)
    made = export(
        [arguments.folder],
        arguments.to,
        arguments.into,
        arguments.column,
        arguments.scale,
        codec_named(arguments.encoding),
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, made.content, out.with_name(f".{out.name}.draft"))
    for note in made.notes:
        print(printable(note), file=sys.stderr)
    what = "marks" if arguments.to in GRADEBOOKS else arguments.to
    print(printable(f"Wrote {out}, with the {what} of {counted(made.count, 'student')}."))
    return 0


def _destination(arguments: argparse.Namespace) -> Path:
    suffix = ".zip" if arguments.to in ZIPS else arguments.into.suffix if arguments.into else ".csv"
    out: Path = arguments.out or arguments.folder / "export"
    if not arguments.out or out.is_dir():
        out /= f"{arguments.to}{suffix}"
    results = ResultsFolder(arguments.folder)
    precious = [path.resolve() for path in (arguments.into, results.marks, results.grades) if path]
    if out.resolve() in precious or out.is_symlink() or (out.exists() and not out.is_file()):
        raise UsageError(f"The export would replace {out}. Give --out another file.")
    return out
