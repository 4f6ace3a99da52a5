"""Decides, from outside the host, when a slow step has run away. A quick step is never measured."""

import time
from collections import Counter

from grader.sandbox.limits import Limits
from grader.sandbox.process import Contained, Usage

GLANCE_SECONDS = 0.05
IDLE_GLANCES = 60
"""So many glances with next to no CPU time mean that nothing will happen. Even a starved process gets more."""
IDLE_CPU_SECONDS = 0.035
BACKSTOP_GLANCES = 2400
GROWTH_MB = 64
REPEAT_SHARE = 8
FLOODS_AT_FULL_LIMIT = 2
REPEAT_OUTPUT_KB = 8


class Budget:
    """What one submission may still use.

    A site is a method or a program. Once one has run away it gets a fraction of the limit, so that an endless loop
    costs seconds in all, not seconds for each game.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.cpu_used = 0.0
        self._runaways: Counter[tuple[str, str]] = Counter()
        self._fill_memory: set[str] = set()

    def ran_away(self, site: str, limit: str) -> str:
        """Returns the limit to name: cut short, a program that fills memory would look as if it only looped."""
        if limit == "memory_mb":
            self._fill_memory.add(site)
        self._runaways[site, "flood" if limit == "output_kb" else "slow"] += 1
        return "memory_mb" if limit == "cpu_seconds" and site in self._fill_memory else limit

    def slow_runaways(self, site: str) -> int:
        return self._runaways[site, "slow"]

    def floods(self, site: str) -> int:
        return self._runaways[site, "flood"]

    def share(self, site: str) -> float:
        return 1 / REPEAT_SHARE if (site, "slow") in self._runaways else 1

    def output_bytes(self, site: str) -> int:
        full = self.limits.output_kb
        return 1024 * (min(full, REPEAT_OUTPUT_KB) if self.floods(site) >= FLOODS_AT_FULL_LIMIT else full)


class Watchdog:
    """Watches one step. It counts glances rather than seconds, so a suspended grader times nobody out."""

    def __init__(self, process: Contained, budget: Budget, share: float) -> None:
        self._process = process
        self._budget = budget
        self._share = share
        self._next_glance = time.monotonic() + GLANCE_SECONDS
        self._seen: list[Usage] = []

    def verdict(self) -> str | None:
        """The limit that the step has passed, or "stuck"."""
        if time.monotonic() < self._next_glance:
            return None
        self._next_glance = time.monotonic() + GLANCE_SECONDS
        if breach := self._process.breach():
            return breach
        seen, limits = self._seen, self._budget.limits
        seen.append(now := self._process.usage())
        if len(seen) > 1:
            self._budget.cpu_used += max(now.cpu_seconds - seen[-2].cpu_seconds, 0)
        if now.cpu_seconds - seen[0].cpu_seconds > limits.cpu_seconds * self._share:
            return "memory_mb" if now.memory_mb - seen[0].memory_mb > GROWTH_MB else "cpu_seconds"
        if self._budget.cpu_used > limits.total_cpu_seconds:
            return "total_cpu_seconds"
        patience = int(IDLE_GLANCES * max(1, limits.cpu_seconds / 2) * self._share)
        idle = len(seen) > patience and now.cpu_seconds - seen[-patience].cpu_seconds < IDLE_CPU_SECONDS * self._share
        return "stuck" if idle or len(seen) > BACKSTOP_GLANCES * max(1, limits.cpu_seconds / 2) * self._share else None
