"""What the Workshop page has for the 2024 paper's rankings: their form, and their charts."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.ratings.table import Ratings
from fairdash.rooms.programme import Programme
from fairdash.rooms.questionnaire import Questionnaire
from fairdash.rooms.rehearsal import rehearsal
from fairdash.rooms.results import RoomResults
from fairdash.studies.two_papers.published import printed_shares, ranking_table
from fairdash.studies.two_papers.workshop import charts
from fairdash.studies.two_papers.workshop.questionnaire import (
    HALF,
    RANKING,
    WHOLE,
    paper_questionnaire,
    sample_ratings,
)
from fairdash.ui.widgets import show
from fairdash.ui.workshop import draft
from fairdash.wording.numbers import counted


def questionnaire_form(paced: bool) -> Questionnaire:
    """Let the presenter choose the paper's conditions, and how many rankings each person rates."""
    names = {
        str(row.condition): f"{row.condition}: {row.split}, {row.grades}, {row.groups}"
        for row in ranking_table("design").itertuples()
    }
    help = "With several, people are assigned to them in turn. A small room is best kept in one."
    conditions = draft.choices(
        "Conditions", "conditions", list(names), ["8"], format_func=names.__getitem__, help=help
    )
    if not conditions:
        raise InputError("Choose a condition for the rankings, or switch them off.")
    printed = int(printed_shares()["condition"].isin(conditions).sum())
    st.caption(
        "Each is a split of the students, their grades and their groups. For your choice, the "
        f"paper prints {counted(printed, 'share')} to compare the room with."
    )
    rankings_each = draft.choice(
        st.radio,
        "Rankings each",
        "rankings each",
        [HALF, WHOLE],
        format_func="{} rankings each".format,
        horizontal=True,
        label_visibility="collapsed",
    )
    return paper_questionnaire(conditions, rankings_each, paced)


def rankings_view(ratings: Ratings, is_wide: bool) -> None:
    """The room's heatmap over the paper's, and the room's intervals if there is space for them."""
    heatmaps, intervals = st.columns(2, gap="medium") if is_wide else (st.container(), None)
    with heatmaps:
        show.chart(charts.room_heatmap(ratings), "room")
        show.chart(charts.paper_heatmap(tuple(ratings.levels("condition"))), "paper")
    if intervals is not None:
        with intervals:
            show.chart(charts.room_intervals(ratings), "room-intervals")


def rehearsal_results(programme: Programme) -> RoomResults:
    """A rehearsal of any room. The paper's rankings are rated as in the simulated sample."""
    return rehearsal(programme, sample_ratings if RANKING in programme.activities else None)
