"""How a page gets a result that may take long: from the cache, or else from a job.

If the job is not done within `PATIENCE`, `Pending` ends the page early. The page then calls
`show_progress`, which draws it again when the job is done. A tab waits for one job at a time.
"""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.ratings.table import Ratings
from fairdash.server import cache, jobs

T = TypeVar("T")
PATIENCE = 1.5  # In seconds.
MANY_RATINGS = 10_000  # A model of fewer ratings takes little memory.
# These are keys of the session's state.
_WAIT = "job"
_READY = "ready results"


class Pending(Exception):
    """The result is not there yet, so the page ends here for now."""


@dataclass
class _Wait:
    ticket: jobs.Ticket[Any]
    is_wanted: bool = True  # Whether the current run of the page has asked for this job.


def key_for(owner: str, ratings: Ratings, name: Hashable) -> cache.Key:
    """`owner` is a study's identity. Its measures, and its readers' copy, have separate results."""
    return cache.Key(owner, (ratings.measure, ratings.is_for_readers, ratings.origin.name, name))


def size_of_a_fit(ratings: Ratings) -> int:
    """Roughly the bytes that a model of these ratings holds."""
    return 2**20 + 300 * len(ratings)


def is_heavy(ratings: Ratings | None, fits_a_model: bool = True) -> bool:
    """Whether work on these ratings has to wait its turn among the heavy jobs."""
    most = MANY_RATINGS if fits_a_model else 30 * MANY_RATINGS
    return ratings is not None and len(ratings) > most


def cached(key: cache.Key, compute: Callable[[], T], *, size: int, is_heavy: bool) -> T:
    """A result that is computed once for all who ask under `key`. This may raise `Pending`."""
    # While this page waits for a later job, other visitors could push this result out of the
    # cache. Holding on to it until the page is whole means that the page always gets there.
    ready: dict[cache.Key, T] = st.session_state.setdefault(_READY, {})
    if key not in ready:
        result = cache.get(key)
        if result is None:
            work = partial(cache.get_or_compute, key, compute, size)
            result = wait_for(key, work, is_heavy=is_heavy)
        ready[key] = result
    return ready[key]


def wait_for(key: Hashable, compute: Callable[[], T], *, is_heavy: bool) -> T:
    """Run a job in place of this tab's last one, or raise `Pending` while it is still running."""
    wait = _current_wait()
    if not wait or wait.ticket.key != key or wait.ticket.was_abandoned:
        if wait:
            wait.ticket.cancel()
        wait = st.session_state[_WAIT] = _Wait(jobs.start(compute, is_heavy=is_heavy, key=key))
        wait.ticket.wait(PATIENCE)
    if wait.ticket.is_cancelled or not wait.ticket.wait(0) or wait.ticket.was_abandoned:
        wait.is_wanted = True
        raise Pending
    del st.session_state[_WAIT]
    result: T = wait.ticket.result()
    return result


def wait_after_a_click(ticket: jobs.Ticket[T], doing: str) -> T:
    """Wait for a job that a button started. The button counts as pressed only in this run."""
    stage = st.empty()
    try:
        with st.spinner(doing):
            while not ticket.wait(0.5):
                # Streamlit can end this run, as when the visitor leaves, only when it draws.
                stage.caption(for_markdown(ticket.stage))
        stage.empty()
        return ticket.result()
    finally:
        ticket.cancel()


def begin_run() -> None:
    """Note that this run has not asked for the tab's job yet.

    `end_run` cannot do this for the next run, because a click can cut a run short before its end.
    """
    if wait := _current_wait():
        wait.is_wanted = False


def end_run() -> None:
    """Stop a job that this run did not ask for, because the visitor has left its view."""
    wait = _current_wait()
    if wait and wait.is_wanted:
        return
    if wait:
        wait.ticket.cancel()
    st.session_state.pop(_WAIT, None)
    st.session_state.pop(_READY, None)


def show_progress(
    quicker: str = "A simpler model, fewer factors or a filter",
    on_stop: Callable[[], object] | None = None,
) -> None:
    """Draw this after `Pending`. `quicker` says what the visitor could ask for instead."""
    wait = _current_wait()
    if wait and wait.ticket.is_cancelled:
        st.info(f"Stopped. {quicker} would be quicker.")
        st.button("Start again", on_click=st.session_state.pop, args=[_WAIT, None])
    else:
        _poll_job(on_stop)


@st.fragment(run_every=0.5)
def _poll_job(on_stop: Callable[[], object] | None) -> None:
    """Show the job's stage and a Stop button, and run the whole page again when it ends."""
    wait = _current_wait()
    if not wait or wait.ticket.is_cancelled or wait.ticket.wait(0):
        st.rerun()
    ticket = wait.ticket

    def stop() -> None:
        ticket.cancel()
        if on_stop:
            on_stop()

    with st.container(key="job", horizontal=True, vertical_alignment="center", border=True):
        seconds = f"{time.monotonic() - ticket.started:.0f} s so far"
        st.markdown(f":material/hourglass_top: {for_markdown(ticket.stage)} ({seconds})")
        st.button("Stop", on_click=stop)


def _current_wait() -> _Wait | None:
    wait: _Wait | None = st.session_state.get(_WAIT)
    return wait
