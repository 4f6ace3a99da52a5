"""Decides, from outside the host, when a slow step has run away. A quick step is never measured."""

import time

from grader.running.budget import Budget
from grader.sandbox.process import Contained, Usage

GLANCE_SECONDS = 0.05
IDLE_GLANCES = 60
"""So many glances with next to no CPU time mean that nothing will happen. Even a starved process gets more."""
LEAST_IDLE_GLANCES = 6
IDLE_CPU_SECONDS = 0.035
REAL_WAIT_GLANCES = 300
"""The patience for a program that waits on the real clock, as a timer does."""
BACKSTOP_GLANCES = 2400
GROWTH_MB = 64


class Watchdog:
    """Watches one step. It counts glances rather than seconds, so a suspended grader times nobody out."""

    def __init__(self, process: Contained, budget: Budget, share: float, *, waits: bool = False) -> None:
        self.waits = waits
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
        glances = REAL_WAIT_GLANCES if self.waits else IDLE_GLANCES
        patience = max(int(glances * max(1, limits.cpu_seconds / 2) * self._share), LEAST_IDLE_GLANCES)
        least = IDLE_CPU_SECONDS * glances / IDLE_GLANCES * self._share
        idle = len(seen) > patience and now.cpu_seconds - seen[-patience].cpu_seconds < least
        return "stuck" if idle or len(seen) > BACKSTOP_GLANCES * max(1, limits.cpu_seconds / 2) * self._share else None
