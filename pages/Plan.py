import streamlit as st

from fairdash.ui.plan import methods
from fairdash.ui.shell import controls
from fairdash.ui.shell.frame import page

VIEWS = {
    "formula": ("A quick formula", methods.formula_view),
    "fitted": ("Simulate from the data", methods.fitted_view),
    "stated": ("Simulate a stated effect", methods.stated_view),
}
GOALS = {"0.8": "80%", "0.9": "90%", "0.95": "95%"}

with page("Plan", "How many participants?"):
    with st.container(horizontal=True):
        labels = {key: label for key, (label, _) in VIEWS.items()}
        chosen = controls.segments("Method", "view", labels, show_label=False)
        with st.popover("Strictness"):
            alpha = controls.alpha()
            goal = float(
                controls.segments("The chance of finding it that you want", "power", GOALS)
            )
    VIEWS[chosen][1](alpha, goal)
