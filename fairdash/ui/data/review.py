"""What an upload became: a live preview, the account of its rows, and its comments."""

import numpy as np
import pandas as pd
import streamlit as st

from fairdash.charts.distribution import cell_columns
from fairdash.escaping import for_markdown
from fairdash.ratings.comments import comment_table
from fairdash.ratings.design import varies
from fairdash.ratings.layout import private_columns
from fairdash.ratings.settings import ImportSettings
from fairdash.ratings.table import Ratings
from fairdash.ratings.tidying import Imported, tidy_table
from fairdash.stats.agreement import agreement
from fairdash.stats.summaries import default_cut
from fairdash.tables.table import Table
from fairdash.ui import datasets, frame, show, takeaway
from fairdash.wording.numbers import counted, fixed, percent
from fairdash.wording.preferences import Quantity

_TEMPLATE = pd.DataFrame(
    {
        "participant": ["P1", "P1", "P2", "P2"],
        "condition": ["control", "control", "treatment", "treatment"],
        "scenario": ["first", "second"] * 2,
        "rating": ["", "", "", ""],
    }
)


def summary(ratings: Ratings) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.link("Preferences", "**See the heatmap**")
        frame.link("Comparisons", "Compare")
    share = Quantity(ratings, "share", default_cut(ratings))
    show.chart(cell_columns(share, "All the ratings, low to high"), "all-ratings")
    if factors := ratings.factors[:20]:
        design = {
            "Factor": factors,
            "Levels": [f"{len(ratings.levels(factor)):,}" for factor in factors],
            "Varies": [f"{varies(ratings, factor)} participants" for factor in factors],
        }
        show.small_table(design, "The factors")
    show.sentences(ratings.notes)
    st.dataframe(
        tidy_table(ratings, 50).astype(str), hide_index=True, height=215, alt="The first ratings"
    )
    with st.container(horizontal=True):
        show.download(lambda: tidy_table(ratings), ratings.origin, "ratings", "The tidy table")
        takeaway.data_button(ratings)
        takeaway.report_button(ratings)


def account(imported: Imported, settings: ImportSettings) -> None:
    help = "Upload it with your next export, or pass it as --settings."
    show.file_button("The import settings", settings.to_json, "import-settings.json", help)
    rows = {"Read": sum(imported.account.values()), **imported.account}
    st.subheader("Every row accounted for", anchor=False)
    table = pd.DataFrame({"what": list(rows), "rows": list(rows.values())})
    show.table(table, imported.ratings.origin, "rows")


def comments(table: Table, imported: Imported) -> None:
    layout, origin = imported.layout, imported.ratings.origin
    st.header("Comments", anchor="comments")
    taken = [layout.participant, *layout.answers, *layout.comments]
    rest = [at for at in range(len(table.names)) if at not in taken]
    rest = sorted(set(rest) - set(private_columns(table, layout.participant, rest)))
    with st.container(horizontal=True):
        wanted = st.text_input("Search", width=220)
        lowest = 1 + imported.ratings.offset
        span = (lowest, lowest + len(imported.ratings.scale) - 1)
        low, high = st.slider(
            "Rating" if layout.item_factors is None else "Their mean rating", *span, span, width=220
        )
        coders = st.multiselect(
            "Two coders' theme columns",
            rest,
            format_func=table.names.__getitem__,
            max_selections=2,
            placeholder="None",
            width=330,
        )
    found = datasets.remembered(
        ("comments", id(imported), *coders), lambda: comment_table(table, imported, coders)
    )
    text = found.iloc[:, -1 - len(coders)]
    keep = text.str.contains(wanted.strip(), case=False, regex=False) & found["rating"].between(
        low, high
    )
    with st.container(horizontal=True):
        for name in found.columns.drop(["participant", "rating", text.name])[:6]:
            if 1 < len(levels := sorted(set(found[name]))) <= 50:
                chosen = st.multiselect(for_markdown(name), levels, placeholder="All", width=220)
                keep &= found[name].isin(chosen or levels)
    st.caption(
        f"{keep.sum():,} of {counted(len(found), 'comment')}. Emails and IP addresses are removed."
    )
    show.table(found[keep], origin, "comments")
    if len(coders) == 2:
        rows = np.unique(imported.rows)
        result = agreement(*(table.columns[at][rows].astype(str) for at in coders))
        kappa = "undefined, with a single theme" if pd.isna(result.kappa) else fixed(result.kappa)
        st.subheader(
            f"The coders agree on {percent(result.share_agreed)} of {result.n:,}; Cohen's kappa "
            f"is {kappa}",
            anchor=False,
            help="Kappa is agreement beyond chance: 0 is chance, and 1 is perfect.",
        )
        show.table(result.themes, origin, "themes")


def template() -> None:
    show.file_button("A template", lambda: _TEMPLATE.to_csv(index=False), "template.csv")


def chooser() -> None:
    keys = datasets.available()
    if len(keys) > 1:
        st.session_state["dataset"] = datasets.active_key()
        st.radio(
            "The ratings to explore",
            keys,
            format_func={
                k: for_markdown(datasets.load(k).origin) + " " * at for at, k in enumerate(keys)
            }.__getitem__,
            key="dataset",
            horizontal=True,
            on_change=lambda: datasets.activate(st.session_state["dataset"]),
        )
