"""The playground with a ranking from the reader's own file."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.origin import Origin
from fairdash.ranking.candidates import AWARDS, Ranking, read_out
from fairdash.ranking.reading import MAX_CANDIDATES, MAX_GROUPS, read_ranking
from fairdash.studies.scenarios import Scenario
from fairdash.tables.export import stated_origin
from fairdash.tables.loading import parse_table
from fairdash.ui.playground import ranking_tables, readouts
from fairdash.ui.playground.sending import send_button
from fairdash.ui.shell import controls, show, uploads
from fairdash.wording.numbers import counted

_KEPT = "uploaded_ranking"


def upload_view(bar: DeltaGenerator) -> None:
    if not uploads.allowed():
        return
    with bar:
        orders = {"given": "As in the file", "score": "By score"}
        by_score = controls.select("Order", "sort", orders) == "score"
        awards = controls.select("Awards", "awards", list(AWARDS), width=130)
    file = st.file_uploader(
        f"A table with the columns name, score and group, top first: up to {MAX_CANDIDATES:,} "
        f"rows and {MAX_GROUPS} groups. It is kept until you reload."
    )
    if file and st.session_state.get(_KEPT, [None])[0] != file.file_id:
        try:
            table = parse_table(file.name, file.getvalue())
            st.session_state[_KEPT] = file.file_id, stated_origin(table), *read_ranking(table)
        except InputError as error:
            show.problem(error)
    if _KEPT not in st.session_state:
        example = Scenario("NDKL Fair 1", "4 v 4").ranking.table().drop(columns="rank")
        show.download(
            example, Origin("Simulated", "made-up students"), "ranking", "An example file"
        )
        return

    file_id, origin, given, notes = st.session_state[_KEPT]
    ranking: Ranking = given.in_score_order() if by_score else given
    readout = readouts.kept(
        "readout",
        (file_id, by_score, awards),
        lambda: read_out(ranking, AWARDS[awards](len(ranking))),
    )
    size = f"{counted(len(ranking), 'candidate')} in {counted(len(readout.awards), 'group')}"
    st.subheader(for_markdown(f"{origin.name}: {size}"), anchor=False)
    readouts.numbers(readout)
    left, right = st.columns([9, 11], gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            send_button(ranking, name="By score" if by_score else "As proposed")
        st.markdown("**Awards by group,** from \\$1,000 a place, as in the study")
        ranking_tables.awards_by_group(readout)
        show.sentences(notes)
        show.table(ranking.table(), origin, "ranking")
    if len(readout.awards) > 1:
        with right:
            tabs = {"why": "Why", "fairer": "Make it fairer"}
            if controls.segments("Explore", "tab", tabs, show_label=False) == "why":
                readouts.why(ranking)
            elif best := readouts.fairer(ranking):
                with st.container(horizontal=True, vertical_alignment="center"):
                    send_button(ranking.reordered(best.order), name="Made fairer", key="fairer")
                fairer = Origin("Computed", f"{origin.name}, re-ranked")
                show.table(ranking.reordered(best.order).table(), fairer, "fairer-ranking")
