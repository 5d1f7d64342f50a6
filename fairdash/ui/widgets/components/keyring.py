"""Keys that the browser stores, so that their holder finds a study or a room tomorrow."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from fairdash.storage.keys import id_of
from fairdash.ui.session import recovery
from fairdash.ui.widgets.components import mount

_MOST = 1_000


@dataclass(frozen=True)
class Ring:
    name: str

    def known(self) -> dict[str, str]:
        """Each key, with the title of what it opens."""
        reported = recovery.last_report().get("keys")
        stored = _parsed(reported.get(self.name)) if isinstance(reported, Mapping) else {}
        merged = stored | self.changes
        return {key: title for key, title in merged.items() if title is not None}

    def with_id(self, id: str) -> str:
        """ "" if the browser does not have it."""
        return next((key for key in self.known() if id_of(key) == id), "")

    def remember(self, key: str, title: str | None) -> None:
        if key not in self.changes or self.changes[key] != title:
            changes = st.session_state[self._slot] = self.changes | {key: title}
            # So that a reload which comes before the browser has stored the key does not lose it.
            recovery.hold(self._slot, changes, 300 * len(changes))

    def forget(self, key: str) -> None:
        self.remember(key, None)

    @property
    def changes(self) -> dict[str, str | None]:
        """Those that this tab has made. None stands for a key that it has forgotten."""
        changes: dict[str, str | None] = st.session_state.get(self._slot, {})
        return changes

    @property
    def _slot(self) -> str:
        return f"new keys {self.name}"


STUDIES, ROOMS = Ring("studies"), Ring("rooms")


def has_heard() -> bool:
    """Whether the browser has said which keys it holds; see `recovery.watch`."""
    return bool(recovery.last_report())


def hand_over() -> None:
    """Gives the browser this tab's changes. It reports again if other tabs have made some."""
    data = {
        "changes": {ring.name: ring.changes for ring in (STUDIES, ROOMS)},
        "known": {ring.name: sorted(ring.known()) for ring in (STUDIES, ROOMS)},
    }
    mount("keyring", key="keyring", data=data)


def _parsed(text: object) -> dict[str, str]:
    try:
        items = list(json.loads(str(text)).items())[-_MOST:]
    except (ValueError, AttributeError, RecursionError):
        return {}
    return {key: str(title)[:200] for key, title in items if re.fullmatch("[0-9a-f]{32}", key)}
