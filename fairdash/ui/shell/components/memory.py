"""A piece of session state that survives a reload of the same tab."""

import streamlit as st

from fairdash.ui.shell.components import mount


def outlast_reloads(name: str) -> None:
    def restore() -> None:
        st.session_state.setdefault(name, str(st.session_state[f"memory:{name}"]["stored"]))

    data = {"name": f"fairdash {name}", "value": st.session_state.get(name)}
    mount("memory", key=f"memory:{name}", data=data, on_stored_change=restore)
