"""Changing the students. What is typed stays until it is applied or discarded."""

from dataclasses import dataclass
from itertools import count

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.ranking.candidates import Ranking
from fairdash.ui.playground import state
from fairdash.ui.widgets import show

_DRAFT = "students being edited"
_SERIAL = count()


@dataclass
class _Draft:
    students: Ranking  # that it was made from
    shown: pd.DataFrame  # an editor starts afresh if its table changes, so this one never does
    edited: pd.DataFrame
    key: str
    is_changed: bool = False


def remind() -> None:
    """For the other tabs."""
    if (draft := st.session_state.get(_DRAFT)) and draft.is_changed:
        st.caption("Your edits under Students are kept, and not applied yet.")


def editor(board: state.Board) -> None:
    draft = _draft(board.students)
    st.markdown(
        f"Type in a cell, add a row at the bottom (up to {state.MAX_STUDENTS}), or tick a row and "
        "delete it. Then press **Apply changes**. The study's names and grades are made up."
    )
    if draft.key not in st.session_state:  # it left the page, and forgot its edits
        draft.shown, draft.key = draft.edited.reset_index(drop=True), f"editor {next(_SERIAL)}"
    st.data_editor(
        draft.shown,
        num_rows="dynamic",
        hide_index=True,
        column_config={"name": "Student", "score": "Grade", "group": "Group", "at": None},
        key=draft.key,
        on_change=_note_edits,
        args=(draft,),
        alt="The students' names, grades and groups",
    )
    with st.container(horizontal=True):
        apply = st.button("Apply changes", type="primary")
        st.button("Discard", disabled=not draft.is_changed, on_click=_forget)
    if apply:
        try:
            _apply(draft, board)
            st.rerun()
        except InputError as error:
            show.problem(error)


def _draft(students: Ranking) -> _Draft:
    draft: _Draft | None = st.session_state.get(_DRAFT)
    if not draft or (draft.students != students and not draft.is_changed):
        table = students.table()[state.EDITED].assign(at=range(len(students)))
        draft = st.session_state[_DRAFT] = _Draft(students, table, table, "not drawn yet")
    return draft


def _note_edits(draft: _Draft) -> None:
    """An edit can arrive with the click that takes the editor off the page."""
    edits, rows = st.session_state[draft.key], draft.shown.to_dict("records")
    for at, cells in edits["edited_rows"].items():
        rows[int(at)] |= cells
    rows = [row for at, row in enumerate(rows) if at not in edits["deleted_rows"]]
    table = pd.DataFrame([*rows, *edits["added_rows"]], columns=draft.shown.columns)
    draft.edited = table.astype({"name": "str", "score": float, "group": "str"})
    draft.is_changed = True


def _apply(draft: _Draft, board: state.Board) -> None:
    """Everybody keeps their place, and newcomers go last."""
    rows = draft.edited.dropna(how="all", subset=state.EDITED).reset_index(drop=True)
    students = state.read_students(rows[state.EDITED])
    places = {at: place for place, at in enumerate(board.order)}
    if students != board.students:
        state.replace_students(students)
        if draft.students == board.students:
            state.reorder(rows["at"].map(places).sort_values(kind="stable").index.tolist())
    _forget()


def _forget() -> None:
    st.session_state.pop(_DRAFT, None)
