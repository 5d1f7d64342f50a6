"""Brings a page back to life in a new session: after a long sleep, a restart or a reload.

Streamlit drops a session two minutes after its browser goes quiet. The one that follows has no
callbacks and no fragments, so it would ignore every click. `components/shell.js` therefore asks for
a whole run on each reconnection, and shows the old session's token, which finds what it held.
"""

import secrets
import threading
import time
from functools import cache
from typing import Any

import streamlit as st

from fairdash.ui.shell import bursts, memo, prefetch
from fairdash.ui.shell.components import mount
from fairdash.ui.shell.plotly_js import plotly_address

HOURS_HELD = 4
MEGABYTES_HELD = 500  # for all readers together; the longest unused goes first
Held = dict[str, tuple[Any, int]]  # by session key: a value that is never changed, and its bytes
_shelves: dict[str, tuple[float, Held]] = {}  # by token, with the time of its last use
_lock = threading.Lock()


def watch() -> None:
    data = {
        "token": _token(),
        "library": plotly_address(),
        "controls": prefetch.scripts(),
        "packing": bursts.PACKING,
    }
    needs = ["bursts.js", "prefetch.js"]
    shell = mount("shell", needs=needs, key="shell", data=data, on_back_change=lambda: None)
    earlier = shell.get("back")
    with _lock:
        _prune()
        held = {} if earlier == _token() else _shelves.pop(str(earlier), (0, {}))[1]
    # Over this session's own, which can only be what it fetched while the token was on its way.
    for name, (value, size) in held.items():
        st.session_state[name] = value
        hold(name, value, size)
    _start_sweeping()


def hold(name: str, value: object, size: int = 0) -> None:
    """Have the next session of this tab start with `value` under this key. None forgets it."""
    st.session_state["held"] = {**_own(), name: (value, size)}
    if value is None:
        del _own()[name]
    renew()


def renew() -> None:
    with _lock:
        _shelves.pop(_token(), None)
        if _own():
            _shelves[_token()] = time.time(), _own()
        _prune()


@cache
def _start_sweeping() -> None:
    """So that an idle server forgets too."""

    def sweep() -> None:
        while True:
            time.sleep(60)
            with _lock:
                _prune()
            memo.forget(unused_since=time.time() - HOURS_HELD * 3600)

    threading.Thread(target=sweep, daemon=True).start()


def _prune() -> None:
    room, since = MEGABYTES_HELD * 2**20, time.time() - HOURS_HELD * 3600
    for token, (used, held) in reversed(list(_shelves.items())):
        taken = sum(size for _, size in held.values()) + 1_000  # so that empty ones count too
        if taken > room or used < since:
            del _shelves[token]
        else:
            room -= taken


def _own() -> Held:
    held: Held = st.session_state.setdefault("held", {})
    return held


def _token() -> str:
    return str(st.session_state.setdefault("token", secrets.token_urlsafe(16)))
