"""An upload, from its proposal to the moment that the reader accepts it."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings import drafting
from fairdash.ratings.codes import UnclearScale
from fairdash.ratings.reading import as_one
from fairdash.tables.sheets import UnclearSheet
from fairdash.ui.data import review, upload
from fairdash.ui.data.absent import ask_for_columns
from fairdash.ui.data.columns import columns_view
from fairdash.ui.data.comments import comments_view
from fairdash.ui.data.draft import Draft
from fairdash.ui.data.factors import factors_view
from fairdash.ui.data.rows import rows_view
from fairdash.ui.data.scale import scale_view
from fairdash.ui.data.verdict import sheet_menu, start_again, verdict_view
from fairdash.ui.shell import show


def import_view() -> None:
    held = upload.current()
    try:
        with st.spinner("Reading…"):
            draft = _draft(held)
    except UnclearSheet as question:
        st.warning(for_markdown(question.cause), title="Which sheet?")
        sheet_menu(list(question.names), None)
        return
    except InputError as error:
        show.problem(error)
        start_again(held)
        return
    if not draft:
        return
    with st.container(gap="xsmall"):
        verdict_view(draft, held)
    columns_view(draft)
    left, right = st.columns(2, gap="large")
    with left:
        first = "Scale" if isinstance(draft.problem, UnclearScale) else "Factors"
        parts = {"Factors": factors_view, "Scale": scale_view, "Leave out": rows_view}
        part = st.segmented_control(
            "What to change",
            list(parts),
            default=first,
            required=True,
            key=f"part {draft.files}",
            label_visibility="collapsed",
        )
        parts[part](draft)
    if draft.imported:
        with right:
            _preview(draft)
        review.details(draft.imported.ratings, draft.imported, draft.saved)
        if draft.comments is not None:
            comments_view(draft.imported, draft.comments)


def _draft(held: upload.Upload) -> Draft | None:
    """None while the settings name a column that is not there."""
    files = tuple(file.id for file in held.used)
    draft: Draft | None = st.session_state.get("reading")
    if not draft or (draft.files, draft.edits.to_json()) != (files, held.edits.to_json()):
        table = as_one([file.table for file in held.used])
        if absent := drafting.absent_columns(table, held.edits):
            ask_for_columns(table, absent, held)
            return None
        draft = st.session_state["reading"] = Draft.of(files, table, held.edits)
    return draft


def _preview(draft: Draft) -> None:
    if not (result := draft.preview):
        st.info("There is nothing to compare yet. Give a column the role “factor”.")
        return
    show.warnings(result.warnings)
    if result.chart:
        show.chart(result.chart, "preview")
