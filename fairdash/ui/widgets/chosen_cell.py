"""A heatmap's chosen cell: its numbers, and the scenario as people read it."""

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
    lines = [f"**{for_markdown(picked.headline)}**", *map(show.prose, picked.sentences)]
    st.markdown("  \n".join([":small[The chosen cell]", *lines]))
    _as_read(scenarios_in(picked.ratings, scenarios))
    for number, part in enumerate(picked.parts.values() if bars else (), 1):
        if part.chart:
            show.chart(part.chart, f"{key}-{number}")


def _as_read(found: Sequence[Scenario]) -> None:
    if len(found) == 1:
        show.paragraphs("<p><b>What people read</b></p>", as_html(found[0].text))
    elif found:
        with st.expander(f"This cell pools {len(found):,} scenarios"):
            texts(found[:_MOST_SHOWN])
            if found[_MOST_SHOWN:]:
                st.caption("The rest are on the first page.")


def texts(scenarios: Sequence[Scenario]) -> None:
    show.paragraphs(*(f"<p><b>{escape(s.name)}</b></p>{as_html(s.text)}" for s in scenarios))
