"""Lays out the Data page for an upload: the card, a preview, the finer controls and the review."""

import streamlit as st

from fairdash.auditing.columns import looks_like_predictions
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.importing.combining import combine_tables
from fairdash.importing.files.lookup import UnclearKey
from fairdash.importing.files.sheets import UnclearSheet
from fairdash.importing.roles.doubts import NoRatings
from fairdash.importing.scales.codes import UnclearScale
from fairdash.importing.settings.edits import absent_columns
from fairdash.importing.settings.question_matching import changes
from fairdash.ui.data import mismatches, review, upload
from fairdash.ui.data.card import card_view
from fairdash.ui.data.columns import columns_view
from fairdash.ui.data.comments import comments_view
from fairdash.ui.data.draft import Draft
from fairdash.ui.data.factors import factors_view
from fairdash.ui.data.file_menus import sheet_menu, start_again
from fairdash.ui.data.rows import rows_view
from fairdash.ui.data.scale import scale_view
from fairdash.ui.models import held
from fairdash.ui.widgets import menu, show


def import_view() -> None:
    uploaded = upload.current()
    try:
        if _points_to_the_playground(uploaded):
            return
        with st.spinner("Reading…"):
            draft = _draft(uploaded)
    except UnclearSheet as question:
        st.warning(for_markdown(question.cause), title="Which sheet?")
        sheet_menu(list(question.names), None)
        return
    except UnclearKey as question:
        mismatches.ask_for_key(question)
        return
    except InputError as error:
        show.problem(error)
        start_again(uploaded)
        return
    if not draft:
        return
    left, right = st.columns([5, 6], gap="medium")
    with left:
        card_view(draft, uploaded)
    if draft.imported:
        with right:
            _preview(draft)
    _adjustments(draft)
    with st.expander("All columns", expanded=isinstance(draft.problem, NoRatings)):
        columns_view(draft)
    if draft.imported:
        review.details(draft.imported.ratings, draft.imported, draft.saved)
        if draft.all_comments is not None:
            comments_view(draft.imported, draft.all_comments)


def _points_to_the_playground(uploaded: upload.Upload) -> bool:
    """Ask about a file that looks like predictions, and return whether that is unanswered."""
    file = uploaded.used[0]
    key = f"is a survey {file.id}"
    if key not in st.session_state:
        is_untouched = len(uploaded.used) == 1 and uploaded.edits == upload.NO_EDITS
        is_accepted = file.id in uploaded.accepted[0]
        st.session_state[key] = (
            is_accepted or not is_untouched or not looks_like_predictions(file.table)
        )
    if st.session_state[key]:
        return False
    st.info(
        for_markdown(f"“{file.name}” has a true outcome and scores, like a model's predictions."),
        title="Is this a survey?",
    )
    with st.container(horizontal=True):
        if st.button("Open it under Your models", type="primary"):
            held.keep_file(held.File(file.table, 3 * len(file.content)))
            upload.remove(file.id)
            menu.go_to("Playground", {"source": "models", "predictions": "file"})
        st.button("It is a survey", on_click=st.session_state.update, args=({key: True},))
    return True


def _draft(uploaded: upload.Upload) -> Draft | None:
    """Give the draft of the current files and edits, which is rebuilt only when those change.

    If saved settings do not match the file, this asks the author about them and gives None.
    """
    files = tuple(file.id for file in uploaded.used)
    draft: Draft | None = st.session_state.get("reading")
    if not draft or (draft.files, draft.edits.to_json()) != (files, uploaded.edits.to_json()):
        table = combine_tables([file.table for file in uploaded.used], uploaded.edits)
        if absent := absent_columns(table, uploaded.edits):
            mismatches.ask_for_columns(table, absent, uploaded)
            return None
        if uploaded.used[0].settings_of and (differences := changes(table, uploaded.edits)):
            mismatches.ask_about_questions(table, differences, uploaded)
            return None
        draft = st.session_state["reading"] = Draft.of(files, table, uploaded.edits)
    return draft


def _adjustments(draft: Draft) -> None:
    """Show the finer controls. They are folded away unless the scale needs the author's help."""
    is_scale_unclear = isinstance(draft.problem, UnclearScale)
    parts = {"Factors": factors_view, "Scale": scale_view, "Leave out": rows_view}
    with st.expander("Names, scale and exclusions", expanded=is_scale_unclear):
        part = st.segmented_control(
            "What to change",
            list(parts),
            default="Scale" if is_scale_unclear else "Factors",
            required=True,
            key=f"part {draft.files}",
            label_visibility="collapsed",
        )
        with st.container(width=640):
            parts[part](draft)


def _preview(draft: Draft) -> None:
    if not (result := draft.preview):
        st.info("There is nothing to compare yet. Say what was varied.")
        return
    show.warnings(result.warnings)
    if result.chart:
        show.chart(result.chart, "preview")
