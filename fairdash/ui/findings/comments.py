"""What participants wrote, as readers get it."""

import pandas as pd
import streamlit as st

from fairdash.ratings.anonymity import guarded
from fairdash.study.study import Study
from fairdash.ui.shell import show
from fairdash.wording.numbers import counted


def comments_view(study: Study, comments: pd.DataFrame) -> None:
    if not study.ratings or comments.empty:
        return
    ratings = guarded(study.ratings)
    st.header("What they said", anchor="comments")
    label = counted(len(comments), "comment") + ", hidden from readers" * (
        not study.readers_see_comments
    )
    section = st.expander(label, key="comments", on_change="rerun")
    if section.open:
        with section:
            table = comments.drop(columns=["participant", *filter(ratings.hides, comments.columns)])
            # In the order of the rows, one person's comments would stand together.
            table = table.iloc[pd.util.hash_pandas_object(table, index=False).argsort()]
            if wanted := st.text_input("Search", width=260).strip():
                words = table.drop(columns="rating").astype(str)
                table = table[
                    words.apply(lambda c: c.str.contains(wanted, False, regex=False)).any(axis=1)
                ]
            show.table(table.sort_values("rating", kind="stable"), ratings.origin, "comments")
