"""The playground with a ranking from the reader's own file."""

from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.origin import Origin
from fairdash.ranking import reading
from fairdash.ranking.candidates import AWARDS, Ranking, read_out
from fairdash.studies.scenarios import Scenario
from fairdash.tables.export import stated_origin
from fairdash.tables.loading import parse_table
from fairdash.tables.table import Table, distinct
from fairdash.ui.playground import people, ranking_tables, readouts
from fairdash.ui.playground.fairer import fairer
from fairdash.ui.playground.sending import send_button
from fairdash.ui.shell import address, controls, recovery, show, uploads
from fairdash.wording.numbers import counted

_KEPT = "uploaded_ranking"
_NONE = "none"
_ROLES = {
    "name": "Name",
    "score": "Score, high is best",
    "group": "Group",
    "rank": "Rank, 1 is top",
}
_TABS = {"why": "Why", "shortlist": "Shortlist", "fairer": "Make it fairer"}


@dataclass(frozen=True, eq=False)
class _File:
    table: Table
    origin: Origin
    guess: reading.Columns


def upload_view(bar: DeltaGenerator) -> None:
    if not uploads.allowed():
        return
    if not (file := st.session_state.get(_KEPT)):
        _ask_for_a_file()
        return
    with bar:
        orders = {"given": "As in the file", "score": "By score"}
        by_score = controls.select("Order", "sort", orders, width=150) == "score"
        st.button("Remove the file", icon=":material/close:", type="tertiary", on_click=_remove)
    with st.container(horizontal=True):
        columns = _choose_columns(file)
    given, notes = readouts.kept(
        "file", (file, columns), lambda: reading.read_ranking(file.table, columns=columns)
    )
    ranking = readouts.kept("sorted", (file, columns), given.in_score_order) if by_score else given
    _results(ranking, file, columns, notes, by_score)


def _ask_for_a_file() -> None:
    upload = st.file_uploader(
        "A table with a row for each candidate, top first or with a rank column, and columns for "
        f"their group and score. Up to {reading.MAX_CANDIDATES:,} rows and {reading.MAX_GROUPS} "
        "groups. You can choose the columns next."
    )
    if upload:
        try:
            table = parse_table(upload.name, upload.getvalue())
            reading.require_size(table)
        except InputError as error:
            show.problem(error)
        else:
            file = st.session_state[_KEPT] = _File(
                table, stated_origin(table), reading.guess_columns(table)
            )
            recovery.hold(_KEPT, file, 4 * upload.size)
            uploads.release(upload)
            _forget_choices()
            st.rerun()
    example = Scenario("NDKL Fair 1", "4 v 4").ranking.table().drop(columns="rank")
    show.download(example, Origin("Simulated", "made-up students"), "ranking", "An example file")


def _remove() -> None:
    for key in (_KEPT, "playground_results"):
        st.session_state.pop(key, None)
    recovery.hold(_KEPT, None)
    _forget_choices()


def _forget_choices() -> None:
    for key in ("top", "bound", *(f"{role}_in" for role in _ROLES)):
        address.change(key)


def _choose_columns(file: _File) -> reading.Columns:
    options = {_NONE: "(none)"} | {str(at + 1): name for at, name in enumerate(file.table.names)}
    chosen = {}
    for role, guess in asdict(file.guess).items():
        default = _NONE if guess is None else str(guess + 1)
        at = controls.select(
            _ROLES[role], f"{role}_in", options, default, width=170, resets=["bound"]
        )
        chosen[role] = None if at == _NONE else int(at) - 1
    return reading.Columns(**chosen)


def _results(
    ranking: Ranking, file: _File, columns: reading.Columns, notes: list[str], by_score: bool
) -> None:
    origin, scored = file.origin, columns.score is not None
    size = (
        f"{counted(len(ranking), 'candidate')} in {counted(int(ranking.codes.max()) + 1, 'group')}"
    )
    st.subheader(for_markdown(f"{origin.name}: {size}"), anchor=False)
    if readouts.kept("upside down", ranking, lambda: reading.looks_upside_down(ranking)):
        st.warning(
            "Most of the lower scores are placed higher. If a low score is good, choose that "
            "column as the rank. If the file runs from the bottom up, set Order to “By score”."
        )
    if not scored:
        st.caption("With no score column, the ranking cannot be set beside score order.")
    top = readouts.top_places(ranking)
    tiles = st.container(gap="xsmall")
    left, right = st.columns([9, 11], gap="medium")
    with left:
        with st.expander("If each place came with an award", expanded=bool(address.get("awards"))):
            awards = controls.select("Awards", "awards", list(AWARDS), width=150)
            readout = readouts.kept(
                "readout",
                (ranking, awards, top),
                lambda: read_out(ranking, AWARDS[awards](len(ranking)), top),
            )
            st.caption("These are made up, from \\$1,000 a place, as in the study.")
            ranking_tables.awards_by_group(readout, "People")
        if scored:  # a room is shown the scores
            with st.container(horizontal=True, vertical_alignment="center"):
                send_button(ranking, name="By score" if by_score else "As proposed")
            people.basis(ranking)
        show.sentences(notes)
        show.table(_listed(ranking, scored), origin, "ranking")
    with tiles:
        if scored:
            people.headline(ranking, readout.distance)
        readouts.numbers(readout, top, scored=scored)
    if len(readout.awards) > 1:
        with right:
            _explore(ranking, file, columns, top)


def _explore(ranking: Ranking, file: _File, columns: reading.Columns, top: int) -> None:
    origin, scored = file.origin, columns.score is not None
    tab = controls.segments("Explore", "tab", _TABS, show_label=False)
    if tab == "why":
        readouts.why(ranking)
    elif tab == "shortlist":
        readouts.shortlist(ranking)
    elif proposal := fairer(ranking, top, scored):
        new = ranking.reordered(proposal.order.tolist())
        table = _listed(new, scored).assign(earlier_rank=np.add(proposal.order, 1))
        made = Origin("Computed", f"{origin.name}, re-ranked for {proposal.aim}")
        with proposal.row:
            whole = partial(_with_other_columns, table, file, columns)
            show.download(whole, made, "fairer-ranking", "Download the new ranking")
        proposal.explain()
        if scored:
            with st.container(horizontal=True, vertical_alignment="center"):
                send_button(new, name="Made fairer", key="fairer")


def _with_other_columns(table: pd.DataFrame, file: _File, columns: reading.Columns) -> pd.DataFrame:
    others = reading.other_columns(file.table, columns).loc[table["name"]].set_axis(table.index)
    return pd.concat([table, others], axis=1).set_axis(distinct([*table, *others]), axis=1)


def _listed(ranking: Ranking, scored: bool) -> pd.DataFrame:
    return ranking.table() if scored else ranking.table().drop(columns="score")
