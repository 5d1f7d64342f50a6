import streamlit as st

from fairdash.ui import findings
from fairdash.ui.frame import page
from fairdash.wording.findings import INTRODUCTION

with page("Findings", "What do people call a fair ranking?"):
    st.markdown(INTRODUCTION)
    findings.findings()
    findings.about_the_ranking_study()
