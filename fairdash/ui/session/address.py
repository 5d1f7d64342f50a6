"""What the reader has chosen on this page, kept in the address so that a link shows the same."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from fairdash.ui.session.link_keys import is_known

Settings = dict[str, list[str]]


@dataclass
class Address:
    page: str = ""
    settings: Settings = field(default_factory=dict)
    touched: bool = False  # a control changed the settings since the last run
    from_link: bool = False
    ignored: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    for_this_run: dict[str, Any] = field(default_factory=dict)  # what was looked up, by its key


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
    address.page, address.touched, address.ignored, address.notices = page, False, [], []
    address.for_this_run = {}
    for key in [key for key in address.settings if not is_known(page, key)]:
        discard(key)


def finish() -> None:
    if _in_browser() != current().settings:
        st.query_params.from_dict(current().settings)


def get(key: str) -> list[str]:
    return current().settings.get(key, [])


def put(key: str, values: Iterable[str] = ()) -> None:
    """Change a setting; with no values, go back to its default."""
    settings = current().settings
    settings[key] = list(values)
    if not settings[key]:
        del settings[key]


def change(key: str, values: Iterable[str] = ()) -> None:
    """`put`, for a control's callback."""
    put(key, values)
    current().touched = True


def clear() -> None:
    """Back to the page's defaults, for a control's callback."""
    current().settings.clear()
    current().touched = True


def discard(key: str) -> None:
    """Drop a setting that does not apply, and tell the reader if a link asked for it."""
    if get(key) and current().from_link:
        current().ignored.append(key)
    put(key)


def _in_browser() -> Settings:
    return {key: st.query_params.get_all(key) for key in st.query_params}
