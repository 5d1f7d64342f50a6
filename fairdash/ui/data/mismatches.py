"""Settings that name a column which the file does not have."""

from difflib import SequenceMatcher

import streamlit as st

from fairdash.errors import quoted
from fairdash.escaping import for_markdown
from fairdash.ratings.edits import with_column
from fairdash.ratings.settings import ImportSettings
from fairdash.tables.table import Table
from fairdash.ui.data import upload
from fairdash.ui.data.draft import bound
from fairdash.ui.data.verdict import start_again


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
