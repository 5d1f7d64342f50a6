"""A chart on the page: its point, its figure, its source, and buttons for its table and picture."""

from collections.abc import Callable

import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.server.plotly_js import plotly_address
from fairdash.ui.widgets.components import mount


def chart_element(
    drawn: Chart, key: str, on_pick: Callable[[int], None] | None, chosen: int | None, titled: bool
) -> bool:
    """Put a chart on the page, and return whether the visitor has asked for its table.

    With `on_pick`, the visitor can pick a point, and `on_pick` is called with its index. `chosen`
    is the index of the point that is picked now. The title is shown only if `titled` is true.
    """
    key = f"chart:{key}"

    def picked() -> None:
        index = st.session_state[key]["pick"]
        if on_pick and index in range(len(drawn.points["x"])):
            on_pick(index)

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
        "plotlyAddress": plotly_address(),
        "table": wants_table,
    }
    mount(
        "chart",
        isolated=False,  # Plotly puts its styles in the page, where they must reach the chart.
        key=key,
        data=data,
        on_pick_change=picked,
        on_table_change=lambda: None,
    )
    return wants_table
