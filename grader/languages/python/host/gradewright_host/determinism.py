"""All that makes a run repeat exactly: its chance, its clock and its objects' identities. Both hosts use it."""

from __future__ import annotations

import os
import sys
import time
from _functools import partial  # type: ignore[import-not-found, attr-defined, unused-ignore]
from binascii import crc32
from types import SimpleNamespace

from . import chance, clock_patches
from .clock import Clock
from .identities import IDENTITIES, give_real_id
from .patching import Patches, WorkingFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_HOST_FOLDER = os.path.dirname(__file__)
_REAL_TIME = SimpleNamespace(**vars(time))


class Determinism:
    def __init__(self, *, always_real: bool = False) -> None:
        self.chance = chance.Chance()
        self.clock = Clock(always_real=always_real)

    def install(self, more_patches: dict[str, Callable[[Any], None]]) -> None:
        """Patch the standard library, before any other is imported. `more_patches` are the host's own, by module."""
        chance.steer_urandom(self.chance)
        chance.steer_process_id(self.chance)
        clock_patches.set_time(self.clock)
        patches: dict[str, Callable[[Any], None]] = {
            "random": lambda module: chance.steer(self.chance, module, self.clock.repeatable),
            "uuid": chance.steer_uuid,
            "numpy.random": partial(chance.notice_numpy_seeds, self.chance),
            "datetime": partial(clock_patches.set_dates, self.clock),
            "threading": partial(clock_patches.watch_threads, self.clock),
            "asyncio.base_events": partial(clock_patches.watch_event_loops, self.clock),
            "copy": give_real_id,
        }
        Patches(patches, more_patches).install()

    def start(self, settings: dict[str, Any]) -> None:
        """Begin a run, with the settings of the grader's `start` request."""
        self.chance.start(settings["seed"], settings["first"])
        self.clock.start(settings["clock"])
        IDENTITIES.start(settings["seed"])


class SuiteDeterminism(Determinism):
    """The same for a suite. Each test gets its own chance and identities, whatever the tests before it have used."""

    def __init__(self, *, has_real_clock: bool) -> None:
        """Tests that start programs need the real clock, which those programs go by."""
        super().__init__()
        self._begun: set[str] = set()
        import random

        if has_real_clock:
            chance.steer_urandom(self.chance)
            chance.steer(self.chance, random)
            return
        # A framework times every test for itself, which must not move the program's clock.
        self.install(
            {
                "signal": partial(clock_patches.watch_alarms, self.clock),
                "unittest.case": lambda module: vars(module).update(time=_REAL_TIME),
                "_pytest.timing": lambda module: vars(module).update(
                    time=_REAL_TIME.time, perf_counter=_REAL_TIME.perf_counter
                ),
            }
        )

    def measure_time_for(self, test_files: Iterable[str]) -> None:
        """Make the clock count all the work between the readings of these files, since a test may compare two times."""
        timers = {"<timeit-src>", *(os.path.join(WorkingFolder.path, *path.split("/")) for path in test_files)}

        def is_timed_by_test() -> bool:
            frame = sys._getframe()
            while frame.f_back and frame.f_code.co_filename.startswith(_HOST_FOLDER):
                frame = frame.f_back
            return frame.f_code.co_filename in timers

        self.clock.is_timed_by_test = is_timed_by_test

    def begin_test(self, key: str) -> None:
        """Restart chance and identities for a test, or a group of tests."""
        if key in self._begun:  # The same stream again would repeat what must be unique, such as a UUID.
            return
        self._begun.add(key)
        seed = self.chance.seed ^ crc32(ascii(key).encode())
        self.chance.restart(seed)
        self.clock.begin_test(seed)
        IDENTITIES.start(seed)
