"""Flip any label and see what each notion makes of it."""

import streamlit as st

from fairdash.classification.examples import EXAMPLES, side_by_side
from fairdash.classification.notions import GROUPS, as_labels
from fairdash.classification.questions import Question
from fairdash.errors import InputError
from fairdash.studies.two_papers.notions import wording as words
from fairdash.studies.two_papers.notions.quiz_charts import inequality_bars
from fairdash.ui.notions.rates import rates_table
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, show
from fairdash.ui.widgets.components.people import people
from fairdash.wording.notions import NOTION_WORDS, notion_name
from fairdash.wording.stories import STORIES

_PARTS = ["truth", "a", "b"]


def board_view() -> None:
    left, right = st.columns([11, 9], gap="large")
    with left:
        example = controls.segments("Start from", "example", words.EXAMPLES, resets=_PARTS)
        question = edited() or EXAMPLES[example]
        st.markdown("Click any Yes or No to flip it.")
        people(question, STORIES["crime"], "labels", on_edit=store)
        error_rate = controls.toggle(
            "Compare error rates, not accuracy",
            "error_rate",
            help="The paper defines equal accuracy by error rate, but its results used accuracy.",
        )
    table = side_by_side(question, error_rate=error_rate)
    with right:
        show.chart(inequality_bars(table), "inequality")
    rates = {key: notion.rate for key, notion in NOTION_WORDS.items()}
    if error_rate:
        rates["EP"] = "predicted wrongly, of everyone"
    st.subheader("The rates behind it", anchor=False)
    rates_table(table, GROUPS, {key: f"{notion_name(key)}:\n{rates[key]}" for key in rates})
    st.caption(
        "A rate is undefined when it is a share of nobody. As in the study, the inequality then "
        "counts that group as average."
    )


def edited() -> Question | None:
    """The labels that the address holds, or None if it holds none that are valid."""
    try:
        return Question(*(as_labels("".join(address.get(part)), part) for part in _PARTS))
    except InputError:
        for part in _PARTS:
            address.discard(part)
        return None


def store(question: Question) -> None:
    """Write edited labels to the address, from a callback."""
    for part, labels in vars(question).items():
        address.change(part, ["".join(map(str, labels))])
