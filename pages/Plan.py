"""The Plan page: how many participants a new study needs."""

import streamlit as st

from fairdash.studies.two_papers.study import papers_sample
from fairdash.ui.plan import methods
from fairdash.ui.session import address, open_study
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import page
from fairdash.ui.widgets.page_form import PageForm

VIEWS = {
    "formula": "A quick formula",
    "fitted": "Simulate from the data",
    "stated": "Simulate a stated effect",
}
GOALS = {"0.8": "80%", "0.9": "90%", "0.95": "95%"}

with page("Plan", "How many participants?"):
    bar = st.container(horizontal=True)
    with bar:
        method = controls.segments("Method", "view", VIEWS, show_label=False)
    if method == "fitted":
        open_study.follow_link()
    else:
        address.put("data")
    form = PageForm(open_study.active_ratings() if method == "fitted" else papers_sample(), bar)
    alpha = form.alpha()
    label = "The chance of finding it that you want"
    goal = float(form.one(label, "power", GOALS, menu="Strictness", buttons=True))
    if method == "fitted":
        methods.fitted_view(form, alpha, goal)
    elif method == "stated":
        methods.stated_view(alpha, goal)
    else:
        methods.formula_view(alpha, goal)
