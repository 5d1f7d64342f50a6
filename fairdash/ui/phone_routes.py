"""Gives the phones' page what it needs from the dashboard: its address, database and files."""

from pathlib import Path

import streamlit as st
from starlette.routing import BaseRoute

from fairdash.rooms.phone.routes import SharedFiles, phone_routes
from fairdash.server import host_settings  # noqa: F401 (A phone may come before any page.)
from fairdash.ui.session import sources

_WIDGETS = Path(__file__).parent / "widgets"
_COMPONENTS = _WIDGETS / "components"


def routes() -> list[BaseRoute]:
    shared = SharedFiles(
        icon=_WIDGETS / "icon.svg",
        styles=[_COMPONENTS / "people.css"],
        scripts=[_COMPONENTS / "dom.js", _COMPONENTS / "board.js"],
    )
    return phone_routes(st.get_option("server.baseUrlPath"), sources.rooms, shared)
