"""What the 2019 study found."""

import streamlit as st

from fairdash.classification.notions import NOTIONS
from fairdash.escaping import for_markdown
from fairdash.studies.two_papers.notions import charts
from fairdash.studies.two_papers.notions import wording as words
from fairdash.studies.two_papers.published import (
    NOTION_CITATION,
    NOTION_DOI,
    notion_origin,
    notion_table,
)
from fairdash.ui.quiz import state as quiz
from fairdash.ui.widgets import show
from fairdash.wording.notions import NOTION_WORDS
from fairdash.wording.stories import STORIES


def study_view() -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.chart(charts.published_matches(), "matches")
    with right, st.container(border=True):
        st.markdown(
            "An algorithm flags some people as high risk. When is that fair? Each participant "
            "compared 20 pairs of algorithms, and a quiz worked out which notion fitted best."
        )
        for key in NOTIONS:
            notion = NOTION_WORDS[key]
            st.markdown(f"**{notion.name}** ({notion.term}, {key}). {notion.meaning}")
        quiz.link("Take the quiz yourself")

    st.header("The three hypotheses", anchor="hypotheses")
    for column, (claim, why) in zip(
        st.columns(3, border=True), words.hypotheses().items(), strict=True
    ):
        column.markdown(f"**{claim}.** {for_markdown(why)}")

    st.header("How sure is it?", anchor="evidence")
    beliefs = notion_table("beliefs")
    for column, (scenario, story) in zip(st.columns(2, gap="large"), STORIES.items(), strict=True):
        part = beliefs[beliefs["scenario"] == scenario]
        origin = notion_origin(f"{part['table'].iloc[0]}, recounted from the released results")
        with column:
            show.chart(charts.belief_histogram(part, origin, story.name), f"beliefs-{scenario}")
    pairs = (
        {"random-answers": charts.random_baseline, "structured": charts.structured_check},
        {"by-demographic": charts.by_demographic, "participants": charts.participants},
    )
    for pair in pairs:
        for column, (key, chart) in zip(st.columns(2, gap="large"), pair.items(), strict=True):
            with column:
                show.chart(chart(), key)
    st.header("Caveats", anchor="caveats")
    show.sentences(words.CAVEATS)
    st.markdown(f"{for_markdown(NOTION_CITATION)} {NOTION_DOI}")
