"""Keys that the browser stores, so that their holder finds a study or a room tomorrow."""

import json
import re
from dataclasses import dataclass

import streamlit as st

from fairdash.storage.keys import id_of
from fairdash.ui.shell.components import mount

_MOST = 100


@dataclass(frozen=True)
class Ring:
    name: str

    def known(self) -> dict[str, str]:
        """Each key, with the title of what it opens."""
        merged = _parsed(_as_sent().get(self.name)) | self.changes
        return {key: title for key, title in merged.items() if title is not None}

    def with_id(self, id: str) -> str:
        """ "" if the browser does not have it."""
        return next((key for key in self.known() if id_of(key) == id), "")

    def remember(self, key: str, title: str | None) -> None:
        self.changes[key] = title

    def forget(self, key: str) -> None:
        self.remember(key, None)

    @property
    def changes(self) -> dict[str, str | None]:
        """Those that the browser has yet to confirm."""
        changes: dict[str, str | None] = st.session_state.setdefault(f"new keys {self.name}", {})
        return changes


STUDIES, ROOMS = Ring("studies"), Ring("rooms")


def has_heard() -> bool:
    """A browser with no keys says nothing, unless `exchange` insists."""
    return "keys as sent" in st.session_state


def exchange(warn_on_leaving: bool, insist: bool = False) -> None:
    """Hands the browser this session's changes, and learns what it holds."""

    def learn() -> None:
        sent = st.session_state["keyring"]["stored"]
        st.session_state["keys as sent"] = sent if isinstance(sent, dict) else {}
        for ring in (STUDIES, ROOMS):
            stored = _parsed(_as_sent().get(ring.name))
            for key in [key for key, title in ring.changes.items() if stored.get(key) == title]:
                del ring.changes[key]

    data = {
        "changes": {ring.name: ring.changes for ring in (STUDIES, ROOMS)},
        "known": _as_sent(),
        "insist": insist and not has_heard(),
        "warn": warn_on_leaving,
    }
    mount("keyring", key="keyring", data=data, on_stored_change=learn)


def _as_sent() -> dict[str, object]:
    sent: dict[str, object] = st.session_state.get("keys as sent", {})
    return sent


def _parsed(text: object) -> dict[str, str]:
    try:
        items = list(json.loads(str(text)).items())[-_MOST:]
    except (ValueError, AttributeError, RecursionError):
        return {}
    return {key: str(title)[:200] for key, title in items if re.fullmatch("[0-9a-f]{32}", key)}
