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
    following_the_file,
    keeping_the_settings,
)
from fairdash.tables.table import Table
from fairdash.ui.data import upload
from fairdash.ui.data.draft import bound, changed
from fairdash.ui.data.file_menus import start_again
from fairdash.ui.widgets import show


def ask_for_columns(table: Table, absent: list[str | int], held: upload.Upload) -> None:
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
                _likeliest(table, column, held),
                None,
                width=360,
                **bound(f"absent {column}", None, swap),
            )
            st.button(
                "Do without it",
                key=f"without {column}",
                on_click=upload.edit,
                args=(swap(None),),
            )
    start_again(held)


def _likeliest(table: Table, column: str | int, held: upload.Upload) -> list[str]:
    """First the columns that the settings do not name, and those named most like this one."""
    named = held.edits.to_json()
    return sorted(
        table.names,
        key=lambda name: (
            f'"{name}"' in named,
            -SequenceMatcher(None, name[:80], str(column)[:80]).ratio(),
        ),
    )


def ask_about_questions(table: Table, found: list[Change], held: upload.Upload) -> None:
    st.warning(
        for_markdown(f"This file differs from what {held.used[0].settings_of} was read for."),
        title="Have the questions changed?",
    )
    show.sentences(map(str, found[:20]))
    are_all_new = not any(change.saved for change in found)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Read the new questions too" if are_all_new else "Go by this file's questions",
            type="primary",
            on_click=upload.edit,
            args=(following_the_file(table, held.edits),),
        )
        st.button(
            "Leave them out" if are_all_new else "They mean the same, so keep the saved names",
            on_click=upload.edit,
            args=(keeping_the_settings(table, held.edits),),
        )
        start_again(held)


def ask_for_key(question: UnclearKey) -> None:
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
            on_click=lambda: upload.edit(changed(join={main: other})),
        )
