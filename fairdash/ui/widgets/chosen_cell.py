"""A heatmap's chosen cell: its numbers, and the scenario as participants read it."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from fairdash.analyses.analysis import Result
from fairdash.escaping import for_markdown
from fairdash.findings.scenarios import Scenario, scenarios_in
from fairdash.ui.widgets import show
from fairdash.wording.prose import as_html

_MOST_SHOWN = 20


def chosen(picked: Result, scenarios: Sequence[Scenario], key: str, bars: bool = True) -> None:
    """Describe the cell whose result is `picked`. With `bars`, draw its charts too."""
    lines = [f"**{for_markdown(picked.headline)}**", *map(show.prose, picked.sentences)]
    st.markdown("  \n".join([":small[The chosen cell]", *lines]))
    _what_people_read(scenarios_in(picked.ratings, scenarios))
    if bars:
        for number, part in enumerate(picked.parts.values(), 1):
            if part.chart:
                show.chart(part.chart, f"{key}-{number}")


def _what_people_read(scenarios: Sequence[Scenario]) -> None:
    if len(scenarios) == 1:
        show.paragraphs("<p><b>What people read</b></p>", as_html(scenarios[0].text))
    elif scenarios:
        with st.expander(f"This cell pools {len(scenarios):,} scenarios"):
            texts(scenarios[:_MOST_SHOWN])
            if len(scenarios) > _MOST_SHOWN:
                st.caption("The rest are on the first page.")


def texts(scenarios: Sequence[Scenario]) -> None:
    """Show each scenario's name and text."""
    show.paragraphs(*(f"<p><b>{escape(s.name)}</b></p>{as_html(s.text)}" for s in scenarios))
