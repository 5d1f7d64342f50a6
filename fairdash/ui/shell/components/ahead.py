"""Draws each kind of control once, unseen, while the reader takes in their first page.

The browser fetches a kind's code on its first use, and then holds it back for 0.3 s more.
"""

import streamlit as st

from fairdash.ui.shell.components import mount


@st.fragment
def load_controls() -> None:
    step = st.session_state.get("ahead-step", {}).get("step")
    if step == "clear":
        st.session_state["controls loaded"] = True
    if "controls loaded" in st.session_state:
        return
    with st.container(key="ahead"):
        data = {"next": "clear" if step == "draw" else "draw"}
        mount("ahead", key="ahead-step", data=data, on_step_change=lambda: None)
        if step == "draw":
            for draw in (st.selectbox, st.multiselect):
                draw("Unseen", [])
            st.slider("Unseen")
            st.number_input("Unseen")
            st.toggle("Unseen")
            st.metric("Unseen", 0)
            st.progress(0)
            st.download_button("Unseen", "")
            st.dataframe([])
