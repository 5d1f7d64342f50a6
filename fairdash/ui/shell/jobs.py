"""Work that may take long. It runs beside the page, which shows its progress and can stop it.

Readers who ask for the same thing wait for one job, which ends early only if they all leave.
"""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Lock, Thread
from typing import Any, TypeVar

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.ratings.table import Ratings
from fairdash.stats import progress
from fairdash.ui.shell import datasets
from fairdash.ui.shell.lanes import Lane, lane_for
from fairdash.ui.shell.memo import RESULTS, Slot

T = TypeVar("T")
PATIENCE = 1.5  # seconds, after which the page is drawn without the result
_ABANDONED_AFTER = 150  # seconds unwatched; a tab in the background asks once a minute


class Pending(Exception):
    """The page ends here for now, and `show` follows it."""


class _Ended(Exception):
    pass


@dataclass(eq=False)
class _Job:
    slot: Slot
    result: Future[Any] = field(default_factory=Future)
    stage: str = "Working it out"
    watchers: dict[object, float] = field(default_factory=dict)  # with when each last looked

    def run(self, compute: Callable[[], object], lane: Lane) -> None:
        try:
            with lane.turn(self._note), progress.watched(self._note):
                self._note("Working it out")
                self.result.set_result(compute())
        except Exception as error:  # raised again on the page
            self.result.set_exception(error)
        finally:
            with _lock:
                if _running.get(self.slot) is self:
                    del _running[self.slot]

    def _note(self, stage: str) -> None:
        with _lock:
            if time.monotonic() - max(self.watchers.values(), default=-1e9) > _ABANDONED_AFTER:
                del _running[self.slot]
                raise _Ended
        self.stage = stage


_running: dict[Slot, _Job] = {}
_lock = Lock()


@dataclass(eq=False)
class _Wait:
    """One reader's interest in a job."""

    slot: Slot
    job: _Job | None  # None once they have stopped
    started: float = field(default_factory=time.monotonic)
    wanted: bool = True  # by the run in hand
    name: object = field(default_factory=object)

    def look(self) -> None:
        if self.job:
            self.job.watchers[self.name] = time.monotonic()

    def stop(self) -> None:
        with _lock:
            if self.job:
                self.job.watchers.pop(self.name, None)
        self.job = None

    @property
    def was_abandoned(self) -> bool:
        result = self.job.result if self.job else None
        return bool(result and result.done() and isinstance(result.exception(), _Ended))


def slot_of(owner: str, ratings: Ratings, key: Hashable) -> Slot:
    return owner, (ratings.measure, ratings.is_for_readers, key)


def kept(slot: Slot, ratings: Ratings, compute: Callable[[], T]) -> T:
    """From memory if it is there, or else worked out in this thread."""
    result: T | None = RESULTS.get(slot)
    if result is None:
        result = compute()
        RESULTS.put(slot, result, 2**20 + 300 * len(ratings))  # about what a fit holds
    return result


def remembered(ratings: Ratings, key: Hashable, compute: Callable[[], T], is_heavy: bool) -> T:
    """A result of the open study's ratings, worked out once for all who may see them."""
    slot = slot_of(datasets.identity(), ratings, key)
    in_hand: dict[Slot, T] = st.session_state.get("in hand", {})
    result: T | None = in_hand.get(slot) or RESULTS.get(slot)
    if result is None:
        lane = lane_for(is_heavy, len(ratings))
        result = finished(slot, lambda: kept(slot, ratings, compute), lane)
    # Others could push it out of memory while the reader waits for one of its details.
    st.session_state["in hand"] = {slot: result}
    return result


def finished(slot: Slot, compute: Callable[[], T], lane: Lane) -> T:
    """`compute` calls nothing of Streamlit's. A reader's job takes the place of their last."""
    own = _current()
    if not own or own.slot != slot or own.was_abandoned:
        if own:
            own.stop()
        with _lock:
            is_new = slot not in _running
            job = _running.setdefault(slot, _Job(slot))
            own = _Wait(slot, job)
            own.look()
        if is_new:
            Thread(target=job.run, args=[compute, lane], daemon=True).start()
        # Only now: Streamlit can end a run at any use of its state, and others would wait for ever.
        st.session_state["job"] = own
        wait([job.result], PATIENCE)
    if not own.job or not own.job.result.done() or own.was_abandoned:
        own.wanted = True
        raise Pending
    del st.session_state["job"]
    result: T = own.job.result.result()
    return result


def end_run() -> None:
    """A job that this run did not wait for is of a view that the reader has left."""
    if (own := _current()) and own.wanted:
        own.wanted = False
        return
    if own:
        own.stop()
    for name in ("job", "in hand"):
        st.session_state.pop(name, None)


def show(quicker: str = "A simpler model, fewer factors or a filter") -> None:
    if (own := _current()) and not own.job:
        st.info(f"Stopped. {quicker} would be quicker.")
        st.button("Start again", on_click=st.session_state.pop, args=["job", None])
    else:
        _follow()


@st.fragment(run_every=0.5)
def _follow() -> None:
    own = _current()
    if not own or not own.job or own.job.result.done():
        st.rerun()
    own.look()
    with st.container(key="job", horizontal=True, vertical_alignment="center", border=True):
        seconds = f"{time.monotonic() - own.started:.0f} s so far"
        st.markdown(f":material/hourglass_top: {for_markdown(own.job.stage)} ({seconds})")
        st.button("Stop", on_click=own.stop)


def _current() -> _Wait | None:
    own: _Wait | None = st.session_state.get("job")
    return own
