"""Gives a browser tab's new session what its last one held: raw files, a quiz, the open study.

Streamlit starts a new session on a reload, and drops a session two minutes after its browser goes
quiet. So each tab has a secret token, and the values that a page passes to `hold` are also kept on
the server under that token. On each connection, `components/shell.js` sends a report with the
tab's token and the keys that the browser has stored. The new session then takes the values back.

Studies are not held here. Each is saved under its own key, by `working_copy.py`.
"""

import functools
import secrets
import threading
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import cachetools
import streamlit as st

from fairdash.server import cache
from fairdash.server.plotly_js import plotly_address
from fairdash.ui.session import working_copies
from fairdash.ui.widgets.components import mount

HOURS_HELD = 4
MEGABYTES_HELD = 500  # This is for all tabs together. The longest unused is dropped first.


class _HeldValue(NamedTuple):
    value: Any  # Sessions share it, so it must never be changed in place.
    size: int  # In bytes.


Held = dict[str, _HeldValue]  # By the value's key in `st.session_state`.


def _size_of(held: Held) -> int:
    """The extra kilobyte limits the number of tabs, even if all their values claim no size."""
    return sum(entry.size for entry in held.values()) + 1_000


# This is apart from `server/cache.py`, so that results, which can be computed again, never push
# out a visitor's upload, which cannot.
_held_by_token: cachetools.TTLCache[str, Held] = cachetools.TTLCache(
    maxsize=MEGABYTES_HELD * 2**20, ttl=HOURS_HELD * 3600, getsizeof=_size_of
)
_lock = threading.Lock()


def watch(needs_keys: bool) -> None:
    """Put the component that sends reports on the page, and act on any new report.

    A browser that has stored nothing sends no report, unless the page `needs_keys`.
    """
    # A report is the component's state and not an event, so an interrupted run cannot lose it.
    _accept_report(st.session_state.get("shell", {}).get("report"))
    data = {
        "token": token(),
        "lastReportId": last_report().get("id"),
        "needsKeys": needs_keys,
        "plotlyAddress": plotly_address(),
    }
    shell = mount("shell", key="shell", data=data, on_report_change=lambda: None)
    # In a session's first run, a report can be read only once the component has been mounted.
    # Another run is then needed, to let the browser know that its report has arrived.
    if _accept_report(shell.get("report")):
        st.rerun()
    _start_periodic_cleanup()


def token() -> str:
    """A secret that names this tab, and that the tab keeps through a reload."""
    return str(st.session_state.setdefault("token", secrets.token_urlsafe(16)))


def last_report() -> Mapping[str, Any]:
    """The browser's latest report to this session, which is empty if it has sent none."""
    report: Mapping[str, Any] = st.session_state.get("report", {})
    return report


def hold(name: str, value: object, size: int = 0) -> None:
    """Have this tab's next session start with `value` in `st.session_state[name]`.

    `size` estimates the value's bytes. A value of None forgets what was held under the name.
    """
    held = dict(_held_by_this_session())
    if value is None:
        held.pop(name, None)
    else:
        held[name] = _HeldValue(value, size)
    st.session_state["held"] = held
    renew()


def renew() -> None:
    """Keep what this tab holds for another `HOURS_HELD` hours."""
    tab_token = token()
    held = _held_by_this_session()
    with _lock:
        _held_by_token.pop(tab_token, None)
        if held and _size_of(held) <= _held_by_token.maxsize:
            _held_by_token[tab_token] = held


def _accept_report(report: object) -> bool:
    """Record a report from the browser, and return whether it is a new one."""
    if not isinstance(report, Mapping) or report.get("id") == last_report().get("id"):
        return False
    earlier_token = str(report.get("token") or "")
    if earlier_token and earlier_token not in (token(), last_report().get("token")):
        _restore(earlier_token, is_duplicate_tab=bool(report.get("isDuplicate")))
    st.session_state["report"] = dict(report)
    return True


def _restore(earlier_token: str, is_duplicate_tab: bool) -> None:
    """Copy into this session what was held under the token of the tab's earlier session."""
    with _lock:
        held = _held_by_token.get(earlier_token, {})
    # The earlier values win, as this session's own date from the moment before the report came.
    for name, entry in held.items():
        st.session_state[name] = entry.value
    st.session_state["held"] = _held_by_this_session() | held
    # A duplicated tab starts with a copy of the original's token. It must go on under a token of
    # its own, or the two would overwrite what each other holds.
    if held and not is_duplicate_tab:
        unused_token = token()
        with _lock:
            _held_by_token.pop(unused_token, None)
        st.session_state["token"] = earlier_token
    renew()


def _held_by_this_session() -> Held:
    held: Held = st.session_state.setdefault("held", {})
    return held


@functools.cache
def _start_periodic_cleanup() -> None:
    """Start one thread that drops expired data, so that a server with no visitors forgets too."""

    def clean_up_every_minute() -> None:
        while True:
            time.sleep(60)
            with _lock:
                _held_by_token.expire()
            cache.forget_unused()
            working_copies.forget_saved(unused_since=time.time() - HOURS_HELD * 3600)

    threading.Thread(target=clean_up_every_minute, daemon=True).start()
