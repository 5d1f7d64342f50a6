"""The boxes in which an author says who is judged, and what a yes and a no are."""

from collections.abc import Callable

import streamlit as st

# Draws one text box, given its label, the name of its field and an example, and returns its text.
TextBox = Callable[[str, str, str], str]
HELPS_LABEL = "For the person, a yes from the model…"
HELPS = {True: "helps, like a loan", False: "harms, like a flag"}
_BOXES = (
    {"people": ("Who is judged?", "applicants")},
    {
        "happened": ("If the true outcome is a yes, they…", "repaid"),
        "did_not_happen": ("If it is a no, they…", "did not repay"),
    },
    {
        "given_yes": ("If the model says yes, they…", "were approved"),
        "given_no": ("If it says no, they…", "were refused"),
    },
)


def phrases(box: TextBox) -> dict[str, str]:
    """Draw the boxes, and return their texts under the names of `Story`'s fields."""
    texts = {}
    for row in _BOXES:
        with st.container(horizontal=True):
            for name, (label, example) in row.items():
                texts[name] = " ".join(box(label, name, f"For example: {example}").split())
    return texts
