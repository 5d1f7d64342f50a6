"""How much work runs at once. The rest waits in order, and is told so."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fairdash import hosting
from fairdash.errors import InputError

MANY_RATINGS = 10_000  # a model of fewer takes little memory


class Lane:
    def __init__(self, width: Callable[[], int]) -> None:
        self._width = width
        self._queue: list[object] = []
        self._moved = threading.Condition()

    @contextmanager
    def turn(self, tell: Callable[[str], object] = str) -> Iterator[None]:
        """`tell` is called while it waits, and may raise to give up."""
        ticket, width = object(), self._width()
        with self._moved:
            self._queue.append(ticket)
        try:
            while True:
                with self._moved:
                    if self._moved.wait_for(lambda: self._queue.index(ticket) < width, 0.25):
                        break
                    place = self._queue.index(ticket) - width + 1
                tell(f"The server is busy with other analyses. Yours is number {place} in line")
            yield
        finally:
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
