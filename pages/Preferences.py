import streamlit as st

from fairdash.studies.scenarios import SCENARIOS
from fairdash.ui import preferences
from fairdash.ui.shell import controls, datasets, show
from fairdash.ui.shell.frame import quick_page
from fairdash.wording.glossary import GLOSSARY

VIEWS = {"heatmap": "Heatmap", "difference": "Difference", "distribution": "All answers"}


def body() -> None:
    ratings = datasets.active()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        chosen = controls.segments("View", "view", VIEWS, show_label=False, resets=["cell"])

    if set(SCENARIOS) == set(ratings.levels("scenario") if "scenario" in ratings.factors else []):
        st.caption(f"**Scenario:** {GLOSSARY['Scenario']} **Advantage:** {GLOSSARY['Advantage']}")

    if chosen == "heatmap":
        preferences.levels_view(ratings, bar)
    elif chosen == "difference":
        preferences.difference_view(ratings, bar)
    else:
        preferences.distribution_view(ratings, bar)

    with st.expander("How to read this"):
        terms = [factor.capitalize() for factor in ratings.factors] + ["Cell", "Interval"]
        show.sentences(
            [
                *(f"{term}: {GLOSSARY[term]}" for term in terms if term in GLOSSARY),
                "Every rating counts equally in a cell. The intervals allow for one person giving "
                "several answers, so they are wider than a plain count would suggest.",
            ]
        )


quick_page("Preferences", "What people preferred", body)
