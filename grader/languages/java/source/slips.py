"""What beginners write in Java by mistake, and javac accepts."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source.syntax import modifiers, parse
from grader.source import slips
from grader.source.outline import Outline
from grader.source.slips import Edit, Loop, Slip, rewrite, rewrite_part
from grader.source.syntax import child, line, part, parts, text, walk

_FRACTION = re.compile(r"Math\.random\(\)|.*\.next(Double|Float)\(\)")
_CHANGES = ("assignment_expression", "update_expression")
_INNER = ("class_body", "lambda_expression")


def loops_around(file: SourceFile, lines: range) -> list[Loop]:
    root, counted = parse(file), ("for_statement", "enhanced_for_statement")
    aimless = {line(node) for node in walk(root) if node.type == "for_statement" and not _tests_its_counter(node)}
    loops = slips.loops_around(root, lines, ("while_statement", "do_statement"), counted)
    return [Loop(loop.line, loop.counted and loop.line not in aimless) for loop in loops]


def _tests_its_counter(loop: Node) -> bool:
    """It steps by a constant towards the bound of its condition, and its body leaves the counter alone."""
    steps = " ".join(text(step) for step in loop.children_by_field_name("update"))
    changed = {text(node.named_children[0]) for node in walk(loop.children[-1]) if node.type in _CHANGES}
    tested = re.match(r"(\w+)\s*([<>])[^|]*$", part(loop, "condition"))
    if not tested or tested[1] in changed:
        return False
    counter, sign = tested[1], r"\+" if tested[2] == "<" else "-"
    return bool(re.search(rf"\b{counter}\s*{sign}({sign}|=\s*[1-9])|{sign}{sign}{counter}\b", steps))


def find_slips(outlines: Sequence[Outline]) -> Iterator[Slip]:
    for file in (outline.file for outline in outlines if not outline.broken):
        for node in walk(parse(file)):
            if node.type == "cast_expression":
                yield from _early_cast(file, node)
            elif node.type == "object_creation_expression":
                yield from _fixed_seed(file, node)
            elif node.type == "class_declaration":
                yield from _in_class(file, node)
            elif node.type in ("if_statement", "while_statement"):
                yield from _empty_body(file, node)


def _early_cast(file: SourceFile, cast: Node) -> Iterator[Slip]:
    draw, parent = part(cast, "value").strip(), cast.parent
    while draw.startswith("(") and _FRACTION.fullmatch(draw[1:-1].strip()):
        draw = draw[1:-1].strip()
    if parent is None or part(parent, "operator") != "*":
        return
    if part(cast, "type") in ("int", "long") and _FRACTION.fullmatch(draw) and "*" not in draw:
        advice = f"{draw} is below 1, so the cast always makes it 0. Put brackets round the whole multiplication."
        finding = file.finding(line(cast), "The cast happens before the multiplication", advice)
        mend = rewrite(parent, f"({part(cast, 'type')}) ({text(parent).replace(text(cast), draw, 1)})")
        yield Slip(finding, "A random fraction is cast to a whole number before it is multiplied.", (mend,))


def _fixed_seed(file: SourceFile, made: Node) -> Iterator[Slip]:
    if part(made, "type").endswith("Random") and re.fullmatch(r"\(\s*\d+[lL]?\s*\)", part(made, "arguments")):
        advice = "A generator with a fixed seed draws the same numbers in every run. Leave the brackets empty."
        finding = file.finding(line(made), "This number is a seed, and no limit", advice)
        yield Slip(finding, "The random generator has a fixed seed.", (rewrite_part(made, "arguments", "()"),))


def _empty_body(file: SourceFile, statement: Node) -> Iterator[Slip]:
    body = statement.child_by_field_name("consequence") or statement.child_by_field_name("body")
    following = statement.next_named_sibling
    if body and body.type == ";" and following and following.type == "block":
        keyword = statement.type.removesuffix("_statement")
        advice = f"The block after it does not belong to the {keyword}. Take the semicolon out."
        finding = file.finding(line(statement), f"The semicolon ends this {keyword}", advice)
        yield Slip(finding, f"A semicolon follows the condition of the {keyword}.", (rewrite(body, ""),), certain=True)


def _in_class(file: SourceFile, declared: Node) -> Iterator[Slip]:
    owner, members = part(declared, "name"), parts(declared.child_by_field_name("body"))
    if word := child(child(declared, "modifiers") or declared, "abstract"):
        advice = f"Take the word abstract out, so that `new {owner}(...)` is allowed."
        finding = file.finding(line(declared), f"{owner} is abstract, so no {owner} can be made", advice)
        yield Slip(
            finding,
            f"{owner} is declared abstract.",
            (rewrite(word, ""),),
            clues=("InstantiationException",),
            is_declaration=True,
        )
    fields = {
        part(declarator, "name"): declarator
        for member in members
        if member.type == "field_declaration"
        for declarator in member.children_by_field_name("declarator")
    }
    assigned = {
        part(node, "left").removeprefix("this.")
        for node in walk(declared)
        if node.type == "assignment_expression" and not _sets_a_local(node)
    }
    unset = {name for name, declarator in fields.items() if name not in assigned and not part(declarator, "value")}
    for member in members:
        if member.type == "method_declaration":
            yield from _in_method(file, owner, member)
            yield from _strings_by_identity(file, member, fields)
        if member.type in ("method_declaration", "constructor_declaration"):
            yield from _hidden_fields(file, member, set(fields), unset)


def _in_method(file: SourceFile, owner: str, method: Node) -> Iterator[Slip]:
    name, returned = part(method, "name"), part(method, "type")
    at = line(method.child_by_field_name("name") or method)
    if name == owner and returned == "void":
        advice = "A constructor has no return type. Take the word void out."
        finding = file.finding(at, "With void, this is an ordinary method, which `new` never runs", advice)
        mend = (rewrite_part(method, "type", ""),)
        yield Slip(finding, f"The constructor of {owner} is declared void.", mend, certain=True, is_declaration=True)
    elif "static" not in modifiers(method):
        advice = f"We call it on the class, with no {owner} object. Add the word static."
        finding = file.finding(at, f"{name} is not static", advice)
        mend = (rewrite_part(method, "type", f"static {returned}"),)
        yield Slip(finding, f"{name} is not static.", mend, clues=(name,), is_declaration=True, hides_a_member=True)
    if returned == "void" and (returns := list(_prints_as_returns(method))):
        advice = "Printing gives nothing to the caller. Give the method a return type, and use return."
        finding = file.finding(at, f"{name} prints, and returns nothing", advice)
        end = method.end_point[0], method.end_point[1] - 1
        edits = (rewrite_part(method, "type", "Object"), *returns, Edit(end, end, "return null;"))
        cause = f"{name} prints its result instead of returning it."
        silence = tuple(edit._replace(text="{}") for edit in returns)
        yield Slip(finding, cause, edits, silence, clues=(name, "null"), gives_nothing=name, is_declaration=True)


def _prints_as_returns(method: Node) -> Iterator[Edit]:
    """For each print that ends its block. With `if (true)`, javac finds nothing after it unreachable."""
    for node in (node for node in walk(method, _INNER) if node.type == "expression_statement"):
        printed = re.fullmatch(r"System\.out\.print(?:ln)?\s*(\(.+\))\s*;", text(node), re.S)
        if printed and (parts(node.parent)[-1] == node or (node.parent or node).type == "if_statement"):
            yield rewrite(node, f"{{ if (true) return {printed[1]}; }}")


def _strings_by_identity(file: SourceFile, method: Node, fields: dict[str, Node]) -> Iterator[Slip]:
    named = {f"this.{name}": node for name, node in fields.items()} | fields | _locals(method)
    types = {name: part(node, "type") or part(node.parent or node, "type") for name, node in named.items()}
    strings = {name for name in types if types[name] == "String"}
    for node in walk(method, _INNER):
        left, operator, right = (part(node, name) for name in ("left", "operator", "right"))
        are_strings = {left, right} & strings or any(side.type == "string_literal" for side in parts(node))
        if operator in ("==", "!=") and are_strings and "null" not in (left, right):
            advice = "Two strings with the same characters can be different objects. Compare them with equals."
            finding = file.finding(line(node), "This asks whether two strings are the very same object", advice)
            yield Slip(finding, "Strings are compared with == or !=.", (_with_equals(node),))


def _with_equals(comparison: Node) -> Edit:
    negation = "!" if part(comparison, "operator") == "!=" else ""
    sides = f"{part(comparison, 'left')}, {part(comparison, 'right')}"
    return rewrite(comparison, f"{negation}java.util.Objects.equals({sides})")


def _locals(method: Node) -> dict[str, Node]:
    """Its parameters and variables."""
    kinds = ("formal_parameter", "variable_declarator")
    return {part(node, "name"): node for node in walk(method, _INNER) if node.type in kinds}


def _sets_a_local(assignment: Node) -> bool:
    method: Node | None = assignment
    while method and method.type not in ("method_declaration", "constructor_declaration"):
        method = method.parent
    return method is not None and part(assignment, "left") in _locals(method)


def _hidden_fields(file: SourceFile, method: Node, fields: set[str], unset: set[str]) -> Iterator[Slip]:
    own = _locals(method)
    uses = [text(node) for node in walk(method) if node.type == "identifier"]
    for name, node in own.items():
        unused = uses.count(name) == 1
        declares = node.type == "variable_declarator" and part(node, "value")
        if declares and name in fields and (unused or name in unset) and f"this.{name}" not in text(method):
            advice = f"The field {name} is not changed. To set the field, leave the type out of this line."
            finding = file.finding(line(node), f"This makes a new local variable, which hides the field {name}", advice)
            mend = rewrite_part(node.parent or node, "type", "")
            yield Slip(finding, f"A local variable hides the field {name}.", (mend,), certain=unused)
    for node in walk(method, _INNER):
        if node.type != "assignment_expression" or part(node, "operator") != "=":
            continue
        left, right = part(node, "left"), part(node, "right")
        if left in own and left in fields and right in (left, f"this.{left}") and f"this.{left} =" not in text(method):
            advice = f"{left} alone is the parameter. To set the field, write this.{left} = {left}."
            finding = file.finding(line(node), f"This does not set the field {left}", advice)
            mend = rewrite(node, f"this.{left} = {left}")
            yield Slip(finding, f"A parameter hides the field {left}, which is never set.", (mend,), certain=True)
