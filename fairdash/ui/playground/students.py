"""The playground with the study's students."""

from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.palette import colours
from fairdash.ranking.candidates import AWARDS, read_out
from fairdash.ranking.metric_table import metrics_for
from fairdash.ranking.orderings import MAX_ORDERINGS, every_ordering, few_orderings
from fairdash.studies.two_papers.rankings.charts.orderings import ordering_map
from fairdash.studies.two_papers.rankings.charts.trade_off import predictors
from fairdash.studies.two_papers.rankings.glossary import STUDY_TERMS
from fairdash.studies.two_papers.rankings.scenarios import (
    GRADES,
    OTHER_GROUP,
    SCENARIOS,
    SPLITS,
    Scenario,
)
from fairdash.ui.playground import editing, people, ranking_tables, readouts, state
from fairdash.ui.playground.fairer import Proposal, fairer
from fairdash.ui.playground.match_ups import match_ups_tab
from fairdash.ui.playground.sending import send_button
from fairdash.ui.session import address
from fairdash.ui.widgets import controls, show
from fairdash.ui.widgets.components.sortable import sortable

_TABS = {
    "map": "Map",
    "why": "Why",
    "shortlist": "Shortlist",
    "fairer": "Make it fairer",
    "matchups": "Match-ups",
    "predictors": "Predictors",
    "edit": "Students",
}
# These settings are cleared when the visitor starts from another scenario.
_predictors = cache(predictors)
_EDITS = ["order", *state.EDITED]


def students_view(bar: DeltaGenerator) -> None:
    is_linked_to_a_tab = address.get("tab") == ["matchups"]
    with bar:
        name = controls.select(
            "Start from",
            "scenario",
            SCENARIOS,
            "Both Unfair",
            width=138,
            resets=_EDITS,
            help=STUDY_TERMS["Scenario"],
        )
        with st.popover("More"):
            board = state.board(_preset(name))
            awards = AWARDS[controls.select("Awards", "awards", list(AWARDS))](len(board.order))
    ranking = board.ranking
    scenario = board.scenarios.get(board.order)  # It is None unless the study showed this order.
    top = readouts.top_places(ranking)
    readout = read_out(ranking, awards, top)
    with st.container(key="readouts", gap="xsmall"):
        people.headline(ranking, readout.distance, scenario)
        readouts.numbers(readout, top)

    left, right = st.columns([9, 11], gap="medium")
    with left:
        with st.container(gap="xxsmall"):
            st.markdown("**Your ranking.** Drag a student, or use the arrows.")
            palette = colours([award.group for award in readout.awards])
            sortable(board.students, board.order, awards, palette, state.reorder)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Undo", icon=":material/undo:", on_click=state.undo, disabled=not state.can_undo()
            )
            st.button("Reset", icon=":material/restart_alt:", on_click=state.reset)
            send_button(ranking, awards.tolist(), scenario.name if scenario else "")
        people.in_the_study(scenario)
        people.basis(ranking)
        st.markdown("**Awards by group**")
        ranking_tables.awards_by_group(readout)
    # On a phone the tabs are far down, so `shell.js` scrolls to one that a link has named.
    with right, st.container(key="linked" if is_linked_to_a_tab else "tabs"):
        _explore(board, top)


def _explore(board: state.Board, top: int) -> None:
    if address.get("tab") == ["students"]:  # docs/links.md gives this tab two names.
        address.put("tab", ["edit"])
    tab = controls.segments("Explore", "tab", _TABS, show_label=False)
    if tab == "edit":
        editing.editor(board)
        return
    editing.remind()
    if tab == "matchups":
        match_ups_tab(board.preset)
    elif len(set(board.students.groups)) == 1:
        st.caption("Under Students, put someone in a second group.")
    elif tab == "map":
        _map(board)
    elif tab == "why":
        readouts.why(board.ranking)
    elif tab == "predictors":
        show.chart(_predictors(), "predictors")
        st.caption("This is our own check, and not the paper's. Our estimate above rests on it.")
    elif tab == "shortlist":
        readouts.shortlist(board.ranking)
    elif proposal := fairer(board.ranking, top):
        proposal.row.button(
            "Load this ranking", type="primary", on_click=_load, args=(board, proposal)
        )
        proposal.explain()


def _load(board: state.Board, proposal: Proposal) -> None:
    state.reorder([board.order[position] for position in proposal.order])
    # The default bound follows the ranking, so it would otherwise become stricter at once.
    address.change("bound", [f"{proposal.bound:g}"])


def _preset(name: str) -> Scenario:
    groups = {group: f"{group} over {other}" for group, other in OTHER_GROUP.items()}
    return Scenario(
        name,
        controls.select("Split", "split", SPLITS, resets=_EDITS, help=STUDY_TERMS["Split"]),
        controls.select("Grades", "grades", list(GRADES), "dissimilar", resets=_EDITS),
        controls.select("Higher grades", "advantage", groups, "purple", resets=_EDITS),
    )


def _map(board: state.Board) -> None:
    students = board.students
    if not few_orderings(students):
        st.info(f"The map shows up to {MAX_ORDERINGS:,} orderings, and these students have more.")
        return
    metrics = metrics_for(students.groups)
    ndkl = next(iter(metrics))  # This is scaled NDKL for two groups, and plain NDKL for more.
    axes = {key: metrics[key] for key in (ndkl, "arp")}
    orderings = readouts.cached(
        "orderings", students, MAX_ORDERINGS, lambda: every_ordering(students, axes)
    )
    names = {order: scenario.name for order, scenario in board.scenarios.items()}
    drawn, here = ordering_map(students, orderings, board.order, names)
    show.chart(drawn, "map", lambda point: state.reorder(orderings[point].order), here)
