"""Opens suite sessions for one language, keeping warm what can serve the next submission too."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from grader.languages.capabilities import outlines_of
from grader.languages.language import Language
from grader.languages.registry import suite_support
from grader.languages.suites import SuiteRequest, SuiteToolchain
from grader.running.hosted.connection import Host
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.suites.session import SuiteSession


class SuiteHosts:
    def __init__(self, language: Language, toolchain: SuiteToolchain, isolation: Isolation, limits: Limits) -> None:
        self.language = language
        self.toolchain = toolchain
        self.support = suite_support(language.name)
        self.outlines = lru_cache(maxsize=4)(lambda files: outlines_of(language, list(dict.fromkeys(files))))
        """Of the tests, which are the same for a whole class."""
        self._isolation = isolation
        self._limits = limits
        self._shared: Host | None = None

    @contextmanager
    def session(self, asked: SuiteRequest, seed: int, keys: Sequence[str] = ()) -> Iterator[SuiteSession]:
        built = self.toolchain.build_suite(replace(asked, limits=self._limits))
        payload, shared = built.build.payload, self.toolchain.shares_suite_host and not built.command
        command = built.command or self.toolchain.suite_command(self._limits)
        host = self._shared or Host(command, self._isolation, self._limits, payload, is_plain=True)
        self._shared = host if shared else None
        session = SuiteSession(built, self.language, host, seed, keys, {*asked.recorded, *asked.left_out})
        try:
            yield session
        finally:
            session.close()
            if not shared:
                host.close()

    def close(self) -> None:
        if self._shared:
            self._shared.close()
