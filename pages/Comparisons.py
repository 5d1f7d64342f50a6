import streamlit as st

from fairdash.ui import controls, datasets
from fairdash.ui.frame import page
from fairdash.ui.model_view import model_view
from fairdash.ui.wilcoxon_view import wilcoxon_view
from fairdash.wording.glossary import GLOSSARY

VIEWS = {"model": "Group letters", "wilcoxon": "Wilcoxon tests"}

with page("Comparisons", "Which differences are real?"):
    ratings = datasets.active()
    with st.container(horizontal=True):
        chosen = controls.segments("Method", "view", VIEWS, show_label=False)
        with st.popover("Strictness"):
            label = "A difference is clear when p is below"
            levels = ["0.1", "0.05", "0.01", "0.001"]
            alpha = float(controls.segments(label, "alpha", levels, "0.05", help=GLOSSARY["p"]))

    if chosen == "model":
        model_view(ratings, alpha)
    else:
        wilcoxon_view(ratings, alpha)
