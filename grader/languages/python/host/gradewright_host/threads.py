"""The patches that let a program's threads work as usual within the sandbox's limits."""

from __future__ import annotations

import _thread
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SMALL_STACK = 1 << 20
USUAL_STACK = 8 << 20
LARGEST_STACK = 64 << 20
MOST_BYTES_IN_LARGE_STACKS = 32 << 20


def size_stacks(threading: Any, before_start: Callable[[int], None]) -> None:
    """Give only the first few threads a large stack, since the memory limit counts all of it, used or not."""
    start, asked = threading.Thread.start, [0]

    def stack_size(size: int = 0) -> int:
        before, asked[0] = asked[0], size
        return before

    def start_thread(self: Any) -> None:
        before_start(threading.active_count())
        size = min(max(asked[0], USUAL_STACK), LARGEST_STACK)
        has_room = (threading.active_count() - 1) * size < MOST_BYTES_IN_LARGE_STACKS
        _thread.stack_size(size if has_room else SMALL_STACK)
        start(self)

    threading.stack_size, threading.Thread.start = stack_size, start_thread


def pool_without_shared_memory(pool: Any) -> None:
    """Give `ThreadPool` the locks of threads. It would take those of processes, which the sandbox does not have."""
    import threading
    from multiprocessing.queues import SimpleQueue

    context = SimpleNamespace(SimpleQueue=lambda: SimpleQueue(ctx=threading))

    def start_pool(self: Any, processes: Any = None, initializer: Any = None, initargs: Any = ()) -> None:
        pool.Pool.__init__(self, processes, initializer, initargs, context=context)

    pool.ThreadPool.__init__ = start_pool
