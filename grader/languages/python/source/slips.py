"""What beginners write in Python by mistake, and Python accepts."""

import difflib
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.python.source.syntax import parse
from grader.source import slips
from grader.source.outline import Outline
from grader.source.slips import Loop, Slip, rewrite, rewrite_part
from grader.source.syntax import line, part, parts, text, walk

_SCOPES = ("function_definition", "class_definition", "lambda")
_SPECIAL = ("init", "str", "repr", "eq", "lt", "hash", "len", "iter", "next")
_MISSPELT_INIT = ("__int__", "__innit__", "__inti__", "__Init__", "__INIT__", "__intit__")
_MAIN_GUARD = re.compile(r"""(__name__|["']__name__["'])==["'](_*main_*)["']""", re.I)


def loops_around(file: SourceFile, lines: range) -> list[Loop]:
    return slips.loops_around(parse(file), lines, ("while_statement",), ("for_statement",))


def find_slips(outlines: Sequence[Outline]) -> Iterator[Slip]:
    callables = {one.name for outline in outlines for one in outline.functions}
    callables |= {
        method.name
        for outline in outlines
        for declared in outline.classes
        for method in declared.methods
        if not method.is_property
    }
    callables -= {field.name for outline in outlines for declared in outline.classes for field in declared.fields}
    for file in (outline.file for outline in outlines if not outline.broken):
        for node in walk(parse(file)):
            if node.type == "function_definition":
                yield from _in_function(file, node)
            elif node.type == "class_definition":
                yield from _in_class(file, node)
            elif node.type == "if_statement":
                yield from _main_guard(file, node)
            elif node.type == "call":
                yield from _early_cast(file, node)
                yield from _fixed_seed(file, node)
            elif node.type in ("attribute", "identifier"):
                yield from _not_called(file, node, callables)
            elif node.type in ("import_statement", "import_from_statement"):
                yield from _other_name(file, node, outlines)


def _inside(function: Node) -> list[Node]:
    body = function.child_by_field_name("body")
    return list(walk(body, _SCOPES)) if body else []


def _early_cast(file: SourceFile, call: Node) -> Iterator[Slip]:
    product, cast = call.parent or call, "".join(text(call)[:60].split())
    if part(product, "operator") == "*" and re.fullmatch(r"int\((random\.)?random\(\)\)", cast):
        advice = "random() is below 1, so int() always makes it 0. Put the whole multiplication inside int(...)."
        finding = file.finding(line(call), "int() is applied before the multiplication", advice)
        mend = rewrite(product, f"int({text(product).replace(text(call), part(call, 'arguments'), 1)})")
        yield Slip(finding, "A random fraction is cast to a whole number before it is multiplied.", (mend,))


def _fixed_seed(file: SourceFile, call: Node) -> Iterator[Slip]:
    if re.fullmatch(r"(random\.)?(seed|Random)\(\s*\d+\s*\)", text(call)[:60]):
        advice = "A generator with a fixed seed draws the same numbers in every run. Take the seed out."
        finding = file.finding(line(call), "This fixes the seed", advice)
        yield Slip(finding, "The random generator has a fixed seed.", (rewrite_part(call, "arguments", "()"),))


def _main_guard(file: SourceFile, statement: Node) -> Iterator[Slip]:
    found = _MAIN_GUARD.fullmatch(part(statement, "condition").replace(" ", ""))
    if found and (found[1], found[2]) != ("__name__", "__main__"):
        advice = 'Write `if __name__ == "__main__":`, with two underscores on each side of both words.'
        finding = file.finding(line(statement), "This is never true, so the lines under it never run", advice)
        mend = rewrite_part(statement, "condition", '__name__ == "__main__"')
        yield Slip(finding, 'The test `__name__ == "__main__"` is misspelt.', (mend,), certain=True)


def _not_called(file: SourceFile, node: Node, callables: set[str]) -> Iterator[Slip]:
    name, parent = part(node, "attribute") or text(node), node.parent
    if name not in callables or parent is None:
        return
    alone = parent.type == "expression_statement" and not file.path.endswith(".ipynb")
    tested = parent.type in ("if_statement", "while_statement", "not_operator") and node.type == "attribute"
    handed = node.type == "attribute" and parent.type in ("argument_list", "return_statement", "interpolation")
    if alone or tested or handed:
        finding = file.finding(line(node), f"This names {name}, but does not call it", f"To call it, write {name}().")
        mend = rewrite(node, f"{text(node)}()")
        yield Slip(finding, f"{name} is named without its brackets, so it is not called.", (mend,), certain=alone)


def _other_name(file: SourceFile, statement: Node, outlines: Sequence[Outline]) -> Iterator[Slip]:
    wanted = (part(statement, "module_name") or part(statement, "name")).partition(" ")[0]
    stems = {PurePosixPath(one.file.path).stem.casefold(): one.file.path for one in outlines if one.file is not file}
    for stem in difflib.get_close_matches(wanted.casefold(), stems, n=1):
        advice = f"You handed in {stems[stem]}. A module's name is its file's name without .py, capitals included."
        finding = file.finding(line(statement), f"This needs a file named {wanted}.py", advice)
        right = PurePosixPath(stems[stem]).stem
        is_plain = statement.type == "import_statement" and " as " not in text(statement)
        words = text(statement).replace(f" {wanted}", f" {right} as {wanted}" if is_plain else f" {right}", 1)
        cause = "A module is imported under another name than its file's."
        yield Slip(finding, cause, (rewrite(statement, words),), clues=(wanted, "ModuleNotFoundError"))


