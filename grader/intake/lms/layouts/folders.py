"""Layouts that no LMS made: git clones named `slug-login`, and a plain folder with an entry for each student."""

import re
from collections.abc import Sequence

from grader.intake.files.reading import without_suffix
from grader.intake.files.size_limits import Unreadable
from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import Attempt, Layout, is_paperwork, shared_start
from grader.intake.people.person import FORMERLY
from grader.result import Flag

_DOCUMENT = re.compile(r"(?i)\.(pdf|docx?|odt|rtf|png|jpe?g|md|txt|html|class)$")


def names_inside(node: Node) -> set[str]:
    try:
        return {child.name for child in node.inside()}
    except Unreadable:
        return set()


def is_document(name: str) -> bool:
    """Main.java.txt is none."""
    return bool(_DOCUMENT.fullmatch(name[len(without_suffix(name)) :]))


def recognise_clones(nodes: Sequence[Node], outer_name: str, slug: str) -> Layout | None:
    folders = [node for node in nodes if node.is_folder and not _is_results(node)]
    prefix = _clone_prefix(folders, outer_name, slug) if len(folders) * 2 >= len(nodes) and folders else ""
    if not prefix:
        return None
    attempts = []
    for node in folders:
        login = node.name.removeprefix(prefix) or node.name
        # A folder without the prefix may be called what another's login is.
        if login == node.name and any(other.name == prefix + login for other in folders):
            login += "-other"
        longer = [node.name[start:] for start in range(len(prefix)) if start == 0 or prefix[start - 1] == "-"]
        attempts.append(Attempt(login, "", (node.named(""),), {"github": login, FORMERLY: "/".join(longer)}))
    cloned = {node.name for node in folders}
    return Layout("github", attempts, [node.name for node in nodes if node.name not in cloned])


def plain_folder_layout(nodes: Sequence[Node]) -> Layout:
    unmatched = []
    stems: dict[str, list[Node]] = {}
    for node in nodes:
        if is_paperwork(node) or _is_results(node) or (node.refusal and "/" in node.name):
            unmatched.append(node.name)
        else:
            stems.setdefault(node.name if node.is_folder else without_suffix(node.name), []).append(node)
    attempts = []
    for stem, held in stems.items():
        # A report beside the work (ada.pdf) goes with it. Two pieces of work under one name are never merged.
        work = [node for node in held if node.is_folder or not is_document(node.name)]
        documents = [node for node in held if node not in work]
        flags = (
            (Flag("unclear_author", f"{' and '.join(n.name for n in work)} are graded as separate students."),)
            if len(work) > 1
            else ()
        )
        for index, group in enumerate([work[:1] + documents, *([node] for node in work[1:])]):
            opened = tuple(node.named("") if node.is_folder else node for node in group)
            attempts.append(Attempt(group[0].name if index else stem, "", opened, flags=flags))
    return Layout("folder", attempts, unmatched)


def _is_results(node: Node) -> bool:
    """`--out` may lie inside the class's folder."""
    try:
        return any(
            child.name == ".gradewright" and {"lock", "class.json"} & names_inside(child) for child in node.inside()
        )
    except Unreadable:
        return False


def _clone_prefix(folders: Sequence[Node], outer_name: str, slug: str) -> str:
    def most_start_with(prefix: str) -> bool:
        return sum(node.name.startswith(prefix) for node in folders) * 2 > len(folders)

    named = re.match(r"(.+)[-_]submissions", outer_name)
    if named and most_start_with(f"{named[1]}-"):
        return f"{named[1]}-"
    clones = [node.name for node in folders if "-" in node.name and ".git" in names_inside(node)]
    if len(clones) * 2 <= len(folders):
        return ""
    before, found, _ = clones[len(clones) // 2].partition(f"{slug}-")
    if slug and found and most_start_with(before + found):
        return before + found
    prefix = shared_start(clones, "-") if len(clones) > 1 else ""
    return "" if all(name.removeprefix(prefix).isdigit() for name in clones) else prefix
