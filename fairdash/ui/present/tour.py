"""The guided path through both studies."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from fairdash.charts.heatmap import Layout
from fairdash.charts.palette import colours
from fairdash.classification.examples import EXAMPLES, side_by_side
from fairdash.classification.notions import NOTIONS
from fairdash.escaping import for_markdown
from fairdash.ranking.candidates import linear_awards, read_out
from fairdash.studies.analyses.heatmap import printed_chart
from fairdash.studies.charts.beliefs import inequality_bars
from fairdash.studies.scenarios import Scenario
from fairdash.studies.story import STORY
from fairdash.studies.wording.findings import INTRODUCTION
from fairdash.studies.wording.notions import STORIES
from fairdash.ui.findings import sections
from fairdash.ui.notions import playground, stakes
from fairdash.ui.playground import ranking_tables, readouts, state
from fairdash.ui.shell import address, controls, datasets, frame, show
from fairdash.ui.shell.components import mount
from fairdash.ui.shell.components.people import people
from fairdash.ui.shell.components.sortable import sortable


def tour() -> None:
    stops = _stops()
    at = int(controls.setting("stop", [str(number + 1) for number in range(len(stops))]))
    title, draw = stops[at - 1]
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key="heading"
    ):
        st.title(title, anchor=False)
        for label, icon, to in (("Go back", "back", at - 1), ("Next stop", "forward", at + 1)):
            st.button(
                label,
                icon=f":material/arrow_{icon}:",
                disabled=not 1 <= to <= len(stops),
                on_click=_go,
                args=(to,),
            )
        st.markdown(f":small[{at}/{len(stops)}]", width="content")
    with st.container(key=f"stop-{at}"):
        draw()

    def pressed() -> None:
        _go(st.session_state["clicker"]["go"] or at)

    mount("clicker", key="clicker", data={"stop": at, "stops": len(stops)}, on_go_change=pressed)


def _go(stop: int) -> None:
    address.change("stop", [str(stop)])


def _stops() -> list[tuple[str, Callable[[], None]]]:
    *ranking, notions = ((sections.built(key)[0].answer, partial(_finding, key)) for key in STORY)
    return [
        ("Is this ranking fair?", _task),
        ("What the metrics say", _metrics),
        *ranking,
        ("Every share that the paper prints", _printed),
        ("Which algorithm is more discriminatory?", _notions),
        notions,
        ("Accuracy or equality?", stakes.stakes_view),
        ("What to take away", _summary),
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
        frame.link("Findings", "Leave the presentation")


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


def _finding(key: str) -> None:
    finding, chart = sections.built(key)
    left, right = st.columns([7, 3], gap="large")
    with left:
        show.chart(chart, key)
    right.markdown(f"**{finding.strength} evidence.** {for_markdown(finding.support)}")


def _printed() -> None:
    sample = datasets.load(datasets.SAMPLE)
    group = controls.segments(
        "The group with the higher grades", "advantage", sample.levels("advantage")
    )
    drawn = printed_chart(Layout("scenario", "condition"), advantage=[group])
    show.chart(drawn, "printed")


def _notions() -> None:
    question = playground.edited() or EXAMPLES["singled-out"]
    left, right = st.columns([11, 9], gap="large")
    with left:
        people(question, STORIES["crime"], "labels", on_edit=playground.store)
        st.markdown("A 2019 study asked people this. Click any Yes or No to flip it.")
    with right:
        table = side_by_side(question)
        show.chart(inequality_bars(table[table["notion"].isin(NOTIONS)]), "inequality")


def _summary() -> None:
    told = (sections.built(key)[0] for key in STORY)
    show.sentences(f"{finding.answer} ({finding.strength.lower()} evidence)." for finding in told)
    st.markdown("A formula can be satisfied while the people it affects are not. Ask them too.")
    frame.link("Findings", "Leave the presentation")
