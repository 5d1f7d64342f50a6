"""What participants wrote, as readers get it."""

import math

import pandas as pd
import streamlit as st

from fairdash.findings.readers_copy.ratings_copy import for_readers
from fairdash.findings.readers_copy.study_copy import comments_for_readers
from fairdash.findings.study import Study
from fairdash.report import story_html
from fairdash.ui.widgets import show
from fairdash.wording.numbers import counted

_COMMENTS_A_PAGE = 25


def comments_view(study: Study, comments: pd.DataFrame) -> None:
    """Draw the comments, folded away. The author, too, sees them as readers would."""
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
            _pages(table)
            show.download(table, study.ratings.origin, "comments", needs="readers_see_comments")


def _pages(table: pd.DataFrame) -> None:
    table = story_html.in_reading_order(table)
    pages = math.ceil(len(table) / _COMMENTS_A_PAGE)
    page = st.pagination(pages, key=f"comments, page of {pages}") if pages > 1 else 1
    start = _COMMENTS_A_PAGE * (page - 1)
    show.paragraphs(story_html.comments(table.iloc[start : start + _COMMENTS_A_PAGE]))
    if table.empty:
        st.caption("No comment has those words.")


def _rows_containing(table: pd.DataFrame, wanted: str) -> pd.DataFrame:
    texts = table.drop(columns="rating", errors="ignore").astype(str)
    matches = texts.apply(lambda column: column.str.contains(wanted, case=False, regex=False))
    rows: pd.DataFrame = table[matches.any(axis=1)]
    return rows
