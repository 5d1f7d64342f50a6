import streamlit as st

from fairdash.ui import findings
from fairdash.ui.frame import page

with page("Findings", "What do people call a fair ranking?"):
    st.markdown(
        "In a 2024 study, 480 people judged rankings of students for scholarships. Some rankings "
        "followed the grades (**score order**). Others were reshuffled to satisfy a fairness "
        "formula, or metric: **NDKL**, which wants two groups mixed near the top, or **ARP**, "
        "which wants them equally high on average. People and formulas often disagreed."
    )
    findings.findings()
    findings.about_the_ranking_study()
