"""`grader release`: writes a students' kit or a CI bundle."""

import argparse
import re
from pathlib import Path

from grader.assignment.loading import KIT_FOLDER, load_assignment
from grader.assignment.model import Assignment
from grader.authoring.references import reference_folder
from grader.errors import UsageError
from grader.languages.registry import LANGUAGES
from grader.phrasing import counted
from grader.release.contents import WORKFLOWS, Kit, gradescope_bundle, student_kit
from grader.release.hidden_tests import is_withheld
from grader.release.notebook import notebook_languages
from grader.release.writing import write_bundle, write_kit
from grader.reports.escaping import printable
from grader.suites.listing import TESTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="a bundled slug or an assignment's folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write the kit")
    parser.add_argument("--language", help="this language alone (default: students choose)")
    parser.add_argument("--notebook", action="store_true", help="give the starter as a Jupyter notebook")
    parser.add_argument(
        "--for",
        dest="system",
        choices=[*WORKFLOWS, "gradescope"],
        help="add a CI workflow to the kit; or, for gradescope, write the instructor's bundle instead",
    )


def run(arguments: argparse.Namespace) -> int:
    assignment, out = load_assignment(arguments.assignment), arguments.out
    languages = _languages(assignment, arguments)
    _refuse_place(assignment, out)
    what = f"{assignment.title} in {' or '.join(assignment.known_languages[name].title for name in languages)}"
    if arguments.system == "gradescope":
        path = write_bundle(out, gradescope_bundle(assignment, languages))
        lines = [
            f"Wrote {path}: the Gradescope autograder for {what}.",
            "It holds every check, hidden ones too. Upload it to Gradescope, and do not give it to students.",
            "Gradescope may allow no isolation. Each run then says so in its output for staff, and a student's code "
            "could read the hidden checks or forge its score; `grader grade` gives a mark that you can defend.",
        ]
    else:
        kit = student_kit(assignment, languages, notebook=arguments.notebook, system=arguments.system)
        write_kit(out, kit.files)
        hidden = sum(is_withheld(check, assignment) for check in assignment.checks)
        left_out = f" It leaves out {counted(hidden, 'hidden check')}." if hidden else ""
        lines = [
            f"Wrote {out}: the kit for {what}, with {counted(len(assignment.checks) - hidden, 'check')}.{left_out}",
            *(_contents(kit) if hidden else ()),
            *kit.notes,
            f"Hand out the whole folder. Students run `python3 {kit.launcher}` in it.",
        ]
    print(printable("\n".join(lines)))
    return 0


def _contents(kit: Kit) -> list[str]:
    """The lines that list what the kit holds of the checks, for the author to look for a secret in."""
    own = [path.removeprefix(f"{KIT_FOLDER}/") for path in sorted(kit.files) if path.startswith(f"{KIT_FOLDER}/")]
    needed = [path for path in own if path.startswith((f"{TESTS}/", "data/")) or re.fullmatch(r"[^/]+\.py", path)]
    return [
        "It holds what the visible checks were seen to need, and students can read all of it:",
        *map("  {}".format, needed),
    ]


def _languages(assignment: Assignment, arguments: argparse.Namespace) -> list[str]:
    languages = list(assignment.chosen_languages(arguments.language))
    if not arguments.notebook:
        return languages
    if not notebook_languages(languages):
        able = " or ".join(notebook_languages(list(LANGUAGES)))
        raise UsageError(f"a notebook can be released only for {able}, not {languages[0]}. Leave out --notebook.")
    return notebook_languages(languages)[:1]


def _refuse_place(assignment: Assignment, out: Path) -> None:
    place = out.resolve()
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. Give a folder as --out.")
    if assignment.folder.is_relative_to(place) or reference_folder(assignment).is_relative_to(place):
        raise UsageError(f"{out} holds the assignment itself, which students must not get. Choose another --out.")
    if any(place.is_relative_to(assignment.folder / name) for name in ("starter", "data", "reference")):
        raise UsageError(f"a kit in {out} would become part of the assignment. Choose another --out.")
