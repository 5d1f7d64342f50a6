"""The Data page: uploading a file, and what is known about the active ratings."""

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.ratings.design import varies
from fairdash.ratings.reading import PARTICIPANT_NAMES, RATING_NAMES, tidy
from fairdash.tables.loading import parse_table
from fairdash.tables.table import Table, distinct
from fairdash.ui import datasets, frame, show
from fairdash.wording.preferences import sample_size


def upload() -> None:
    file = st.file_uploader("A CSV file with a row a rating: participant, rating and any factors")
    if file is None:
        return
    try:
        if st.session_state.get("parsed", (None,))[0] != file.file_id:
            st.session_state["parsed"] = file.file_id, parse_table(file.name, file.getvalue())
        table: Table = st.session_state["parsed"][1]
        with st.container(horizontal=True):
            participant = _column(table, "Participant", PARTICIPANT_NAMES, file.file_id)
            rating = _column(table, "Rating", RATING_NAMES, file.file_id)
            scale = _list("Scale, low to high", "1, 2, 3, 4, 5", file.file_id)
            missing = _list("Off the scale", "99, Don't know", file.file_id)
        choices = (file.file_id, participant, rating, scale, missing)
        if st.session_state.get("read_with") != choices:
            datasets.use_upload(tidy(table, participant, rating, scale, missing))
            st.session_state["read_with"] = choices
    except InputError as error:
        show.problem(error)


def active_summary() -> None:
    ratings = datasets.active()
    st.header("Active data", anchor=False)
    keys = datasets.available()
    if len(keys) > 1:
        st.session_state["dataset"] = datasets.active_key()
        st.radio(
            "Use",
            keys,
            format_func={key: for_markdown(datasets.load(key).origin) for key in keys}.__getitem__,
            key="dataset",
            on_change=lambda: datasets.activate(st.session_state["dataset"]),
        )
    show.origin_badge(ratings.origin)
    st.markdown(for_markdown(sample_size(len(ratings), ratings.participants)))
    frame.link("Preferences", "See the heatmap")
    show.sentences(ratings.notes)
    rows = [(f, varies(ratings, f), len(ratings.levels(f))) for f in ratings.factors]
    factors = pd.DataFrame(rows, columns=["factor", "within or between participants", "levels"])
    show.table(factors, ratings.origin, "factors")
    show.download(ratings.frame, ratings.origin, "ratings", "The tidy table")


def _column(table: Table, label: str, usual: list[str], file_id: str) -> int | None:
    names, found = distinct(table.names), table.named(usual)
    return st.selectbox(
        label,
        range(len(names)),
        index=found[0] if len(found) == 1 else None,
        format_func=names.__getitem__,
        key=f"{label}:{file_id}",
    )


def _list(label: str, example: str, file_id: str) -> list[str] | None:
    text = st.text_input(label, placeholder=example, key=f"{label}:{file_id}")
    return text.split(",") if text.strip() else None
