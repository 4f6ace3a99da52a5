"""Cuts the hidden tests out of a suite's source files, with every definition that only they lead to."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from grader.intake.submission import SourceFile
from grader.languages.suite_file_parts import Definition
from grader.languages.suites import SuiteLanguage
from grader.suites.listing import Listed


def visible_sources(
    files: Mapping[str, bytes],
    visible: Sequence[Listed],
    hidden: Sequence[Listed],
    support: SuiteLanguage,
    called: Collection[str],
) -> dict[str, str]:
    """The new text of each source file. `called` holds the names that a solution may call on a test's objects."""
    texts = {path: data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n") for path, data in files.items()}
    sources = [SourceFile(path, text) for path, text in texts.items()]
    parsed = {file: found for file in sources if (found := support.definitions(file)) is not None}
    graph = _Graph({one: file.path for file, found in parsed.items() for one in found}, support.path_of_test)
    kept = graph.kept(visible, hidden, called)
    return {file.path: support.without(file, {*found} - kept) for file, found in parsed.items()}


class _Graph:
    """The definitions of all of a suite's files, and which of them name which."""

    def __init__(self, files: Mapping[Definition, str], path_of_test: Callable[[str], tuple[str, ...]]) -> None:
        self._files = files
        self._path_of_test = path_of_test
        self._by_name: dict[str, list[Definition]] = {}
        self._members: dict[Definition | None, list[Definition]] = {}
        for one in files:
            self._members.setdefault(one.parent, []).append(one)
            for name in one.binds:
                self._by_name.setdefault(name, []).append(one)
        self._named = {one: self._named_by(one) for one in files}

    def kept(self, visible: Sequence[Listed], hidden: Sequence[Listed], called: Collection[str]) -> set[Definition]:
        (own, inherited), needed = self._tests(hidden), _with_classes(set().union(*self._tests(visible)))
        hidden_parts = _with_classes(own | inherited)
        tests = {one for one in own | (inherited - needed) if one.kind != "class"}
        needed -= tests
        only_hidden = {test.file for test in hidden} - {test.file for test in visible}
        secret = hidden_parts | {one for one in self._members.get(None, ()) if self._files[one] in only_hidden}
        secret = self._named_from(secret - needed) - needed
        methods = {one for one in self._files if one.parent and one.kind == "function" and one.binds & {*called}}
        implicit = {one for one in self._files if one.implicit and (one.parent or self._files[one] not in only_hidden)}
        wanted = needed | methods | implicit
        kept = self._reachable_from(wanted, tests)
        for one in self._files:
            if one not in kept and one not in secret and one.kind != "docstring" and one.parent in kept | {None}:
                more = self._reachable_from({*kept, *wanted, one}, tests) - kept
                kept |= more if self._may_stay(one, more, kept, secret) else set()
        return kept

    def _may_stay(self, one: Definition, more: set[Definition], kept: set[Definition], secret: set[Definition]) -> bool:
        """Whether to keep what no test names, which brings `more` with it. It may act, as `maxDiff = None` does."""
        named = {other for added in more for other in self._named[added]}
        # A test passes over a list that nothing has filled, so what may fill one stays whatever it leads to.
        runs = one.registered or (one.kind == "statement" and not one.binds)
        fills = runs and any(other.kind == "statement" for other in self._named_from({one}) & kept)
        return fills or all(other.kind == "import" for other in (named - kept) & secret)

    def _tests(self, tests: Sequence[Listed]) -> tuple[set[Definition], set[Definition]]:
        """Where these tests are written: in their own classes, and in those that they may be inherited from."""
        own, inherited = set[Definition](), set[Definition]()
        for file, path in {(test.file, self._path_of_test(test.name)) for test in tests}:
            here = [one for one in self._files if one.path and file in ("", self._files[one])]
            if not (written := {one for one in here if one.path == path and one.kind != "class"}):
                inherited |= {one for one in self._by_name.get(path[-1], ()) if one.kind == "function"}
            own |= written | {one for one in here if one.kind == "class" and one.path == path[:-1]}
        return own, inherited

    def _named_by(self, user: Definition) -> list[Definition]:
        """A name means any member of that name, and its own file's definition, or else those of other files."""
        found = []
        for name in user.uses:
            outer = [one for one in self._by_name.get(name, ()) if not one.parent]
            here = [one for one in outer if self._files[one] == self._files[user] and user.kind != "import"]
            found += here or [one for one in outer if self._files[one] != self._files[user]]
            found += [one for one in self._by_name.get(name, ()) if one.parent]
        return [one for one in found if one is not user]

    def _named_from(self, roots: Collection[Definition]) -> set[Definition]:
        """The roots, and all that they or the members of their classes name, directly or not."""
        named, seen, waiting = set(roots), set[Definition](), list(roots)
        while waiting:
            if (one := waiting.pop()) not in seen:
                seen.add(one)
                named.update(self._named[one])
                waiting += [*self._named[one], *self._members.get(one, ())]
        return named

    def _reachable_from(self, roots: Iterable[Definition], hidden: Collection[Definition]) -> set[Definition]:
        """The roots and what they name. A member counts only once its class does, and a hidden test never."""
        found: set[Definition] = set()
        wanted = set(roots)
        while ready := [one for one in wanted - found if not one.parent or one.parent in found]:
            for one in ready:
                if one in hidden:
                    wanted.remove(one)
                else:
                    found.add(one)
                    wanted.update(self._named[one])
        return found


def _with_classes(definitions: Iterable[Definition]) -> set[Definition]:
    found: set[Definition] = set()
    for definition in definitions:
        one: Definition | None = definition
        while one:
            found.add(one)
            one = one.parent
    return found
