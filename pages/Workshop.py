import streamlit as st

from fairdash.ui.session import sources
from fairdash.ui.widgets.frame import page, stage_page
from fairdash.ui.workshop import access
from fairdash.ui.workshop.console import console_view
from fairdash.ui.workshop.projector import projector_view
from fairdash.ui.workshop.setup import setup_view

if token := st.query_params.get("screen"):
    with stage_page("Workshop"):
        projector_view(token)
else:
    with page("Workshop", "Run a workshop"):
        sources.rooms()
        if opened := access.open_room():
            console_view(*opened)
        elif not access.is_awaited():
            setup_view()
