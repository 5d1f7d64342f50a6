"""A study's title, authors, summary, question, everyday words and citation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash.findings import few_words
from fairdash.findings.study import LONGEST, Study
from fairdash.ui.findings.few_words import PEOPLE_EXAMPLE, PEOPLE_LABEL, meaning_box
from fairdash.ui.session import open_study
from fairdash.ui.widgets import failures, menu, text_boxes
from fairdash.wording.prose import HINT


def words_view() -> None:
    study = open_study.opened().study

    def box_for(name: str) -> dict[str, Any]:
        return bound(
            name, getattr(study, name), lambda latest, text: replace(latest, **{name: text})
        )

    with st.container(width=760):
        failures.show_failure()
        st.text_input("Title", max_chars=LONGEST["title"], **box_for("title"))
        authors = bound("authors", "; ".join(study.authors), _with_authors)
        st.text_input("Authors, with a semicolon between them", **authors)
        st.text_area(
            "Summary", max_chars=LONGEST["summary"], help=HINT, height=130, **box_for("summary")
        )
        st.text_input(
            "The question that people were asked",
            max_chars=LONGEST["question"],
            **box_for("question"),
        )
        st.text_input(
            PEOPLE_LABEL,
            placeholder=PEOPLE_EXAMPLE,
            max_chars=LONGEST["people"],
            **box_for("people"),
        )
        for measure in few_words.measures_in(study):
            change = partial(_with_meaning, measure.measure)
            name = f"meaning of {measure.measure}"
            meaning_box(measure, bound(name, measure.meaning, change, is_live=False))
        st.text_input(
            "How to cite it", max_chars=LONGEST["citation"], help=HINT, **box_for("citation")
        )
        with st.container(horizontal=True):
            menu.link("Findings", "See the first page")
            menu.link("Study", "Keep and share", {"view": "share"})


def bound(
    name: str, text: str, change: Callable[[Study, Any], Study], is_live: bool = True
) -> dict[str, Any]:
    """The keyword arguments for a box that shows `text`, and edits the open study.

    `change` is given the study and the typed text, and returns the changed study.
    """

    def save(typed: str, box: str) -> None:
        open_study.edit(change(open_study.opened().study, typed), box=box)

    return text_boxes.bound(name, text, save, is_live)


def edit(change: Callable[[Study], Study]) -> None:
    """Apply `change` to the open study, from a callback."""
    failures.attempt(lambda: open_study.edit(change(open_study.opened().study)))


def _with_authors(study: Study, text: str) -> Study:
    return replace(study, authors=[name.strip() for name in text.split(";") if name.strip()])


def _with_meaning(measure: str, study: Study, text: str) -> Study:
    return few_words.with_meanings(study, {measure: text})
