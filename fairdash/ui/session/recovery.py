"""Gives a tab's new session what its last one held: raw files, a quiz, the choice of study.

Streamlit starts a new session on a reload, and drops one two minutes after its browser goes quiet.
The new one has no callbacks and no fragments, so it would ignore every click. `components/shell.js`
therefore reports on each connection. The report holds the tab's token and the browser's keys.
Studies are not held here: each is saved under its own key, by `working_copy.py`.
"""

import functools
import secrets
import threading
import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from fairdash.server import bursts, cache, prefetch
from fairdash.server.plotly_js import plotly_address
from fairdash.ui.session import working_copies
from fairdash.ui.widgets.components import mount

HOURS_HELD = 4
MEGABYTES_HELD = 500  # for all tabs together; the longest unused goes first
Held = dict[str, tuple[Any, int]]  # by session key: a value that is never changed, and its bytes
_tabs: dict[str, tuple[float, Held]] = {}  # by token, with the time of its last use
_lock = threading.Lock()


def watch(needs_keys: bool) -> None:
    """A browser that has stored nothing sends no report, unless the page `needs_keys`."""
    # A report is the component's state and not an event, so an interrupted run cannot lose it.
    _take(st.session_state.get("shell", {}).get("report"))
    data = {
        "token": token(),
        "heard": last_report().get("id"),
        "insist": needs_keys,
        "library": plotly_address(),
        "controls": prefetch.scripts(),
        "packing": bursts.PACKING,
    }
    needs = ["bursts.js", "prefetch.js"]
    shell = mount("shell", needs=needs, key="shell", data=data, on_report_change=lambda: None)
    if _take(shell.get("report")):  # It came with a session's first run, and must be answered.
        st.rerun()
    _start_sweeping()


def last_report() -> Mapping[str, Any]:
    report: Mapping[str, Any] = st.session_state.get("report", {})
    return report


def hold(name: str, value: object, size: int = 0) -> None:
    """Have the next session of this tab start with `value` under this key. None forgets it."""
    st.session_state["held"] = {**_own(), name: (value, size)}
    if value is None:
        del _own()[name]
    renew()


def renew() -> None:
    own_token, held = token(), _own()
    with _lock:
        _tabs.pop(own_token, None)
        if held:
            _tabs[own_token] = time.time(), held
        _prune()


def _take(report: object) -> bool:
    """Returns whether it is a new one."""
    if not isinstance(report, Mapping) or report.get("id") == last_report().get("id"):
        return False
    earlier, own = str(report.get("token") or ""), token()
    if earlier and earlier != own and earlier != last_report().get("token"):
        with _lock:
            _prune()
            held = _tabs.get(earlier, (0, {}))[1]
        # Over this session's own, which can only be what it did while the report was on its way.
        for name, (value, _) in held.items():
            st.session_state[name] = value
        st.session_state["held"] = _own() | held
        # A duplicated tab has a copy of the token, and must leave the original what it holds.
        if held and not report.get("isDuplicate"):
            st.session_state["token"] = earlier
            with _lock:
                _tabs.pop(own, None)
        renew()
    st.session_state["report"] = dict(report)
    return True


@functools.cache
def _start_sweeping() -> None:
    """So that an idle server forgets too."""

    def sweep() -> None:
        while True:
            time.sleep(60)
            with _lock:
                _prune()
            since = time.time() - HOURS_HELD * 3600
            cache.forget_unused()
            working_copies.forget_saved(unused_since=since)

    threading.Thread(target=sweep, daemon=True).start()


def _prune() -> None:
    room, since = MEGABYTES_HELD * 2**20, time.time() - HOURS_HELD * 3600
    for token, (used, held) in reversed(list(_tabs.items())):
        taken = sum(size for _, size in held.values()) + 1_000  # so that empty ones count too
        if taken > room or used < since:
            del _tabs[token]
        else:
            room -= taken


def _own() -> Held:
    held: Held = st.session_state.setdefault("held", {})
    return held


def token() -> str:
    """A secret that names this tab, and that the tab keeps through a reload."""
    return str(st.session_state.setdefault("token", secrets.token_urlsafe(16)))
