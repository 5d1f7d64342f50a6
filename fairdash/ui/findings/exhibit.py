"""The parts of a finding that the first page and Present both show."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.chart import Chart
from fairdash.escaping import for_markdown
from fairdash.findings.evidence import Exhibits
from fairdash.findings.finding import Finding, Link
from fairdash.findings.story import Entry
from fairdash.findings.study import Study
from fairdash.ui.widgets import chosen_cell, menu, show
from fairdash.wording.prose import with_lead


def beside(entry: Entry, exhibits: Exhibits, study: Study, widths: Sequence[int]) -> DeltaGenerator:
    """Draw a finding's chart or table, and return the container for the words beside it."""
    if not exhibits:
        return st.container()
    left, right = st.columns(widths, gap="large")
    finding = entry.finding
    picks = entry.evidence.picks
    state_key = f"cell of {finding.key}"
    cell = st.session_state.get(state_key, finding.shown.get("cell"))
    position = picks.keys.index(cell) if picks and cell in picks.keys else None

    def pick(point: int) -> None:
        st.session_state[state_key] = picks.keys[point] if picks else None

    with left:
        names = list(exhibits)
        name = names[0]
        if len(names) > 1:
            name = st.selectbox("For", names, key=f"part of {finding.key}")
        exhibit = exhibits[name]
        if isinstance(exhibit, Chart):
            show.chart(exhibit, finding.key, pick if picks else None, position, finding.claim)
        else:
            show.listing(exhibit, finding.key)
    if picks:
        with right, st.container(key=f"chosen-{finding.key}", border=position is not None):
            if position is not None:
                chosen_cell.chosen(picks.result(position), study.scenarios, finding.key, bars=False)
    return right


def how_sure(entry: Entry) -> None:
    finding = entry.finding
    is_authors = "how_sure" in finding.rewritten
    show.paragraphs(with_lead(entry.evidence.sure, finding.how_sure, is_authors))


def details(entry: Entry) -> None:
    """Draw the folded section that has the tests' own words, and their chart with its letters."""
    evidence, key = entry.evidence, entry.finding.key
    if not evidence.details and not evidence.detailed_exhibits:
        return
    section = st.expander("Details", key=f"details of {key}", on_change="rerun")
    if section.open:
        with section:
            for number, (name, exhibit) in enumerate(evidence.detailed_exhibits.items()):
                if name:
                    st.markdown(f"**{for_markdown(name)}**")
                if isinstance(exhibit, Chart):
                    show.chart(exhibit, f"{key}-details-{number}")
            show.sentences(evidence.details)


def limits(finding: Finding, lead: str = "Limits.") -> None:
    show.paragraphs(with_lead(lead, finding.limits, "limits" in finding.rewritten))


def link(to: Link) -> None:
    menu.link(to.page, to.label, to.settings)
