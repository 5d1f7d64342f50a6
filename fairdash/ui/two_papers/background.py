"""What the first page adds for the two papers. None of it is simulated."""

import streamlit as st

from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.studies.two_papers.rankings import wording as words
from fairdash.studies.two_papers.rankings.charts import findings as charts
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.ui.playground import ranking_tables
from fairdash.ui.widgets import menu, show


def link_to_the_check() -> None:
    menu.link("Comparisons", "Check the 2024 paper's numbers", {"view": "check"})


def about_the_ranking_study() -> None:
    """Show the 2024 study's task, the themes of its comments, and its participants."""
    st.header("What the 2024 study's participants saw", anchor="task")
    st.markdown(for_markdown(words.WHAT_THEY_SAW))
    scenario = Scenario("NDKL Fair 1", "4 v 4", advantage="yellow")
    awards = linear_awards(len(scenario.ranking))
    students, ranking, totals = st.columns([3, 4, 4], gap="medium")
    with students:
        st.markdown("**The students**")
        ranking_tables.students(scenario.students)
    with ranking:
        st.markdown("**The proposed ranking**")
        ranking_tables.proposed(scenario.ranking, awards)
    with totals:
        st.markdown("**Awards by group**")
        ranking_tables.awards_by_group(read_out(scenario.ranking, awards))
        st.caption("One of the study's rankings. The names and grades are made up.")
        menu.link("Playground", "Rank them yourself", ranking_tables.playground_settings(scenario))

    st.header("What they said", anchor="comments")
    st.markdown("The authors sorted 5,981 optional comments into two themes, retold here.")
    for column, (theme, text) in zip(st.columns(2, border=True), words.THEMES.items(), strict=True):
        column.markdown(f"**{theme}**  \n{text}")

    st.header("Who took part", anchor="participants")
    show.chart(charts.demographics(), "participants")
