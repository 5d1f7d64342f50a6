"""Ten people, what happened to them, and two algorithms' predictions."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from fairdash.classification.notions import PEOPLE
from fairdash.classification.questions import Question
from fairdash.studies.two_papers.notions.quiz_wording import board
from fairdash.studies.two_papers.notions.wording import Story
from fairdash.ui.widgets.components import mount


def people(
    question: Question, story: Story, key: str, on_edit: Callable[[Question], None] | None = None
) -> None:
    """With `on_edit`, each label is a button that flips it."""

    def flipped() -> None:
        flip = st.session_state[key]["flip"]
        if on_edit and flip and flip["part"] in vars(question) and flip["person"] in range(PEOPLE):
            labels = list(getattr(question, flip["part"]))
            labels[flip["person"]] ^= 1
            on_edit(replace(question, **{flip["part"]: tuple(labels)}))

    data = board(question, story) | {"editable": on_edit is not None}
    script = Path(__file__).with_name("board.js")
    mount("people", needs=[script], key=key, data=data, on_flip_change=flipped)
