"""The general explorer, with notes that help a visitor to read the 2024 study's heatmap."""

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
    explore("Preferences", heading, intro=_introduce, describe_cell=_ranking_judged)
    with st.expander("How to read this"):
        definitions = dict(GLOSSARY)
        if has_study_scenarios(open_study.active_ratings()):
            definitions |= STUDY_TERMS
        terms = [*map(str.capitalize, open_study.active_ratings().factors), "Cell", "Interval"]
        show.sentences(f"{term}: {definitions[term]}" for term in terms if term in definitions)


def _introduce() -> None:
    if has_study_scenarios(open_study.active_ratings()):
        st.caption(
            " ".join(
                f"**{term}:** {STUDY_TERMS[term]}"
                for term in ("NDKL and ARP", "Scenario", "Advantage")
            )
        )


def _ranking_judged(cell: Result) -> None:
    scenarios = judged_scenarios(cell.ratings)
    if len(scenarios) == 1:
        judged_ranking(scenarios[0])
    elif scenarios:
        st.caption(
            f"This cell pools {len(scenarios)} rankings. To see one, take the heatmap by scenario, "
            "condition and advantage."
        )
