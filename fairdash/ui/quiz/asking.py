"""Starting the quiz and answering its questions."""

import secrets
from collections.abc import Callable, Sequence

import streamlit as st

from fairdash.classification.elicitation import QUESTIONS
from fairdash.classification.examples import side_by_side
from fairdash.classification.followers import SAME
from fairdash.classification.notions import GROUPINGS, NOTIONS
from fairdash.classification.questions import Question
from fairdash.ui.notions.rates import rates_table
from fairdash.ui.quiz import state
from fairdash.ui.session import address
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.components.people import people
from fairdash.wording.notions import NOTION_WORDS
from fairdash.wording.quiz import ANSWER_LABELS, QUIZ_QUESTION
from fairdash.wording.stories import STORIES, Story

_EXPLANATION_FORMS = {"none": "No", "text": "In my own words", "choice": "By picking a rate"}
_ABOUT_METHODS = {
    "short": "About ten questions. You can answer “About the same”.",
    "paper": (
        f"The study's own {QUESTIONS} questions, for replicating it. You must choose a side, and "
        "the result is less reliable."
    ),
}
_NO_RATE = {"none": "Not said"}
_RATES = {notion: NOTION_WORDS[notion].rate.capitalize() for notion in NOTIONS}


def introduction() -> None:
    state.link()
    st.markdown(
        "Fairness has several definitions, and they cannot all hold at once. This quiz, after a "
        "2019 study, works out which one is yours. It shows pairs of equally accurate algorithms, "
        "and you say which is more discriminatory. There are no right answers."
    )
    stories = {key: story.name for key, story in STORIES.items()}
    st.markdown(STORIES[controls.segments("Scenario", "scenario", stories)].text)
    controls.segments("Explain your answers as you go?", "explain", _EXPLANATION_FORMS)
    method = controls.segments("Which questions?", "method", state.METHODS)
    st.caption(_ABOUT_METHODS[method])

    def start() -> None:
        address.change("seed", [str(secrets.randbelow(10**9))])
        address.change("method", [method])

    st.button("Start", type="primary", on_click=start)
    st.caption("Your answers are kept in this page's address, so a reload loses nothing.")


def ask(attempt: state.Attempt, story: Story) -> None:
    """Draw the next question, with the buttons that answer it."""
    done = attempt.answer_count
    question = attempt.question
    with st.container(width=704):
        st.progress(*attempt.progress)
        people(question, story, "question")
        read_explanation = _explanation(question, done + 1)

        def record(side: str) -> None:
            attempt.record(side)
            address.change_text(f"why{done + 1}", read_explanation())
            address.change("attribute")
            address.change("metric")

        _choice_buttons(done, attempt.possible_answers, record)
        with st.container(horizontal=True):
            st.button(
                "Undo", icon=":material/undo:", disabled=not done, on_click=undo, args=(attempt,)
            )
            st.button(
                "Finish now", disabled=not done, on_click=address.change, args=("done", ["true"])
            )
            with st.popover("Scenario"):
                st.markdown(story.text)
                controls.segments("Explain your answers as you go?", "explain", _EXPLANATION_FORMS)


def _choice_buttons(step: int, answers: Sequence[str], on_choice: Callable[[str], None]) -> None:
    st.markdown(f"**{QUIZ_QUESTION}**")
    with st.container(horizontal=True, wrap=False):
        for side in answers:
            # The step is in the key, so a late tap on an old question answers nothing.
            st.button(
                ANSWER_LABELS[side],
                key=f"tap-{step}-{side}",
                type="secondary" if side == SAME else "primary",
                width="stretch",
                on_click=on_choice,
                args=(side,),
            )


def undo(attempt: state.Attempt) -> None:
    """Take back the last answer. If its explanation was picked from the menus, restore them."""
    picks = {
        _picked_explanation(by, notion): (by, notion) for by in GROUPINGS for notion in NOTIONS
    }
    attribute, metric = picks.get(attempt.explanations[-1], ("", ""))
    attempt.undo()
    address.change_text("attribute", attribute)
    address.change_text("metric", metric)


def _picked_explanation(attribute: str, metric: str) -> str:
    return f"By {attribute}: {_RATES[metric].lower()}" if metric in _RATES else ""


def _explanation(question: Question, number: int) -> Callable[[], str]:
    """Draw the chosen form of explanation, and return a function that reads its text."""
    form = controls.setting("explain", _EXPLANATION_FORMS)
    key = f"why{number}"
    if form == "text":
        controls.text("Your reason (optional)", key, state.LONGEST_EXPLANATION)
    if form != "choice":
        return lambda: "".join(address.get(key))
    with st.container(horizontal=True):
        attribute = controls.select("It is unfair by", "attribute", list(GROUPINGS))
        controls.select("in the share", "metric", _NO_RATE | _RATES, width=290)
    table = side_by_side(question, GROUPINGS[attribute])
    rates_table(table[table["notion"].isin(NOTIONS)], GROUPINGS[attribute], _RATES)
    return lambda: _picked_explanation(
        controls.setting("attribute", list(GROUPINGS)),
        controls.setting("metric", _NO_RATE | _RATES),
    )
