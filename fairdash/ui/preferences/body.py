"""The shell's explorer, with what helps a reader of the 2024 study's heatmap."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analyses.analysis import Result
from fairdash.studies.two_papers.rankings.glossary import STUDY_TERMS
from fairdash.studies.two_papers.rankings.recognition import has_study_scenarios, judged_scenarios
from fairdash.ui.playground.ranking_tables import judged_ranking
from fairdash.ui.session import open_study
from fairdash.ui.widgets import show
from fairdash.ui.widgets.explorer import explore
from fairdash.wording.glossary import GLOSSARY


def body(heading: DeltaGenerator) -> None:
    explore("Preferences", heading, _introduce, _ranking_judged)
    with st.expander("How to read this"):
        known = GLOSSARY | (STUDY_TERMS if has_study_scenarios(open_study.active()) else {})
        terms = [*map(str.capitalize, open_study.active().factors), "Cell", "Interval"]
        show.sentences(f"{term}: {known[term]}" for term in terms if term in known)


def _introduce() -> None:
    if has_study_scenarios(open_study.active()):
        st.caption(
            " ".join(f"**{term}:** {STUDY_TERMS[term]}" for term in ("Scenario", "Advantage"))
        )


def _ranking_judged(cell: Result) -> None:
    found = judged_scenarios(cell.ratings)
    if len(found) == 1:
        judged_ranking(found[0])
    elif found:
        st.caption(
            f"This cell pools {len(found)} rankings. To see one, take the heatmap by scenario, "
            "condition and advantage."
        )
