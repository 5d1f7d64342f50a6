import streamlit as st

from fairdash.studies.wording.findings import INTRODUCTION
from fairdash.ui.findings import sections
from fairdash.ui.shell.frame import page

with page("Findings", "What do people call a fair ranking?"):
    st.markdown(INTRODUCTION)
    sections.findings()
    sections.about_the_ranking_study()
