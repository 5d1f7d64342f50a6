"""An upload's comments: search, filters, and how far two coders agree."""

import pandas as pd
import streamlit as st

from fairdash.analyses.measures.continuous import ContinuousMeasure
from fairdash.escaping import for_label
from fairdash.importing.building.comments import coder_columns, explained_columns
from fairdash.importing.building.tidying import Imported
from fairdash.ratings.table import Ratings
from fairdash.stats.agreement import agreement
from fairdash.ui.widgets import show
from fairdash.wording.numbers import counted, fixed, percent


def _span(ratings: Ratings) -> tuple[float, float]:
    """The ends of the slider that filters by rating. Whole numbers make it move in whole steps."""
    if ratings.kind == "continuous":
        return ContinuousMeasure(ratings).span
    lowest, highest = ratings.bounds
    return int(lowest), int(highest)


def comments_view(imported: Imported, comments: pd.DataFrame) -> None:
    """Show the comments with a search box and filters, and the agreement of two coders."""
    roles, origin = imported.roles, imported.ratings.origin
    coders = coder_columns(roles)
    st.header("Comments", anchor="comments")
    with st.container(horizontal=True):
        wanted = st.text_input("Search", width=220)
        span = _span(imported.ratings)
        is_about_one_rating = all(
            len(positions) == 1 for positions in explained_columns(imported).values()
        )
        low, high = st.slider(
            "Rating" if is_about_one_rating else "Their mean rating", *span, span, width=220
        )
    text = comments.iloc[:, -1 - len(coders)]  # The coders' columns come last, after the text.
    keep = text.str.contains(wanted.strip(), case=False, regex=False)
    if (low, high) != span:
        keep &= comments["rating"].between(low, high)
    with st.container(horizontal=True):
        for name in comments.columns.drop(["participant", "rating", text.name])[:6]:
            levels = sorted(set(comments[name].dropna()))
            if 1 < len(levels) <= 50:
                chosen = st.multiselect(for_label(name), levels, placeholder="All", width=220)
                if chosen:
                    keep &= comments[name].isin(chosen)
    st.caption(
        f"{keep.sum():,} of {counted(len(comments), 'comment')}. Emails and IP "
        "addresses are removed."
    )
    show.table(comments[keep], origin, "comments")
    if len(coders) != 2:
        st.caption("To compare two coders, give their columns of themes the role “coder”.")
    else:
        result = agreement(list(comments.iloc[:, -2]), list(comments.iloc[:, -1]))
        kappa = "undefined, with a single theme" if pd.isna(result.kappa) else fixed(result.kappa)
        st.subheader(
            f"The coders agree on {percent(result.share_agreed)} of {result.n:,}; Cohen's kappa "
            f"is {kappa}",
            anchor=False,
            help="Kappa is agreement beyond chance: 0 is chance, and 1 is perfect.",
        )
        show.table(result.themes, origin, "themes")
