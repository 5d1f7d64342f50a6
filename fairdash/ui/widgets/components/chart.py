"""A chart on the page: its point, its figure, its source, and buttons for its table and picture."""

from collections.abc import Callable

import streamlit as st

from fairdash.charts.chart import SCRIPTS, Chart
from fairdash.server.plotly_js import plotly_address
from fairdash.ui.widgets.components import mount


def chart_element(
    drawn: Chart, key: str, on_pick: Callable[[int], None] | None, chosen: int | None, titled: bool
) -> bool:
    """Returns whether the reader has asked for the table."""
    key = f"chart:{key}"

    def picked() -> None:
        at = st.session_state[key]["pick"]
        if on_pick and at in range(len(drawn.points["x"])):
            on_pick(at)

    wants_table = bool(st.session_state.get(key, {}).get("table"))
    data = {
        **drawn.about,
        "kind": drawn.origin.kind,
        "figure": drawn.figure_json,
        "height": drawn.figure["layout"]["height"],
        "pickable": on_pick is not None,
        "chosen": chosen,
        "titled": titled,
        "label": str(drawn.origin),
        "library": plotly_address(),
        "table": wants_table,
    }
    mount(
        "chart",
        needs=[*SCRIPTS, "picking.js"],
        isolated=False,  # plotly's own styles are in the page
        key=key,
        data=data,
        on_pick_change=picked,
        on_table_change=lambda: None,
    )
    return wants_table
