"""How much work runs at once. The rest waits in order, and is told so."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fairdash import hosting
from fairdash.errors import InputError
from fairdash.ui.shell import allocator

MANY_RATINGS = 10_000  # a model of fewer takes little memory
_WORTH_TRIMMING = 0.1  # seconds of work


class Lane:
    def __init__(self, width: Callable[[], int]) -> None:
        self._width = width
        self._queue: list[object] = []
        self._moved = threading.Condition()

    @contextmanager
    def turn(self, tell: Callable[[str], object] = str) -> Iterator[None]:
        """`tell` is called while it waits, and may raise to give up."""
        ticket, width, started = object(), self._width(), math.inf
        with self._moved:
            self._queue.append(ticket)
        try:
            while True:
                with self._moved:
                    if self._moved.wait_for(lambda: self._queue.index(ticket) < width, 0.25):
                        break
                    place = self._queue.index(ticket) - width + 1
                tell(f"The server is busy with other analyses. Yours is number {place} in line")
            started = time.monotonic()
            yield
        finally:
            if time.monotonic() - started > _WORTH_TRIMMING:
                allocator.return_freed_memory()
            with self._moved:
                self._queue.remove(ticket)
                self._moved.notify_all()


def _most_heavy_jobs() -> int:
    try:
        return max(hosting.limit("MAX_JOBS"), 1)
    except InputError:  # every page says so
        return 1


HEAVY, LIGHT = Lane(_most_heavy_jobs), Lane(lambda: 8)


def lane_for(is_heavy: bool, ratings: int) -> Lane:
    return HEAVY if ratings > MANY_RATINGS * (1 if is_heavy else 30) else LIGHT
