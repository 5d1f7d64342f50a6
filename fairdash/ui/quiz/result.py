"""The end of the quiz."""

import streamlit as st

from fairdash.classification.elicitation import (
    QUESTIONS,
    Elicitation,
    most_informative,
)
from fairdash.classification.examples import side_by_side
from fairdash.escaping import for_markdown
from fairdash.origin import Origin
from fairdash.studies.two_papers.notions.charts import published_matches
from fairdash.studies.two_papers.notions.quiz_charts import answers_explained, belief_path
from fairdash.ui.quiz import state
from fairdash.ui.quiz.asking import undo
from fairdash.ui.widgets import menu, show
from fairdash.ui.widgets.components.people import people
from fairdash.wording.notions import NOTION_WORDS
from fairdash.wording.numbers import counted
from fairdash.wording.prose import as_html
from fairdash.wording.quiz import by_the_study, verdict, view_explained
from fairdash.wording.stories import STORIES

_ORIGIN = Origin("Observed", "your answers to the quiz")


def result(attempt: state.Attempt, scenario: str) -> None:
    """Say which notion fits the answers, and show how the quiz arrived at it."""
    story = STORIES[scenario]
    checked = attempt.check
    heading, paragraphs = verdict(checked, story)
    st.header(heading, anchor=False)
    show.paragraphs(as_html(paragraphs))
    with st.container(horizontal=True, vertical_alignment="center"):
        if attempt.can_go_on:
            label = f"Go on with question {attempt.answer_count + 1}"
            st.button(label, type="primary", on_click=attempt.go_on)
        elif (
            isinstance(attempt, state.PaperAttempt)
            and attempt.further_on_offer
            and not checked.clear
        ):
            label = f"Answer {counted(attempt.further_on_offer, 'more question')} to narrow it down"
            st.button(label, type="primary", on_click=attempt.go_on)
        st.button("Undo the last answer", on_click=undo, args=(attempt,))
        st.button("Start again", on_click=state.start_again)
        show.download(attempt.table(scenario), _ORIGIN, "quiz", "Download your answers")
        menu.link("Notions", "What the study found")
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(answers_explained(checked, attempt.answer_count, story, _ORIGIN), "views")
    with right:
        show.chart(published_matches(scenario, checked.clear), "study")
    st.subheader("What each view asks", anchor=False)
    show.sentences(f"{view_explained(fit.view, story)}." for fit in checked.fits if fit.reading)
    if isinstance(attempt, state.PaperAttempt):
        with st.expander("For a replication: the 2019 study's own method"):
            _the_studys_method(attempt, scenario)


def _the_studys_method(attempt: state.PaperAttempt, scenario: str) -> None:
    st.markdown(
        f"{by_the_study(attempt.quiz.posterior, STORIES[scenario])} It knows only four notions, "
        "and one way to measure each, so it is not your result."
    )
    with st.container(width=740):
        show.chart(belief_path(attempt.quiz.history, _ORIGIN), "belief-path")
        if attempt.answer_count > QUESTIONS:
            st.caption(f"The study's method stops at {QUESTIONS} answers.")
    _most_informative_answers(attempt.quiz, attempt.explanations, scenario)


def _most_informative_answers(quiz: Elicitation, explanations: list[str], scenario: str) -> None:
    st.subheader("The answers that mattered most to it", anchor=False)
    best = max(quiz.posterior, key=lambda key: quiz.posterior[key])
    notion = NOTION_WORDS[best]
    for position in most_informative(quiz.history):
        step = quiz.history[position]
        rates = side_by_side(step.question).set_index(["notion", "algorithm"])["inequality"][best]
        text = (
            f"**Question {position + 1}: you chose {step.answer}.** By {notion.name.lower()}, A's "
            f"inequality is {rates['A']:.2f} and B's is {rates['B']:.2f}."
        )
        if explanations[position]:
            text += f" You said: “{for_markdown(explanations[position])}”"
        with st.container(border=True, width=740):
            st.markdown(text)
            people(step.question, STORIES[scenario], f"telling-{position}")
