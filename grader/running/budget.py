"""How long a submission may run, and how an endless loop comes to cost seconds in all, not seconds for each case.

A site is a method or a program. A step is a site together with its arguments.
"""

from collections import Counter

from grader.sandbox.limits import Limits

Asked = tuple[str, str]
"""A site, and its arguments."""

MAIN = "main "
"""Opens the site of a console program, whose run is over when the program is."""
SHORT_SHARE = 1 / 16
MOST_CONFIRMED = 3
MOST_CONFIRMED_IN_A_PROGRAM = 2
MOST_RUNAWAYS_IN_A_DIALOGUE = 5
FLOODS_AT_FULL_LIMIT = 2
MOST_FLOODS = 400
SHORT_OUTPUT_KB = 8


class Runaways:
    """Where one submission has reached a limit of time or memory, in any of its hosts."""

    def __init__(self) -> None:
        self.confirmed: list[Asked] = []
        """At the full limit, in a plain host."""
        self.answered: set[str] = set()
        """The sites that have come to the end of a step."""
        self.fill_memory: set[str] = set()
        self.count = 0

    def settled(self, asked: Asked) -> bool:
        """It has had the full limit so often that waiting as long again would tell us nothing."""
        site = asked[0]
        if asked in self.confirmed and site not in self.answered:
            return True
        here = sum(site == other for other, _ in self.confirmed)
        if site.startswith(MAIN) and here >= MOST_CONFIRMED_IN_A_PROGRAM:
            return True
        return here > 0 and len(self.confirmed) >= MOST_CONFIRMED


class Budget:
    """What one check may still use. Only a plain host's verdicts cost points, so a quick one soon stops waiting."""

    def __init__(self, limits: Limits, runaways: Runaways | None = None, *, plain: bool = False) -> None:
        self.limits = limits
        self.runaways = runaways or Runaways()
        self.plain = plain
        self.cpu_used = 0.0
        self.cut_short = 0
        """How many steps were stopped before the full limit."""
        self._slow: Counter[str] = Counter()
        self._floods: Counter[str] = Counter()

    def share(self, asked: Asked) -> float:
        short = self.runaways.settled(asked) if self.plain else self.runaways.count > 0
        return SHORT_SHARE if short else 1

    def output_kb(self, site: str) -> int:
        full = self.limits.output_kb
        return min(full, SHORT_OUTPUT_KB) if self._floods[site] >= FLOODS_AT_FULL_LIMIT else full

    def ran_away(self, asked: Asked, limit: str, share: float) -> str:
        """Returns the limit to name: cut short, a program that fills memory would look as if it only looped."""
        site, runaways = asked[0], self.runaways
        if limit == "output_kb":
            self._floods[site] += 1
            return limit
        runaways.count += 1
        self._slow[site] += 1
        self.cut_short += share < 1
        if self.plain and share == 1:
            runaways.confirmed.append(asked)
        if limit == "memory_mb":
            runaways.fill_memory.add(site)
        return "memory_mb" if limit == "cpu_seconds" and share < 1 and site in runaways.fill_memory else limit

    def is_spent(self, site: str) -> bool:
        """For a check that goes on starting a program after it has run away."""
        return self._slow[site] >= MOST_RUNAWAYS_IN_A_DIALOGUE or self._floods[site] >= MOST_FLOODS
