import streamlit as st

from fairdash.ui.model_view import model_view
from fairdash.ui.paper_views import check_view, grades_view
from fairdash.ui.shell import controls, datasets
from fairdash.ui.shell.frame import quick_page
from fairdash.ui.wilcoxon_view import prepare_wilcoxon, wilcoxon_view

VIEWS = {
    "model": "Group letters",
    "wilcoxon": "Wilcoxon tests",
    "grades": "Similar or dissimilar grades",
    "check": "Check against the paper",
}


def body() -> None:
    ratings = datasets.active()
    with st.container(horizontal=True):
        chosen = controls.segments("Method", "view", VIEWS, show_label=False)
        if chosen in ("model", "wilcoxon"):
            with st.popover("Strictness"):
                alpha = controls.alpha()

    if chosen == "model":
        model_view(ratings, alpha)
    elif chosen == "wilcoxon":
        wilcoxon_view(ratings, alpha)
    elif chosen == "grades":
        grades_view(ratings)
    else:
        check_view(ratings)
    prepare_wilcoxon()


quick_page("Comparisons", "Which differences are clear?", body)
