"""The server's one way to run long work: in a thread of its own, where it can be stopped.

Whoever asks for a job gets a `Ticket`. Visitors who ask under the same key share one job. When the
last ticket is cancelled, the job stops at its next call of `fairdash.progress.report`.

A job must not call Streamlit. `ui/session/results.py` shows a job's progress on a page.
"""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent import futures
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from fairdash import progress
from fairdash.server import allocator, job_queue

T = TypeVar("T")
# A tab in the background asks about its job once a minute, so a longer silence means that it left.
_SECONDS_UNTIL_ABANDONED = 150
_SECONDS_WORTH_FREEING_MEMORY = 0.1
_FIRST_STAGE = "Working it out"


class Stopped(Exception):
    """Nobody was waiting for the job any more."""


class _Job:
    def __init__(self, key: Hashable, is_heavy: bool) -> None:
        self.key = key
        self.queue = job_queue.HEAVY if is_heavy else job_queue.LIGHT
        self.future: futures.Future[Any] = futures.Future()
        self.stage = _FIRST_STAGE
        self.last_asked: dict[Ticket[Any], float] = {}

    def run(self, compute: Callable[[], object]) -> None:
        _current_job.set(self)
        started = time.monotonic()
        try:
            self.queue.enter(self, self.report)
            self.report(_FIRST_STAGE)
            with progress.watched(self.report):
                self.future.set_result(compute())
        except Exception as error:  # `Ticket.result` raises it again.
            self.future.set_exception(error)
        finally:
            with _lock:
                if _running.get(self.key) is self:
                    del _running[self.key]
            if time.monotonic() - started > _SECONDS_WORTH_FREEING_MEMORY:
                allocator.return_freed_memory()
            self.queue.leave(self)

    def report(self, stage: str) -> None:
        with _lock:
            now = time.monotonic()
            if not any(
                now - asked < _SECONDS_UNTIL_ABANDONED for asked in self.last_asked.values()
            ):
                # Whoever asks under this key from now on gets a new job.
                if _running.get(self.key) is self:
                    del _running[self.key]
                raise Stopped
        self.stage = stage


_running: dict[Hashable, _Job] = {}
_lock = threading.Lock()
_current_job: ContextVar[_Job | None] = ContextVar("job", default=None)


class Ticket(Generic[T]):
    """One visitor's interest in a job."""

    def __init__(self, job: _Job) -> None:
        self._job = job
        self.started = time.monotonic()
        self.is_cancelled = False

    @property
    def key(self) -> Hashable:
        return self._job.key

    @property
    def stage(self) -> str:
        """What the job last reported, as a sentence for the page."""
        return self._job.stage

    @property
    def was_abandoned(self) -> bool:
        """Whether the job stopped because nobody had asked about it for too long."""
        future = self._job.future
        return not self.is_cancelled and future.done() and isinstance(future.exception(), Stopped)

    def wait(self, seconds: float) -> bool:
        """Wait for at most this long, and say whether the job has ended. Asking keeps it alive."""
        with _lock:
            if not self.is_cancelled:
                self._job.last_asked[self] = time.monotonic()
        return bool(futures.wait([self._job.future], seconds).done)

    def result(self) -> T:
        """Wait for the job to end, and return its result or raise its error."""
        while not self.wait(1):
            pass
        result: T = self._job.future.result()
        return result

    def cancel(self) -> None:
        with _lock:
            self.is_cancelled = True
            self._job.last_asked.pop(self, None)


def start(compute: Callable[[], T], *, is_heavy: bool, key: Hashable = None) -> Ticket[T]:
    """Start a job, or join the one that is running under `key`.

    Heavy jobs take much memory or time, so only `FAIRDASH_MAX_JOBS` of them run at once.
    """
    if key is None:
        key = object()
    with _lock:
        is_new = key not in _running
        if is_new:
            _running[key] = _Job(key, is_heavy)
        job = _running[key]
        ticket: Ticket[T] = Ticket(job)
        job.last_asked[ticket] = time.monotonic()
    if is_new:
        threading.Thread(target=job.run, args=[compute], daemon=True).start()
    return ticket


def let_others_go_first() -> None:
    """Go to the back of the queue. A job of many small steps calls this between them."""
    if job := _current_job.get():
        stage = job.stage
        job.queue.leave(job)
        job.queue.enter(job, job.report)
        job.report(stage)
