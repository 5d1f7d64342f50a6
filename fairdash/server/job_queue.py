"""Limits how many jobs run at once. The others wait in the order in which they came."""

import threading
from collections.abc import Callable

from fairdash import hosting
from fairdash.errors import InputError

_SECONDS_BETWEEN_NOTICES = 0.25
_MOST_LIGHT_JOBS = 8


class JobQueue:
    def __init__(self, most_at_once: Callable[[], int]) -> None:
        self._most_at_once = most_at_once
        self._jobs: list[object] = []  # The running ones come first.
        self._changed = threading.Condition()

    def enter(self, job: object, on_wait: Callable[[str], object]) -> None:
        """Return when it is this job's turn. `on_wait` hears its place, and may raise to give up.

        Call `leave` afterwards, even if this raises.
        """
        most = self._most_at_once()
        with self._changed:
            self._jobs.append(job)
        while True:
            with self._changed:
                if self._changed.wait_for(
                    lambda: self._jobs.index(job) < most, _SECONDS_BETWEEN_NOTICES
                ):
                    return
                place = self._jobs.index(job) - most + 1
            on_wait(f"The server is busy with other analyses. Yours is number {place} in line")

    def leave(self, job: object) -> None:
        with self._changed:
            self._jobs.remove(job)
            self._changed.notify_all()


def _most_heavy_jobs() -> int:
    try:
        return max(hosting.limit("MAX_JOBS"), 1)
    except InputError:  # The setting is not a number, and every page already says so.
        return 1


HEAVY = JobQueue(_most_heavy_jobs)
LIGHT = JobQueue(lambda: _MOST_LIGHT_JOBS)
