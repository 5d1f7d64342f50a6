"""The stops that the two papers add to their findings."""

from collections.abc import Callable, Sequence

import streamlit as st

from fairdash.charts.heatmap import Layout
from fairdash.charts.palette import colours
from fairdash.classification.examples import EXAMPLES, side_by_side
from fairdash.classification.notions import NOTIONS
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.studies.two_papers.notions.quiz_charts import inequality_bars
from fairdash.studies.two_papers.rankings.analyses.heatmap import printed_chart
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.studies.two_papers.rankings.wording import INTRODUCTION
from fairdash.studies.two_papers.study import papers_sample
from fairdash.ui.models import board as ten_people
from fairdash.ui.notions import stakes
from fairdash.ui.playground import ranking_tables, readouts, state
from fairdash.ui.widgets import controls, menu, show
from fairdash.ui.widgets.components.people import people
from fairdash.ui.widgets.components.sortable import sortable
from fairdash.wording.stories import STORIES

Stop = tuple[str, Sequence[Callable[[], None]]]
CLOSING = "A formula can be satisfied while the people it affects are not. Ask them too."


def around(findings: list[Stop]) -> list[Stop]:
    """Put the papers' own stops among their findings.

    Links name a stop by its number, so none may move.
    """
    *ranking_findings, notions_finding = findings
    return [
        ("Is this ranking fair?", [_task]),
        ("What the metrics say", [_metrics]),
        *ranking_findings,
        ("Every share that the paper prints", [_printed]),
        ("Which algorithm is more discriminatory?", [_notions]),
        notions_finding,
        ("Accuracy or equality?", [stakes.stakes_view]),
    ]


def _task() -> None:
    ranking = Scenario("NDKL Fair 2", "4 v 4").ranking
    left, right = st.columns(2, gap="large")
    with left:
        ranking_tables.proposed(ranking, linear_awards(len(ranking)))
    with right:
        st.markdown(INTRODUCTION)
        st.markdown(
            ":small[Move with the arrow keys or a clicker. The names and grades are made up.]"
        )
        menu.link("Findings", "Leave the presentation")


def _metrics() -> None:
    board = state.board(Scenario("Both Unfair", "4 v 4"))
    awards = linear_awards(len(board.order))
    left, right = st.columns(2, gap="large")
    with left:
        palette = colours(sorted(set(board.students.groups)))
        sortable(board.students, board.order, awards, palette, state.reorder)
    with right:
        st.markdown(
            "Drag the students until scaled NDKL and ARP reach 0. Would you defend that order?"
        )
        readouts.numbers(read_out(board.ranking, awards), columns=2)


def _printed() -> None:
    sample = papers_sample()
    group = controls.segments(
        "The group with the higher grades", "advantage", sample.levels("advantage")
    )
    drawn = printed_chart(Layout("scenario", "condition"), advantage=[group])
    show.chart(drawn, "printed")


def _notions() -> None:
    question = ten_people.edited() or EXAMPLES["singled-out"]
    left, right = st.columns([11, 9], gap="large")
    with left:
        people(question, STORIES["crime"], "labels", on_edit=ten_people.store)
        st.markdown("A 2019 study asked people this. Click any Yes or No to flip it.")
    with right:
        table = side_by_side(question)
        show.chart(inequality_bars(table[table["notion"].isin(NOTIONS)]), "inequality")
