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
    """Edits that are not applied yet. The hidden column `position` says who each row was."""

    students: Ranking  # The students that the draft was made from.
    shown: pd.DataFrame  # An editor starts afresh if its table changes, so this one never does.
    edited: pd.DataFrame
    key: str
    is_changed: bool = False


def remind() -> None:
    """On the other tabs, say that there are edits which have not been applied."""
    draft = st.session_state.get(_DRAFT)
    if draft and draft.is_changed:
        st.caption("Your edits under Students are kept, and not applied yet.")


def editor(board: state.Board) -> None:
    draft = _draft(board.students)
    st.markdown(
        f"Type in a cell, add a row at the bottom (up to {state.MAX_STUDENTS}), or tick a row and "
        "delete it. Then press **Apply changes**. The study's names and grades are made up."
    )
    if draft.key not in st.session_state:  # The editor has left the page, and lost its edits.
        draft.shown = draft.edited.reset_index(drop=True)
        draft.key = f"editor {next(_SERIAL)}"
    st.data_editor(
        draft.shown,
        num_rows="dynamic",
        hide_index=True,
        column_config={"name": "Student", "score": "Grade", "group": "Group", "position": None},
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
        table = students.table()[state.EDITED].assign(position=range(len(students)))
        draft = st.session_state[_DRAFT] = _Draft(students, table, table, "not drawn yet")
    return draft


def _note_edits(draft: _Draft) -> None:
    """Copy edits into the draft at once, as the same click may take the editor off the page."""
    edits = st.session_state[draft.key]
    rows = draft.shown.to_dict("records")
    for position, cells in edits["edited_rows"].items():
        rows[int(position)] |= cells
    rows = [row for position, row in enumerate(rows) if position not in edits["deleted_rows"]]
    table = pd.DataFrame([*rows, *edits["added_rows"]], columns=draft.shown.columns)
    draft.edited = table.astype({"name": "str", "score": float, "group": "str"})
    draft.is_changed = True


def _apply(draft: _Draft, board: state.Board) -> None:
    """Replace the students with the draft's. Everybody keeps their place, and newcomers go last."""
    rows = draft.edited.dropna(how="all", subset=state.EDITED).reset_index(drop=True)
    students = state.read_students(rows[state.EDITED])
    places = {position: place for place, position in enumerate(board.order)}
    if students != board.students:
        state.replace_students(students)
        if draft.students == board.students:
            state.reorder(rows["position"].map(places).sort_values(kind="stable").index.tolist())
    _forget()


def _forget() -> None:
    st.session_state.pop(_DRAFT, None)
