"""Refusals in callbacks, held until the page can show them."""

from collections.abc import Callable

import streamlit as st

from fairdash.errors import InputError
from fairdash.ui.widgets import show


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """For callbacks, which run before the page can show anything; see `show_failure`."""
    try:
        action(*arguments)
    except InputError as error:
        st.session_state["failure"] = error


def show_failure() -> None:
    with st.container():  # always there, so that what follows keeps its place
        if failure := st.session_state.pop("failure", None):
            show.problem(failure)
