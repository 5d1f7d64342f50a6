"""The playground with the study's students."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.charts.palette import colours
from fairdash.errors import InputError
from fairdash.ranking.candidates import AWARDS, read_out
from fairdash.ranking.orderings import MAX_ORDERINGS, every_ordering, few_orderings
from fairdash.ranking.reading import read_ranking
from fairdash.studies.charts.playground import ordering_map
from fairdash.studies.published import printed_share
from fairdash.studies.scenarios import GRADES, OTHER_GROUP, SCENARIOS, SPLITS, Scenario
from fairdash.studies.wording.glossary import STUDY_TERMS
from fairdash.tables.loading import load_table
from fairdash.ui.playground import ranking_tables, readouts, state
from fairdash.ui.playground.match_ups import match_ups_tab
from fairdash.ui.playground.sending import send_button
from fairdash.ui.shell import controls, show
from fairdash.ui.shell.components.sortable import sortable
from fairdash.wording.numbers import percent

_TABS = {
    "map": "Map",
    "why": "Why",
    "matchups": "Match-ups",
    "fairer": "Make it fairer",
    "students": "Students",
    "edit": "Edit",
}


def students_view(bar: DeltaGenerator) -> None:
    with bar:
        board = state.board(_preset())
        awards = AWARDS[controls.select("Awards", "awards", list(AWARDS), width=130)](
            len(board.order)
        )
    readout = read_out(board.ranking, awards)
    readouts.numbers(readout)

    left, right = st.columns([9, 11], gap="medium")
    with left:
        with st.container(gap="xxsmall"):
            st.markdown("**The proposed ranking.** Drag a student, or use the arrows.")
            palette = colours([award.group for award in readout.awards])
            sortable(board.students, board.order, awards, palette, state.reorder)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Undo", icon=":material/undo:", on_click=state.undo, disabled=not state.can_undo()
            )
            st.button("Reset", icon=":material/restart_alt:", on_click=state.reset)
            known = board.scenarios.get(board.order)
            send_button(board.ranking, awards.tolist(), known.name if known else "")
        _what_people_thought(board)
        st.markdown("**Awards by group**")
        ranking_tables.awards_by_group(readout)
    with right:
        tab = controls.segments("Explore", "tab", _TABS, show_label=False)
        if tab == "students":
            st.markdown("**The students,** best grade first. Names and grades are made up.")
            ranking_tables.students(board.students)
        elif tab == "matchups":
            match_ups_tab(board.preset)
        elif tab == "edit":
            _editor(board)
        elif len(readout.awards) == 1:
            st.caption("Under Edit, put someone in a second group.")
        elif tab == "map":
            _map(board)
        elif tab == "why":
            readouts.why(board.ranking)
        elif best := readouts.fairer(board.students):
            st.button(
                "Load this ranking", type="primary", on_click=state.reorder, args=(best.order,)
            )


def _preset() -> Scenario:
    groups = {group: f"{group} over {other}" for group, other in OTHER_GROUP.items()}
    anew = ["order", *state.EDITED]
    return Scenario(
        controls.select(
            "Start from",
            "scenario",
            SCENARIOS,
            "Both Unfair",
            resets=anew,
            help=STUDY_TERMS["Scenario"],
        ),
        controls.select("Split", "split", SPLITS, width=95, resets=anew, help=STUDY_TERMS["Split"]),
        controls.select("Grades", "grades", list(GRADES), "dissimilar", width=125, resets=anew),
        controls.select("Higher grades", "advantage", groups, "purple", width=180, resets=anew),
    )


def _what_people_thought(board: state.Board) -> None:
    scenario = board.scenarios.get(board.order)
    if scenario is None:
        verdict = "The study did not show this ranking, so nobody has rated it."
    elif printed := printed_share(scenario):
        verdict = (
            f"{show.badge('Published')} {percent(printed[0], 1)} of 40 people rated this ranking, "
            f"“{scenario.name}”, fair ({printed[1]}; with linear awards). {scenario.doubt}"
        )
    else:
        verdict = f"This is the study's “{scenario.name}”, but the paper prints no share for it."
    st.markdown(f"**What people thought.** {verdict}")


def _map(board: state.Board) -> None:
    students = board.students
    if not few_orderings(students):
        st.info(f"The map shows up to {MAX_ORDERINGS:,} orderings, and these students have more.")
        return
    orderings = readouts.kept("orderings", students, lambda: every_ordering(students))
    names = {order: scenario.name for order, scenario in board.scenarios.items()}
    drawn, here = ordering_map(students, orderings, board.order, names)
    show.chart(drawn, "map", lambda point: state.reorder(orderings[point].order), here)


def _editor(board: state.Board) -> None:
    with st.form("edit", border=False):
        st.markdown(
            f"Type in a cell, add a row at the bottom (up to {state.MAX_STUDENTS}), "
            "or tick a row and delete it. Then press **Apply changes**."
        )
        edited = st.data_editor(
            board.ranking.table()[state.EDITED],
            num_rows="dynamic",
            hide_index=True,
            column_config={"name": "Student", "score": "Grade", "group": "Group"},
            key=f"editor:{hash(board.ranking)}",
            alt="The students' names, grades and groups",
        )
        if st.form_submit_button("Apply changes", type="primary"):
            try:
                table = load_table(edited.dropna(how="all").reset_index(drop=True))
                state.replace_students(read_ranking(table, state.MAX_STUDENTS)[0])
                st.rerun()
            except InputError as error:
                show.problem(error)
