"""What the visitor has chosen on this page, kept in the URL so that a link shows the same.

A run of a page calls `begin`, reads and changes the settings, and calls `finish` to write them
back.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from fairdash.ui.session.link_keys import is_known

Settings = dict[str, list[str]]


@dataclass
class Address:
    """One tab's settings, and what the current run of its page has noted about them."""

    page: str = ""
    settings: Settings = field(default_factory=dict)
    touched: bool = False  # Whether a control has changed the settings since the last run.
    from_link: bool = False  # Whether this run's settings came from a link, and not a control.
    ignored: list[str] = field(default_factory=list)  # The link's keys that did not apply.
    notices: list[str] = field(default_factory=list)  # Sentences to show at the top of the page.
    # Values that must stay the same until the run ends, such as the open study's revision.
    for_this_run: dict[str, Any] = field(default_factory=dict)


def current() -> Address:
    address: Address = st.session_state.setdefault("address", Address())
    return address


def begin(page: str) -> None:
    """Take the settings from the address, unless a control has newer ones than the browser sent."""
    address = current()
    if address.page != page or not address.touched:
        settings = _in_browser()
        address.from_link = address.page != page or settings != address.settings
        address.settings = settings
    else:
        address.from_link = False
    address.page = page
    address.touched = False
    address.ignored = []
    address.notices = []
    address.for_this_run = {}
    for key in [key for key in address.settings if not is_known(page, key)]:
        discard(key)


def finish() -> None:
    """Write the settings to the browser's address bar, if they differ from it."""
    if _in_browser() != current().settings:
        st.query_params.from_dict(current().settings)


def get(key: str) -> list[str]:
    """Every value of a setting. A key can be repeated in a URL."""
    return current().settings.get(key, [])


def last(key: str) -> str:
    """The last value of a setting, or "" if it has none."""
    values = get(key)
    return values[-1] if values else ""


def put(key: str, values: Iterable[str] = ()) -> None:
    """Change a setting; with no values, go back to its default."""
    settings = current().settings
    settings[key] = list(values)
    if not settings[key]:
        del settings[key]


def change(key: str, values: Iterable[str] = ()) -> None:
    """Change a setting from a control's callback, so that the next run prefers it to the URL."""
    put(key, values)
    current().touched = True


def change_text(key: str, text: str) -> None:
    """Change a setting to one value from a control's callback. An empty text removes it."""
    change(key, [text] if text else [])


def clear() -> None:
    """Go back to the page's defaults, from a control's callback."""
    current().settings.clear()
    current().touched = True


def discard(key: str) -> None:
    """Drop a setting that does not apply, and tell the visitor if a link asked for it."""
    if get(key) and current().from_link:
        current().ignored.append(key)
    put(key)


def _in_browser() -> Settings:
    return {key: st.query_params.get_all(key) for key in st.query_params}
