"""One submission as a suite's checks see it. Nothing runs until a check asks."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.suites import SuiteRequest
from grader.running.failures import Failure
from grader.running.run import Reply
from grader.running.tracing import Windows
from grader.source.outline import Outline
from grader.suites.events import End, Forgery
from grader.suites.failure_context import SuiteScene
from grader.suites.feedback import explain, forged
from grader.suites.hosts import SuiteHosts
from grader.suites.listing import Listed
from grader.suites.own_test_feedback import own_test_failure
from grader.suites.session import Outcome, SuiteSession
from grader.suites.tracing import can_be_traced, trace_tests

Verdict = tuple[Failure, SuiteScene] | None
"""None for a pass."""


class SuiteWork:
    def __init__(self, hosts: SuiteHosts, asked: SuiteRequest, seed: int, tests: Sequence[Listed]) -> None:
        self.forgeries: set[Forgery] = set()
        """The kinds that have cost a test its pass."""
        self._hosts = hosts
        self._asked = asked
        self._seed = seed
        self._tests = tests
        self._open = ExitStack()
        self._session: SuiteSession | None = None
        self._failed: dict[str, Outcome] = {}
        self._traces: dict[str, Sequence[Reply]] | None = None
        self._windows: Windows = ()
        self._offered: dict[str, bytes] = {}
        self._tried: dict[tuple[SourceFile, ...], list[Verdict]] = {}

    def verdict(self, test: Listed) -> Verdict:
        if self._session is None:
            keys = [one.key for one in self._tests]
            self._session = self._open.enter_context(self._hosts.session(self._asked, self._seed, keys))
        session, outcome = self._session, self._session.outcome(test.key)
        if isinstance(outcome, End) and outcome.status == "passed" and outcome.forgery and not test.unguarded:
            self.forgeries.add(outcome.forgery)
            return forged(outcome.forgery, test, outcome.changed)
        if isinstance(outcome, End) and outcome.is_pass:
            return None
        tests = self._hosts.outlines(tuple(session.built.test_origins.values()))
        failure, scene = explain(outcome, test, session, tests)
        if outcome and not self._asked.setup.starts_programs and can_be_traced(outcome, test.key):
            self._failed[test.key] = outcome
            scene = replace(scene, key=test.key, compared=outcome.compared if isinstance(outcome, End) else None)
        return failure, scene

    @property
    def origins(self) -> Mapping[str, SourceFile]:
        """The files of the work, by what the suite's host calls them."""
        return self._session.built.build.origins if self._session else {}

    def traced(self, key: str, origins: Sequence[str], windows: Windows) -> Sequence[Reply] | None:
        """The replies during a failed test. The first call traces all that have failed, since a start is costly."""
        assert self._session
        if self._traces is None:
            self._traces = trace_tests(self._session, self._failed, origins, windows)
            self._windows = windows
        if windows == self._windows:
            return self._traces.get(key)
        return trace_tests(self._session, {key: self._failed[key]}, origins, windows).get(key)

    def own_tests_on(self, subject: Sequence[SourceFile]) -> list[Verdict]:
        """The roles are swapped: the student wrote the tests, and `subject` is the assignment's. Skips are left out."""
        if tuple(subject) not in self._tried:
            outlines = outlines_of(self._hosts.language, subject)
            layout = self._hosts.support.layout_of(outlines)
            request = replace(self._asked.request, classes=tuple(layout), main=None, supplied=())
            work = self._hosts.toolchain.build([one.file for one in outlines], request)
            asked = SuiteRequest(work, outlines, request, self._own_tests(layout), layout, switch_on=False)
            with self._hosts.session(asked, self._seed) as session:
                outcomes = [one for one in session.explore() if not (isinstance(one, End) and one.status == "skipped")]
                self._tried[tuple(subject)] = [self._own_verdict(one, session) for one in outcomes]
        return self._tried[tuple(subject)]

    def _own_tests(self, layout: Mapping[str, str]) -> dict[str, bytes]:
        support = self._hosts.support
        chosen = [*self._built, *(one for one in self._asked.outlines if support.is_test(one.file))]
        own = [one.file for one in chosen if layout.keys().isdisjoint(support.layout_of([one]))]
        helpers = [one for one in self._asked.outlines if support.helps_tests(one.file)]
        own[:0] = [one.file for one in helpers if layout.keys().isdisjoint(support.layout_of([one]))]
        return {**self._asked.files, **{file.path.rpartition("/")[2]: file.text.encode() for file in own}}

    def _own_verdict(self, outcome: Outcome, session: SuiteSession) -> Verdict:
        return None if isinstance(outcome, End) and outcome.status == "passed" else own_test_failure(outcome, session)

    def on_files(self, files: Mapping[str, bytes], tests: Sequence[Listed]) -> "SuiteWork":
        """The same work, for these tests in a folder that holds only these files."""
        return SuiteWork(self._hosts, replace(self._asked, files=files), self._seed, tests)

    def found_keys(self) -> set[str]:
        with self._hosts.session(self._asked, self._seed) as session:
            return {one.key if isinstance(one, End) else one.at.key for one in session.explore()}

    def offer_for_drawing(self, files: Mapping[str, bytes]) -> None:
        """Put files that a check gave to a run beside the programs whose figures are shown."""
        self._offered.update(files)

    @property
    def _built(self) -> list[Outline]:
        return outlines_of(self._hosts.language, self._asked.work.sources)

    @cached_property
    def ending(self) -> SuiteSession | None:
        """The session that holds the figures."""
        if not self._session and self._hosts.support.draws(self._built):
            asked = replace(self._asked, files={**self._offered, **self._asked.files})
            self._session = self._open.enter_context(self._hosts.session(asked, self._seed))
            self._session.draw()
        return self._session

    def close(self) -> None:
        self._open.close()
