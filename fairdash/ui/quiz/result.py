"""The end of the quiz."""

from collections.abc import Sequence

import streamlit as st

from fairdash.classification.elicitation import Elicitation, matched_notion, most_telling
from fairdash.classification.examples import side_by_side
from fairdash.classification.results import NONE, quiz_table
from fairdash.escaping import for_markdown
from fairdash.origin import Origin
from fairdash.studies.charts.beliefs import belief_path
from fairdash.studies.charts.notions import published_matches
from fairdash.studies.wording import notions as words
from fairdash.studies.wording.quiz import verdict
from fairdash.ui.quiz.asking import undo
from fairdash.ui.shell import address, menu, show
from fairdash.ui.shell.components.people import people

_ORIGIN = Origin("Observed", "your answers to the quiz")


def result(quiz: Elicitation, scenario: str, explanations: Sequence[str]) -> None:
    heading, paragraph = verdict(quiz.posterior, len(quiz.history))
    st.header(heading, anchor=False)
    st.markdown(paragraph)
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(belief_path(quiz.history, _ORIGIN), "belief-path")
    with right:
        show.chart(published_matches(scenario, matched_notion(quiz.posterior) or NONE), "study")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(
            quiz_table(quiz, scenario, explanations), _ORIGIN, "quiz", "Download your answers"
        )
        st.button("Undo the last answer", on_click=undo)
        st.button("Start again", on_click=address.clear)
        menu.link("Notions", "What the study found")

    st.header("The answers that mattered most", anchor=False)
    best = max(quiz.posterior, key=quiz.posterior.__getitem__)
    notion = words.NOTIONS[best]
    for at in most_telling(quiz.history):
        step = quiz.history[at]
        rates = side_by_side(step.question).set_index(["notion", "algorithm"])["inequality"][best]
        with st.container(border=True, width=740):
            st.markdown(
                f"**Question {at + 1}: you chose {step.answer}.** By {notion.name.lower()}, A's "
                f"inequality is {rates['A']:.2f} and B's is {rates['B']:.2f}."
                + (f" You said: “{for_markdown(explanations[at])}”" if explanations[at] else "")
            )
            people(step.question, words.STORIES[scenario], f"telling-{at}")
