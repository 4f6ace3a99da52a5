"""What beginners write in Java by mistake, and javac accepts."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.languages.java.source.syntax import modifiers, parse
from grader.source import slips
from grader.source.outline import Outline
from grader.source.slips import SAME_DRAW, Loop, Slip, gave_nothing, word
from grader.source.syntax import line, part, parts, text, walk

_FRACTION = re.compile(r"Math\.random\(\)|.*\.next(Double|Float)\(\)")
_INNER = ("class_body", "lambda_expression")


def loops_around(file: SourceFile, lines: range) -> list[Loop]:
    root, counted = parse(file), ("for_statement", "enhanced_for_statement")
    aimless = {line(node) for node in walk(root) if node.type == "for_statement" and not _tests_its_counter(node)}
    loops = slips.loops_around(root, lines, ("while_statement", "do_statement"), counted)
    return [Loop(loop.line, loop.counted and loop.line not in aimless) for loop in loops]


def _tests_its_counter(loop: Node) -> bool:
    stepped = {name for step in loop.children_by_field_name("update") for name in re.findall(r"\w+", text(step))}
    return bool(stepped & set(re.findall(r"\w+", part(loop, "condition"))))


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
    multiplied = parent is not None and part(parent, "operator") == "*"
    if part(cast, "type") in ("int", "long") and multiplied and _FRACTION.fullmatch(draw) and "*" not in draw:
        advice = f"{draw} is below 1, so the cast always makes it 0. Put brackets round the whole multiplication."
        finding = file.finding(line(cast), "The cast happens before the multiplication", advice)
        yield Slip(finding, "A random fraction is cast to a whole number before it is multiplied.", (SAME_DRAW,))


def _fixed_seed(file: SourceFile, made: Node) -> Iterator[Slip]:
    if part(made, "type").endswith("Random") and re.fullmatch(r"\(\s*\d+[lL]?\s*\)", part(made, "arguments")):
        advice = "A generator with a fixed seed draws the same numbers in every run. Leave the brackets empty."
        finding = file.finding(line(made), "This number is a seed, and no limit", advice)
        yield Slip(finding, "The random generator has a fixed seed.", (SAME_DRAW,), certain=False)


def _empty_body(file: SourceFile, statement: Node) -> Iterator[Slip]:
    body = statement.child_by_field_name("consequence") or statement.child_by_field_name("body")
    following = statement.next_named_sibling
    if body and body.type == ";" and following and following.type == "block":
        keyword = statement.type.removesuffix("_statement")
        advice = f"The block after it does not belong to the {keyword}. Take the semicolon out."
        finding = file.finding(line(statement), f"The semicolon ends this {keyword}", advice)
        signs = ("for ever",) if keyword == "while" else (word(_method_around(statement)),)
        yield Slip(finding, f"A semicolon follows the condition of the {keyword}.", signs)


def _method_around(node: Node | None) -> str:
    while node and node.type not in ("method_declaration", "constructor_declaration"):
        node = node.parent
    return part(node, "name") if node else "?"


def _in_class(file: SourceFile, declared: Node) -> Iterator[Slip]:
    owner, members = part(declared, "name"), parts(declared.child_by_field_name("body"))
    making = rf"We tried (new )?{re.escape(owner)}\(|has no (class|constructor) named {re.escape(owner)}\b"
    if "abstract" in modifiers(declared):
        advice = f"Take the word abstract out, so that `new {owner}(...)` is allowed."
        finding = file.finding(line(declared), f"{owner} is abstract, so no {owner} can be made", advice)
        yield Slip(finding, f"{owner} is declared abstract.", (f"{making}|InstantiationException",), certain=False)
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
            yield from _in_method(file, owner, member, making, unset | assigned)
            yield from _strings_by_identity(file, member, fields)
        if member.type in ("method_declaration", "constructor_declaration"):
            yield from _hidden_fields(file, member, set(fields), unset)


def _in_method(file: SourceFile, owner: str, method: Node, making: str, fields: set[str]) -> Iterator[Slip]:
    name, at, is_void = part(method, "name"), line(method), part(method, "type") == "void"
    if name == owner and is_void:
        advice = "A constructor has no return type. Take the word void out."
        finding = file.finding(at, "With void, this is an ordinary method, which `new` never runs", advice)
        sign = "|".join([making, *(word(field) for field in sorted(fields))])
        yield Slip(finding, f"The constructor of {owner} is declared void.", (sign,))
    if "static" not in modifiers(method):
        called = rf"We tried {re.escape(owner)}\.{re.escape(name)}\("
        advice = f"We call it on the class, with no {owner} object. Add the word static."
        finding = file.finding(at, f"{name} is not static", advice)
        yield Slip(finding, f"{name} is not static.", (called,), certain=False)
    if is_void and re.search(r"System\.out\.print", part(method, "body")):
        advice = "Printing gives nothing to the caller. Give the method a return type, and use return."
        finding = file.finding(at, f"{name} prints, and returns nothing", advice)
        yield Slip(finding, f"{name} prints its result instead of returning it.", gave_nothing(name, "null"), False)


def _strings_by_identity(file: SourceFile, method: Node, fields: dict[str, Node]) -> Iterator[Slip]:
    named = {f"this.{name}": node for name, node in fields.items()} | fields | _locals(method)
    types = {name: part(node, "type") or part(node.parent or node, "type") for name, node in named.items()}
    strings = {name for name in types if types[name] == "String"}
    for node in walk(method, _INNER):
        sides = {part(node, "left"), part(node, "right")} if part(node, "operator") in ("==", "!=") else set()
        if sides & strings and "null" not in sides and ".equals(" not in part(method, "body"):
            advice = "Two strings with the same characters can be different objects. Compare them with equals."
            finding = file.finding(line(node), "This asks whether two strings are the very same object", advice)
            signs = (rf"{word(part(method, 'name'))}.*\b(null|false|true)\b",)
            yield Slip(finding, "Strings are compared with == or !=.", signs, certain=False)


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
            yield Slip(finding, f"A local variable hides the field {name}.", (word(name),), certain=unused)
    for node in walk(method, _INNER):
        if node.type != "assignment_expression" or part(node, "operator") != "=":
            continue
        left, right = part(node, "left"), part(node, "right")
        if left in own and left in fields and right in (left, f"this.{left}") and f"this.{left} =" not in text(method):
            advice = f"{left} alone is the parameter. To set the field, write this.{left} on the left."
            finding = file.finding(line(node), f"This does not set the field {left}", advice)
            yield Slip(finding, f"A parameter hides the field {left}, which is never set.", (word(left),))
