"""A board that shows ten people, what happened to them, and two algorithms' predictions."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from fairdash.classification.notions import PEOPLE
from fairdash.classification.questions import Question
from fairdash.ui.widgets.components import mount
from fairdash.wording.quiz import board
from fairdash.wording.stories import Story


def people(
    question: Question, story: Story, key: str, on_edit: Callable[[Question], None] | None = None
) -> None:
    """Put the board on the page.

    With `on_edit`, each Yes or No is a button that flips it, and `on_edit` gets the new question.
    """

    def flipped() -> None:
        flip = st.session_state[key]["flip"]
        if not on_edit or not flip:
            return
        part, person = flip["part"], flip["person"]
        if part in vars(question) and person in range(PEOPLE):
            labels = list(getattr(question, part))
            labels[person] = 1 - labels[person]
            on_edit(replace(question, **{part: tuple(labels)}))

    data = board(question, story) | {"editable": on_edit is not None}
    mount("people", key=key, data=data, on_flip_change=flipped)
