"""Holds an error that a callback raised, until the page can show it."""

from collections.abc import Callable

import streamlit as st

from fairdash.errors import InputError
from fairdash.ui.widgets import show


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """Call `action` from a callback, which cannot draw. `show_failure` shows its error later."""
    try:
        action(*arguments)
    except InputError as error:
        st.session_state["failure"] = error


def has_failed() -> bool:
    return "failure" in st.session_state


def show_failure() -> None:
    """Show the error of the last `attempt`, if it failed."""
    with st.container():  # It is always drawn, so that what follows keeps its place.
        if failure := st.session_state.pop("failure", None):
            show.problem(failure)
