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
    finding: Finding, evidence: Evidence, study: Study, widths: Sequence[int]
) -> DeltaGenerator:
    """Draw a finding's chart or table, and return the container for the words beside it."""
    if not evidence.exhibits:
        return st.container()
    left, right = st.columns(widths, gap="large")
    picks = evidence.picks
    state_key = f"cell of {finding.key}"
    cell = st.session_state.get(state_key, finding.shown.get("cell"))
    position = picks.keys.index(cell) if picks and cell in picks.keys else None

    def pick(point: int) -> None:
        st.session_state[state_key] = picks.keys[point] if picks else None

    with left:
        names = list(evidence.exhibits)
        name = names[0]
        if len(names) > 1:
            name = st.selectbox("For", names, key=f"part of {finding.key}")
        exhibit = evidence.exhibits[name]
        if isinstance(exhibit, Chart):
            show.chart(exhibit, finding.key, pick if picks else None, position, finding.claim)
        else:
            show.listing(exhibit, finding.key)
    if picks:
        with right, st.container(key=f"chosen-{finding.key}", border=position is not None):
            if position is not None:
                chosen_cell.chosen(picks.result(position), study.scenarios, finding.key, bars=False)
    return right


def how_sure(finding: Finding, evidence: Evidence) -> None:
    show.paragraphs(with_lead(evidence.sure, finding.how_sure, "how_sure" in finding.rewritten))


def limits(finding: Finding, lead: str = "Limits.") -> None:
    show.paragraphs(with_lead(lead, finding.limits, "limits" in finding.rewritten))


def link(to: Link) -> None:
    menu.link(to.page, to.label, to.settings)
