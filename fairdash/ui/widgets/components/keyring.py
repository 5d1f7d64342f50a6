"""The secret keys that a browser stores, with which its owner finds a study or a room again.

`keyring.js` writes the keys to the browser's storage. They come back to the server in the reports
that `ui/session/recovery.py` receives.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from fairdash.storage.keys import id_of
from fairdash.ui.session import recovery
from fairdash.ui.widgets.components import mount

_MOST_KEYS = 1_000


@dataclass(frozen=True)
class Ring:
    """The browser's keys of one kind: those to studies, or those to rooms."""

    name: str

    def known(self) -> dict[str, str]:
        """Each key, with the title of what it opens."""
        reported = recovery.last_report().get("keys")
        stored = _parse_keys(reported.get(self.name)) if isinstance(reported, Mapping) else {}
        merged = stored | self.changes
        return {key: title for key, title in merged.items() if title is not None}

    def with_id(self, id: str) -> str:
        """The key that has this public id, or an empty string if the browser does not have it."""
        return next((key for key in self.known() if id_of(key) == id), "")

    def remember(self, key: str, title: str | None) -> None:
        """Have the browser store a key with this title, or remove the key if the title is None."""
        if key in self.changes and self.changes[key] == title:
            return
        changes = self.changes | {key: title}
        st.session_state[self._session_key] = changes
        # A reload may come before the browser has stored the key, and must not lose it.
        recovery.hold(self._session_key, changes, size=300 * len(changes))

    def forget(self, key: str) -> None:
        self.remember(key, None)

    @property
    def changes(self) -> dict[str, str | None]:
        """The keys that this tab has added, with their titles. A forgotten key has None."""
        changes: dict[str, str | None] = st.session_state.get(self._session_key, {})
        return changes

    @property
    def _session_key(self) -> str:
        return f"new keys {self.name}"


STUDIES = Ring("studies")
ROOMS = Ring("rooms")


def browser_has_reported() -> bool:
    """Whether the browser has reported which keys it holds. See `recovery.watch`."""
    return bool(recovery.last_report())


def send_to_browser() -> None:
    """Send this tab's changes to the browser, which answers if other tabs have made changes too."""
    data = {
        "changes": {ring.name: ring.changes for ring in (STUDIES, ROOMS)},
        "known": {ring.name: sorted(ring.known()) for ring in (STUDIES, ROOMS)},
    }
    mount("keyring", key="keyring", data=data)


def _parse_keys(text: object) -> dict[str, str]:
    """Read the JSON that a browser reported, and leave out whatever is not a key."""
    try:
        items = list(json.loads(str(text)).items())[-_MOST_KEYS:]
    except (ValueError, AttributeError, RecursionError):
        return {}
    return {key: str(title)[:200] for key, title in items if re.fullmatch("[0-9a-f]{32}", key)}
