"""The keys of kept studies, which the browser stores so that its author finds them tomorrow."""

import json
import re

import streamlit as st

from fairdash.ui.shell.components import mount

_MOST = 100


def known() -> dict[str, str]:
    """Each key with its study's title."""
    merged = st.session_state.get("keys", {}) | st.session_state.get("new keys", {})
    return {key: title for key, title in merged.items() if title is not None}


def remember(key: str, title: str | None) -> None:
    st.session_state.setdefault("new keys", {})[key] = title


def forget(key: str) -> None:
    remember(key, None)


def exchange(warn_on_leaving: bool) -> None:
    """Hands the browser this session's changes, and learns what it holds."""

    def learn() -> None:
        text = st.session_state["keys as sent"] = str(st.session_state["keyring"]["stored"])
        stored = _parsed(text)
        changes = st.session_state.get("new keys", {}).items()
        st.session_state["new keys"] = {k: title for k, title in changes if stored.get(k) != title}
        st.session_state["keys"] = stored

    data = {
        "changes": st.session_state.get("new keys", {}),
        "known": st.session_state.get("keys as sent", "{}"),
        "warn": warn_on_leaving,
    }
    mount("keyring", key="keyring", data=data, on_stored_change=learn)


def _parsed(text: str) -> dict[str, str]:
    try:
        items = list(json.loads(text).items())[-_MOST:]
    except (ValueError, AttributeError, RecursionError):
        return {}
    return {key: str(title)[:200] for key, title in items if re.fullmatch("[0-9a-f]{32}", key)}
