"""The parts of a finding that the first page and Present both show."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.chart import Chart
from fairdash.findings.evidence import Evidence
from fairdash.findings.finding import Finding, Link
from fairdash.findings.study import Study
from fairdash.ui.widgets import chosen_cell, menu, show
from fairdash.wording.prose import with_lead


def beside(
    finding: Finding, found: Evidence, study: Study, widths: Sequence[int]
) -> DeltaGenerator:
    """Draws its chart, and gives the place for the words beside it."""
    if not found.exhibits:
        return st.container()
    left, right = st.columns(widths, gap="large")
    picks, state = found.picks, f"cell of {finding.key}"
    cell = st.session_state.get(state, finding.shown.get("cell"))
    at = picks.keys.index(cell) if picks and cell in picks.keys else None

    def pick(point: int) -> None:
        st.session_state[state] = picks.keys[point] if picks else None

    with left:
        names = list(found.exhibits)
        name = st.selectbox("For", names, key=f"part of {finding.key}") if names[1:] else names[0]
        if isinstance(shown := found.exhibits[name], Chart):
            show.chart(shown, finding.key, pick if picks else None, at, finding.claim)
        else:
            show.listing(shown, finding.key)
    if picks:
        with right, st.container(key=f"chosen-{finding.key}", border=at is not None):
            if at is not None:
                chosen_cell.chosen(picks.result(at), study.scenarios, finding.key, bars=False)
    return right


def how_sure(finding: Finding, found: Evidence) -> None:
    show.paragraphs(with_lead(found.sure, finding.how_sure, "how_sure" in finding.rewritten))


def limits(finding: Finding, lead: str = "Limits.") -> None:
    show.paragraphs(with_lead(lead, finding.limits, "limits" in finding.rewritten))


def link(to: Link) -> None:
    menu.link(to.page, to.label, to.settings)
