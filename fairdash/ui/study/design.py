"""A study's design, for its author to state or to change after the file was read."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.findings.measures import all_factors, option_factors, whole_design
from fairdash.findings.waves import with_stated_design
from fairdash.ratings.structure import varying_factors
from fairdash.ui.session import evidence, open_study
from fairdash.ui.widgets import show
from fairdash.ui.widgets.design_words import SAMPLED, SAMPLED_HELP, VARIED, VARIED_HELP
from fairdash.wording.design import design_sentence


def ask_if_unstated() -> None:
    """Show the design's form above any other view, until the author has stated the design."""
    ratings = open_study.opened().study.ratings
    if ratings and not ratings.design.is_stated and varying_factors(ratings):
        design_view()


def design_view() -> None:
    ratings = open_study.opened().study.ratings
    if not ratings:
        st.info("A study gets its design with its first ratings. Add some on the Data page.")
        return
    design = whole_design(ratings)
    options = option_factors(ratings)
    factors = [factor for factor in all_factors(ratings) if factor not in options]
    with st.form(f"design {open_study.identity()}", width=720):
        st.markdown(f"**{for_markdown(design_sentence(ratings))}.**")
        if not design.is_stated:
            st.caption("This study does not state its design yet. Check our proposal for it.")
        varied = st.multiselect(VARIED, factors, design.varied, help=VARIED_HELP)
        sampled = st.multiselect(
            SAMPLED, factors, design.sampled, help=SAMPLED_HELP, placeholder="Nothing"
        )
        is_submitted = st.form_submit_button("State the design", type="primary")
    if is_submitted:
        try:
            _state_design(varied, sampled)
        except InputError as error:
            show.problem(error)
        else:
            st.rerun()


def _state_design(varied: list[str], sampled: list[str]) -> None:
    before = open_study.opened().study
    study = evidence.after_a_click(
        lambda get_evidence: with_stated_design(before, varied, sampled, get_evidence),
        "Working the findings out again…",
    )
    open_study.edit(study)