def _in_class(file: SourceFile, declared: Node) -> Iterator[Slip]:
    methods = {part(one, "name"): one for one in parts(declared.child_by_field_name("body")) if one.type == _SCOPES[0]}
    for name, method in methods.items():
        bare = "init" if name in _MISSPELT_INIT else name.strip("_")
        right = f"__{bare}__"
        marked = name.startswith("_") and (name.endswith("_") or bare == "init")
        takes_more = len(parts(method.child_by_field_name("parameters"))) > 1 or "self." in part(method, "body")[:8]
        if bare in _SPECIAL and marked and right not in methods and (name != "__int__" or takes_more):
            advice = f"Write {right} in place of {name}, with two underscores on each side."
            finding = file.finding(line(method), f"Python never calls {name}", advice)
            mend = rewrite_part(method, "name", right)
            yield Slip(
                finding, f"{right} is misspelt.", (mend,), certain=f".{name}(" not in file.text, is_declaration=True
            )
        yield from _lost_attributes(file, method, declared)


def _lost_attributes(file: SourceFile, method: Node, declared: Node) -> Iterator[Slip]:
    inside = _inside(method)
    uses = [text(node) for node in inside if node.type == "identifier"]
    for node in (node for node in inside if node.type == "assignment"):
        name = part(node, "left")
        unused = uses.count(name) == 1 or part(node, "right") in (name, f"self.{name}")
        attribute = rf"self\.{re.escape(name)}\b"
        assigned = attribute + r"\s*(:[^=\n]*)?=(?!=)"
        wanted = re.search(attribute, text(declared)) or part(method, "name") == "__init__"
        if name.isidentifier() and unused and wanted and not re.search(assigned, text(method)):
            advice = f"It is gone when the method ends. To keep it in the object, assign to self.{name}."
            finding = file.finding(line(node), f"This sets a local variable, not self.{name}", advice)
            value = name if part(node, "right") == f"self.{name}" else part(node, "right")
            is_only_read = re.search(attribute, text(declared)) and not re.search(assigned, file.text)
            mend = rewrite(node, f"self.{name} = {value}")
            yield Slip(finding, f"{name} is set without self.", (mend,), certain=bool(is_only_read))


def _in_function(file: SourceFile, function: Node) -> Iterator[Slip]:
    name, inside = part(function, "name"), _inside(function)
    yield from _extended_with_item(file, inside)
    if any(node.type == "yield" for node in inside) or name.startswith("__"):
        return
    returns = [node for node in inside if node.type == "return_statement"]
    returned = [text(value) for node in returns for value in parts(node)]
    last = [node for node in inside if node.type == "expression_statement" and parts(node.parent)[-1] == node]
    printed = {node: found[1] for node in last if (found := re.fullmatch(r"print\s*(\(.+\))", text(node), re.S))}
    printed |= {node: text(node).partition("print")[2] for node in returns if text(node).startswith("return print(")}
    body = parts(function.child_by_field_name("body"))
    if printed and all(value.startswith("print(") for value in returned):
        advice = "Printing shows a value, but the caller gets None. Use return to hand the value back."
        finding = file.finding(line(function), f"{name} prints, and returns nothing", advice)
        mend = tuple(rewrite(node, f"return {value}") for node, value in printed.items())
        cause = f"{name} prints its result instead of returning it."
        silence = tuple(edit._replace(text="return") for edit in mend)
        yield Slip(finding, cause, mend, silence, clues=("None",), gives_nothing=name, is_declaration=True)
    elif not returned and body and body[-1].type == "expression_statement":
        target = part(parts(body[-1])[0], "left") if "assignment" in parts(body[-1])[0].type else ""
        advice = f"So its caller gets None. {f'To hand {target} back, return it.' if target else 'Put return here.'}"
        finding = file.finding(line(body[-1]), f"{name} ends here, with no return", advice)
        words = f"{text(body[-1])}; return {target}" if target else f"return {text(body[-1])}"
        yield Slip(finding, f"{name} has no return.", (rewrite(body[-1], words),), clues=("None",), gives_nothing=name)
    elif returned:
        dropped = [node for node in last if re.match(rf"(self\.)?{re.escape(name)}\(", text(node))]
        for node in dropped:
            advice = "The value that this call gives is dropped. Put return before it."
            finding = file.finding(line(node), f"{name} calls itself here, with no return", advice)
            mend = (rewrite(node, f"return {text(node)}"),)
            yield Slip(
                finding, f"{name} drops the result of calling itself.", mend, clues=("None",), gives_nothing=name
            )


def _extended_with_item(file: SourceFile, inside: Sequence[Node]) -> Iterator[Slip]:
    assigned = [node for node in inside if node.type == "assignment"]
    lists = {part(node, "left") for node in assigned if part(node, "right") in ("[]", "list()")}
    for node in (node for node in inside if node.type == "augmented_assignment"):
        name, value = part(node, "left"), part(node, "right")
        is_several = value.startswith(("[", "list(")) or value.endswith(",")
        if name in lists and part(node, "operator") == "+=" and not is_several:
            advice = f"+= adds each item or letter of the right side. To add it as one item, use {name}.append(...)."
            finding = file.finding(line(node), f"{name} is a list", advice)
            yield Slip(finding, "+= is used to add one item to a list.", (rewrite(node, f"{name}.append({value})"),))
