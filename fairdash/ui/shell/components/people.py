"""Ten people, what happened to them, and two algorithms' predictions."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from fairdash.classification.notions import GROUPS, PEOPLE
from fairdash.classification.questions import Question
from fairdash.studies.wording.notions import Story
from fairdash.ui.shell.components import mount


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

    headings = {
        "truth": ("What happened", story.happened),
        "a": ("Algorithm A", story.predicted),
        "b": ("Algorithm B", story.predicted),
    }
    data = {
        "groups": list(GROUPS.items()),
        "rows": [
            {"part": part, "name": name, "ask": ask, "labels": getattr(question, part)}
            for part, (name, ask) in headings.items()
        ],
        "editable": on_edit is not None,
    }
    mount("people", key=key, data=data, on_flip_change=flipped)
