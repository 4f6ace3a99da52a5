"""Rewrites of a submission that change nothing about what it does. Each takes and gives files by their paths."""

import ast
import re
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath
from random import Random

from grader.intake.submission import SourceFile
from grader.languages.java.source import syntax as java
from grader.languages.python.source import syntax as python
from grader.source.syntax import text, walk

REMARKS = ("TODO: tidy up", "while True: print(random.seed(1))", "class Old { public int n; }", 'It said "}" → café')
WRAPPERS = ("Lab 3 (final)/", "src/", "ada/week.3/", "tests/", "old/work/", "model/")
UNUSED_FOLDERS = ("scratch", "zoo", "archive", "examples")
STRINGS = ("string", "string_literal", "text_block", "block_comment")


@dataclass
class Rewriter:
    language: str
    supplied: set[str]
    """The texts of the supplied files."""
    random: Random

    def import_styles(self, files):
        return self._own(files, self._java_imports if self.language == "java" else self._python_imports)

    def comments_and_layout(self, files):
        return self._own(files, self._laid_out)

    def renamed_locals(self, files):
        return self._own(files, self._java_locals if self.language == "java" else self._python_locals)

    def reordered_methods(self, files):
        return self._own(files, self._reordered)

    def reformatted_supplied_files(self, files):
        def formatted(path, source):
            return self._laid_out(path, source if self.language == "java" else ast.unparse(ast.parse(source)) + "\n")

        return {path: formatted(path, source) if source in self.supplied else source for path, source in files.items()}

    def unused_namesakes(self, files):
        folder, unused = self.random.choice(UNUSED_FOLDERS), {}
        for path in self.random.sample(sorted(files), self.random.randint(1, len(files))):
            name, stem = PurePosixPath(path).name, PurePosixPath(path).stem
            if self.language == "java":
                member = self.random.choice(["int x;", "public static void main(String[] a) { System.out.print(1); }"])
                unused[f"{folder}/{name}"] = f"package {folder};\npublic class {stem} {{ {member} }}\n"
            else:
                declared = f"class {stem.title().replace('_', '')}:\n    x = 1\n"
                unused[f"{folder}/{name}"] = self.random.choice([declared, "print(1)\n"])
        return files | unused

    def wrapper_folder(self, files):
        wrapper = self.random.choice(WRAPPERS)
        return {wrapper + path: source for path, source in files.items()}

    def _own(self, files, rewrite):
        return {path: source if source in self.supplied else rewrite(path, source) for path, source in files.items()}

    def _parse(self, source):
        return (java if self.language == "java" else python).parse(SourceFile("", source))

    def _laid_out(self, path, source):
        if self.language == "java" and self.random.random() < 0.5:
            braces = [node for node in walk(self._parse(source)) if node.type == "{" and node.parent.type == "block"]
            source = edited(source, [(node.start_byte, node.start_byte, "\n") for node in braces])
        nodes = [node for node in walk(self._parse(source)) if node.type in STRINGS]
        inside = {row for node in nodes for row in range(node.start_point[0] + 1, node.end_point[0] + 1)}
        indent, opener = self.random.choice(["\t", "  ", " " * 8]), "//" if self.language == "java" else "#"
        lines = []
        for row, line in enumerate(source.split("\n")):
            if row not in inside:
                line = re.sub(r"^(?: {4})+", lambda found: indent * (len(found[0]) // 4), line)
                is_free = not lines or not lines[-1].endswith("\\")
                if is_free and self.random.random() < 0.2:
                    lines += [f"{line.removesuffix(line.lstrip())}{opener} {self.random.choice(REMARKS)}"]
                elif is_free and not line:
                    lines += [""]
            lines.append(line)
        return "\n".join(lines)

    def _reordered(self, path, source):
        lines, edits = source.split("\n"), {}
        for body in walk(self._parse(source)):
            if body.type == "class_body" or (body.type == "block" and body.parent.type == "class_definition"):
                kinds = ("method_declaration", "function_definition", "decorated_definition")
                methods = [one for one in body.children if one.type in kinds and ".setter" not in text(one)]
                spans = [whole_lines(one, lines) for one in methods if "@property" not in text(one)]
                spans = [span for span in spans if span and edits.keys().isdisjoint(span)]
                for span, other in zip(spans, self.random.sample(spans, len(spans)), strict=True):
                    edits |= {row: [] for row in span} | {span[0]: [lines[row] for row in other]}
        return "\n".join(new for row, line in enumerate(lines) for new in edits.get(row, [line]))

    def _java_imports(self, path, source):
        root, edits = self._parse(source), []
        for node in (one for one in root.children if re.fullmatch(r"import [a-z.]+\.[A-Z]\w*;", text(one))):
            package, _, name = text(node)[len("import ") : -1].rpartition(".")
            if self.random.random() < 0.5 or package.partition(".")[0] in map(text, mentions(root)):
                edits.append(replaced(node, f"import {package}.*;"))
            else:
                named = [one for one in mentions(root) if text(one) == name]
                edits += [replaced(node, ""), *(replaced(one, f"{package}.{name}") for one in named)]
        return edited(source, edits)

    def _python_imports(self, path, source):
        root, edits = self._parse(source), []
        package = ".".join(PurePosixPath(path).parts[:-1])
        for node in root.children if not path.endswith("__init__.py") else ():
            if whole := re.fullmatch(r"import (\w+)", text(node)):
                statement, names = f"import {whole[1]} as {whole[1]}_lib", {whole[1]: f"{whole[1]}_lib"}
            elif some := re.fullmatch(r"from ([a-z.][\w.]*) import (\w+(?:, \w+)*)", text(node)):
                module = some[1]
                if module.startswith(".") and f"from {package}." not in source:
                    continue  # Nothing shows which folder Python is started in.
                if module.startswith(".") or (module.startswith(f"{package}.") and self.random.random() < 0.5):
                    other = (package + module).rstrip(".") if module[0] == "." else module.removeprefix(package)
                    statement, names = f"from {other} import {some[2]}", {}
                elif self.random.random() < 0.5 and (module in sys.stdlib_module_names or some[2].istitle()):
                    alias = f"{module.replace('.', '_')}_{node.start_byte}"
                    statement = f"import {module} as {alias}"
                    names = {name: f"{alias}.{name}" for name in some[2].split(", ")}
                else:
                    names = {name: f"{name}_" for name in some[2].split(", ")}
                    statement = f"from {module} import {', '.join(f'{name} as {new}' for name, new in names.items())}"
            else:
                continue
            named = [one for one in mentions(root) if text(one) in names]
            edits += [replaced(node, statement), *(replaced(one, names[text(one)]) for one in named)]
        return edited(source, edits)

    def _java_locals(self, path, source):
        edits = []
        for node in walk(self._parse(source)):
            if node.type == "variable_declarator" and node.parent.type == "local_variable_declaration":
                name = text(node.child_by_field_name("name"))
                later = [one for one in mentions(node.parent.parent) if one.start_byte >= node.start_byte]
                edits += [replaced(one, f"v{node.start_byte}") for one in later if text(one) == name]
        return edited(source, edits)

    def _python_locals(self, path, source):
        edits = []
        for function in walk(self._parse(source), ("function_definition",)):
            if function.type == "function_definition" and "global " not in text(function):
                binding = [one for one in walk(function) if one.type in ("assignment", "for_statement")]
                names = {text(one.child_by_field_name("left")) for one in binding}
                names -= set(map(text, mentions(function.child_by_field_name("parameters"))))
                named = [one for one in mentions(function.child_by_field_name("body")) if text(one) in names]
                edits += [replaced(one, f"v{sorted(names).index(text(one))}") for one in named]
        return edited(source, edits)


def mentions(node):
    """The identifiers that name a variable, a class or a module, and not a member or an argument of something else."""
    for one in walk(node, ("import_declaration", "package_declaration", *python.IMPORTS)):
        if one.type in ("identifier", "type_identifier"):
            parent = one.parent
            is_name = parent.type != "variable_declarator" and one == parent.child_by_field_name("name")
            follows = one.prev_sibling is not None and one.prev_sibling.type in (".", "::")
            if not follows and (not is_name or parent.type.endswith("annotation")):
                yield one


def whole_lines(method, lines):
    """A method's lines with the comments above it, or None if it shares a line."""
    (first, start), (last, end) = method.start_point, method.end_point
    if lines[first][:start].strip() or lines[last].encode()[end:].strip():
        return None
    while lines[first - 1].lstrip().startswith(("#", "//", "/*", "*")):
        first -= 1
    return range(first, last + 1)


def replaced(node, new):
    return node.start_byte, node.end_byte, new


def edited(source, edits):
    data = source.encode()
    for start, end, new in sorted(edits, reverse=True):
        data = data[:start] + new.encode() + data[end:]
    return data.decode()
