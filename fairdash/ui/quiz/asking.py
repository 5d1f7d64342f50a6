"""Starting the quiz and answering its questions."""

import re
from collections.abc import Callable

import streamlit as st

from fairdash.classification.elicitation import QUESTIONS, Elicitation
from fairdash.classification.examples import side_by_side
from fairdash.classification.notions import GROUPINGS, NOTIONS
from fairdash.classification.questions import Question
from fairdash.studies.wording import notions as words
from fairdash.ui.notions.rates import rates_table
from fairdash.ui.shell import address, controls
from fairdash.ui.shell.components.people import people

LONGEST_EXPLANATION = 200
_FORMS = {"none": "No", "text": "In my own words", "choice": "By picking a rate"}
_NOT_SAID = {"none": "Not said"}


def current_quiz() -> Elicitation | None:
    seed, answers = ("".join(address.get(key)) for key in ("seed", "answers"))
    if re.fullmatch(rf"[0-9]{{1,15}} [AB]{{0,{QUESTIONS}}}", f"{seed} {answers}"):
        return Elicitation(int(seed), answers)
    address.discard("seed")
    address.discard("answers")
    return None


def explanations(count: int) -> list[str]:
    return [
        "".join(address.get(f"why{number + 1}"))[:LONGEST_EXPLANATION] for number in range(count)
    ]


def introduction() -> None:
    st.markdown(
        "Fairness has several definitions, and they cannot all hold at once. This quiz, from a "
        f"2019 study, works out which one is yours. It shows up to {QUESTIONS} pairs of equally "
        "accurate algorithms, and you say which is more discriminatory. There are no right answers."
    )
    stories = {key: story.name for key, story in words.STORIES.items()}
    st.markdown(words.STORIES[controls.segments("Scenario", "scenario", stories)].text)
    controls.segments("Explain your answers as you go?", "explain", _FORMS)
    st.button(
        "Start", type="primary", on_click=lambda: address.change("seed", [str(Elicitation().seed)])
    )
    st.caption("Your answers are kept in this page's address, so a reload loses nothing.")


def ask(quiz: Elicitation, story: words.Story) -> None:
    done = quiz.answers
    with st.container(width=704):
        st.progress(len(done) / QUESTIONS, f"Question {len(done) + 1} of {QUESTIONS}")
        people(quiz.question, story, "question")
        explanation = _explanation(quiz.question, len(done) + 1)

        def record(side: str) -> None:
            address.change("answers", [done + side])
            address.change(f"why{len(done) + 1}", filter(None, [explanation()]))
            address.change("attribute")
            address.change("metric")

        _choice_buttons(len(done), record)
        with st.container(horizontal=True):
            st.button("Undo", icon=":material/undo:", disabled=not done, on_click=undo)
            st.button(
                "Finish now", disabled=not done, on_click=address.change, args=("done", ["true"])
            )
            with st.popover("Scenario"):
                st.markdown(story.text)
                controls.segments("Explain your answers as you go?", "explain", _FORMS)


def _choice_buttons(step: int, on_choice: Callable[[str], None]) -> None:
    st.markdown(f"**{words.QUIZ_QUESTION}**")
    with st.container(horizontal=True, wrap=False):
        for side in "AB":
            # The step is in the key, so a late tap on an old question answers nothing.
            st.button(
                f"Algorithm {side}",
                key=f"tap-{step}-{side}",
                type="primary",
                width="stretch",
                on_click=on_choice,
                args=(side,),
            )


def undo() -> None:
    address.change("answers", filter(None, ["".join(address.get("answers"))[:-1]]))
    address.change("done")


def _explanation(question: Question, number: int) -> Callable[[], str]:
    """Shows the chosen form, and returns what reads it when an answer is given."""
    form, key = controls.setting("explain", _FORMS), f"why{number}"
    if form == "text":
        controls.text("Your reason (optional)", key, LONGEST_EXPLANATION)
    if form != "choice":
        return lambda: "".join(address.get(key))
    metrics = {notion: words.NOTIONS[notion].rate.capitalize() for notion in NOTIONS}
    with st.container(horizontal=True):
        attribute = controls.select("It is unfair by", "attribute", list(GROUPINGS))
        controls.select("in the share", "metric", _NOT_SAID | metrics, width=290)
    table = side_by_side(question, GROUPINGS[attribute])
    rates_table(table[table["notion"].isin(NOTIONS)], GROUPINGS[attribute], metrics)

    def said() -> str:
        metric = metrics.get(controls.setting("metric", metrics | _NOT_SAID, "none"))
        return (
            f"By {controls.setting('attribute', list(GROUPINGS))}: {metric.lower()}"
            if metric
            else ""
        )

    return said
