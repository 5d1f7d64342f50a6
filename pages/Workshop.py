import streamlit as st

from fairdash.ui.shell import failures
from fairdash.ui.shell.components.memory import outlast_reloads
from fairdash.ui.shell.frame import bare_page, page
from fairdash.ui.workshop import access
from fairdash.ui.workshop.console import console_view
from fairdash.ui.workshop.projector import projector_view
from fairdash.ui.workshop.setup import KEY, setup_view

if token := st.query_params.get("screen"):
    with bare_page("Workshop", "stage"):
        projector_view(token)
else:
    with page("Workshop", "Run a workshop"):
        outlast_reloads(KEY)
        access.store()
        failures.show_failure()
        if key := st.session_state.get(KEY):
            console_view(key)
        else:
            setup_view()
