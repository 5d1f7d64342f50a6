"""Work that may take long. It runs beside the page, which shows its progress and can stop it."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, TypeVar

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.stats import progress
from fairdash.ui.shell import datasets

T = TypeVar("T")
PATIENCE = 1.5  # seconds, after which the page is drawn without the result
_RATINGS_KEPT = 500_000  # over all results, as a fit holds about 200 bytes for each
_ABANDONED_AFTER = 150  # seconds unwatched; a tab in the background asks once a minute


class Pending(Exception):
    """The page ends here for now, and `show` follows it."""


class _Ended(Exception):
    pass


@dataclass
class _Job:
    about: Hashable
    result: Future[Any] = field(default_factory=Future)
    stage: str = "Working it out"
    started: float = field(default_factory=time.monotonic)
    watched: float = field(default_factory=time.monotonic)
    stopped: bool = False
    wanted: bool = True  # by the run in hand

    def run(self, compute: Callable[[], object]) -> None:
        try:
            with progress.watched(self._note):
                self.result.set_result(compute())
        except _Ended:
            self.result.cancel()
        except Exception as error:  # raised again on the page
            self.result.set_exception(error)

    def _note(self, stage: str) -> None:
        if self.stopped or time.monotonic() - self.watched > _ABANDONED_AFTER:
            raise _Ended
        self.stage = stage


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """As `datasets.remembered`, for work that calls nothing of Streamlit's."""
    most = max(_RATINGS_KEPT // len(datasets.active()), 3)
    return datasets.remembered(key, lambda: finished(key, compute), most)


def finished(key: Hashable, compute: Callable[[], T]) -> T:
    """A reader has one job at a time: another takes the place of the one before."""
    about, job = (datasets.identity(), key), _current()
    if not job or job.about != about or (job.result.cancelled() and not job.stopped):
        if job:
            job.stopped = True
        job = st.session_state["job"] = _Job(about)
        Thread(target=job.run, args=[compute], daemon=True).start()
        wait([job.result], PATIENCE)
    if job.stopped or not job.result.done() or job.result.cancelled():
        job.wanted = True
        raise Pending
    del st.session_state["job"]
    result: T = job.result.result()
    return result


def end_run() -> None:
    """A job that this run did not wait for is of a view that the reader has left."""
    if job := _current():
        if not job.wanted:
            job.stopped = True
            del st.session_state["job"]
        job.wanted = False


def show() -> None:
    if (job := _current()) and job.stopped:
        st.info("Stopped. A simpler model, fewer factors or a filter would be quicker.")
        st.button("Start again", on_click=st.session_state.pop, args=["job", None])
    else:
        _follow()


@st.fragment(run_every=0.5)
def _follow() -> None:
    job = _current()
    if not job or job.stopped or job.result.done():
        st.rerun()
    job.watched = time.monotonic()
    with st.container(key="job", horizontal=True, vertical_alignment="center", border=True):
        seconds = f"{job.watched - job.started:.0f} s so far"
        st.markdown(f":material/hourglass_top: {for_markdown(job.stage)} ({seconds})")
        st.button("Stop", on_click=setattr, args=[job, "stopped", True])


def _current() -> _Job | None:
    job: _Job | None = st.session_state.get("job")
    return job
