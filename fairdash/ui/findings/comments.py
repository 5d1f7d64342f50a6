"""What participants wrote, as readers get it."""

import pandas as pd
import streamlit as st

from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.readers_copy.study_copy import comments_for_readers
from fairdash.findings.study import Study
from fairdash.ui.widgets import show
from fairdash.wording.numbers import counted


def comments_view(study: Study, comments: pd.DataFrame) -> None:
    """Draw a folded table of the comments. The author, too, sees them as readers would."""
    if not study.ratings or comments.empty:
        return
    st.header("What they said", anchor="comments")
    label = counted(len(comments), "comment")
    if not study.readers_see_comments:
        label += ", hidden from readers"
    section = st.expander(label, key="comments", on_change="rerun")
    if section.open:
        with section:
            table = comments
            if not study.ratings.is_for_readers:
                table = comments_for_readers(comments, for_readers(study.ratings))
            if wanted := st.text_input("Search", width=260).strip():
                table = _rows_containing(table, wanted)
            if "rating" in table:
                table = table.sort_values("rating", kind="stable")
            show.table(table, study.ratings.origin, "comments", needs="readers_see_comments")


def _rows_containing(table: pd.DataFrame, wanted: str) -> pd.DataFrame:
    texts = table.drop(columns="rating", errors="ignore").astype(str)
    matches = texts.apply(lambda column: column.str.contains(wanted, case=False, regex=False))
    rows: pd.DataFrame = table[matches.any(axis=1)]
    return rows
