"""A chart on the page: its point, its figure, its source, and buttons for its table and picture."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from fairdash.charts.chart import SCRIPTS, Chart
from fairdash.ui.shell.components import mount


def load_plotly() -> None:
    """An empty, hidden chart makes Streamlit fetch its plotly.js, which ours then draw with."""
    st.plotly_chart(_empty_figure(), key="plotly", alt="Empty")


def chart_element(drawn: Chart, key: str, on_pick: Callable[[int], None] | None = None) -> bool:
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
        "chosen": drawn.chosen,
        "table": wants_table,
    }
    mount(
        "chart",
        needs=[*SCRIPTS, Path(__file__).with_name("picking.js")],
        isolated=False,  # plotly's own styles are in the page
        key=key,
        data=data,
        on_pick_change=picked,
        on_table_change=lambda: None,
    )
    return wants_table


@cache
def _empty_figure() -> go.Figure:
    return go.Figure({"data": [{}], "layout": {"template": {}}}, _validate=False)
