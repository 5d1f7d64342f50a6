"""Questions for the author, where settings or a second table do not match the file."""

from difflib import SequenceMatcher

import streamlit as st

from fairdash.errors import quoted
from fairdash.escaping import for_markdown
from fairdash.importing.files.lookup import UnclearKey
from fairdash.importing.settings.edits import with_column
from fairdash.importing.settings.import_settings import ImportSettings
from fairdash.importing.settings.question_matching import (
    Change,
    follow_the_file,
    keep_the_settings,
)
from fairdash.tables.table import Table
from fairdash.ui.data import upload
from fairdash.ui.data.draft import bound_control, changed_settings
from fairdash.ui.data.file_menus import start_again
from fairdash.ui.widgets import show


def ask_for_columns(table: Table, absent: list[str | int], uploaded: upload.Upload) -> None:
    """Ask which column is meant by each one that the settings name and the file lacks."""
    st.warning(
        for_markdown(f"The settings name {quoted(absent)}, which this file does not have."),
        title="Which column is meant?",
    )
    for column in absent[:10]:
        with st.container(horizontal=True, vertical_alignment="bottom"):

            def swap(new: str | None, old: str | int = column) -> ImportSettings:
                return with_column(upload.current().edits, old, new)

            label = for_markdown(f"In place of {quoted([column])}")
            st.selectbox(
                label,
                _likeliest(table, column, uploaded),
                None,
                width=360,
                **bound_control(f"absent {column}", None, swap),
            )
            st.button(
                "Do without it",
                key=f"without {column}",
                on_click=upload.edit,
                args=(swap(None),),
            )
    start_again(uploaded)


def _likeliest(table: Table, column: str | int, uploaded: upload.Upload) -> list[str]:
    """Sort the columns so that unused ones with names most like the absent one come first."""
    named = uploaded.edits.to_json()
    return sorted(
        table.names,
        key=lambda name: (
            f'"{name}"' in named,
            -SequenceMatcher(None, name[:80], str(column)[:80]).ratio(),
        ),
    )


def ask_about_questions(table: Table, changes: list[Change], uploaded: upload.Upload) -> None:
    """Ask whether to follow the file or the saved settings, where their questions differ."""
    st.warning(
        for_markdown(f"This file differs from what {uploaded.used[0].settings_of} was read for."),
        title="Have the questions changed?",
    )
    show.sentences(map(str, changes[:20]))
    are_all_new = not any(change.saved for change in changes)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Read the new questions too" if are_all_new else "Go by this file's questions",
            type="primary",
            on_click=upload.edit,
            args=(follow_the_file(table, uploaded.edits),),
        )
        st.button(
            "Leave them out" if are_all_new else "They mean the same, so keep the saved names",
            on_click=upload.edit,
            args=(keep_the_settings(table, uploaded.edits),),
        )
        start_again(uploaded)


def ask_for_key(question: UnclearKey) -> None:
    """Ask which columns hold the ids by which two tables are joined."""
    st.warning(
        for_markdown(f"{question.cause} Pick the column in each, or remove one of the files."),
        title="How do these tables match?",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        main = st.selectbox("In the ratings", question.main_columns, None, width=280)
        other = st.selectbox("In the second table", question.other_columns, None, width=280)
        st.button(
            "Join them",
            disabled=not (main and other),
            on_click=lambda: upload.edit(changed_settings(join={main: other})),
        )
