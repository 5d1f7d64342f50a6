"""“See it as a reader”: an author's tab shows the readers' copy of her study."""

from dataclasses import replace

import streamlit as st

from fairdash.findings.readers_copy.study_copy import readers_copy
from fairdash.ui.session.sources import Opened

_KEY = "seen as a reader"


def start(study_key: str) -> None:
    """Show this study as a reader would see it, until the author goes back."""
    st.session_state[_KEY] = study_key


def applied(study_key: str, opened: Opened) -> Opened:
    """The readers' copy if this study is being previewed, and otherwise `opened` itself."""
    if st.session_state.get(_KEY) != study_key or not opened.can_edit:
        return opened
    identity = f"{opened.identity} for readers"
    return replace(opened, study=readers_copy(opened.study), identity=identity, is_reader=True)


def exit_bar(study_key: str) -> None:
    """During a preview, draw a bar with a button that ends it."""
    if st.session_state.get(_KEY) == study_key:
        with st.bottom, st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown("**You are seeing this study as a reader would.**", width="content")
            st.button("Back to my own view", on_click=st.session_state.pop, args=[_KEY])
