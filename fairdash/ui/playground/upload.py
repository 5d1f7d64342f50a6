"""The playground with a ranking from the reader's own file."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.importing.files.loading import parse_table
from fairdash.origin import Origin
from fairdash.ranking import reading
from fairdash.ranking.candidates import AWARDS, Ranking, read_out
from fairdash.ranking.columns import Columns
from fairdash.ranking.order import Order
from fairdash.server import cache, uploads
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.tables.export import stated_origin
from fairdash.tables.table import Table, distinct
from fairdash.ui.playground import people, ranking_tables, readouts
from fairdash.ui.playground.fairer import fairer
from fairdash.ui.playground.file_controls import choose_order, forget_choices
from fairdash.ui.playground.sending import send_button
from fairdash.ui.session import address, recovery
from fairdash.ui.widgets import controls, show
from fairdash.wording.numbers import counted

_KEPT = "uploaded_ranking"
_TABS = {"why": "Why", "shortlist": "Shortlist", "fairer": "Make it fairer"}


@dataclass(frozen=True, eq=False)
class _File:
    table: Table
    origin: Origin


def upload_view(bar: DeltaGenerator) -> None:
    if not uploads.allowed():
        return
    if not (file := st.session_state.get(_KEPT)):
        _ask_for_a_file()
        return
    with bar:
        st.button("Remove the file", icon=":material/close:", type="tertiary", on_click=_remove)
    if order := choose_order(file.table):
        ranking, notes = readouts.cached(
            "file",
            (file, order),
            len(file.table),
            lambda: reading.read_ranking(file.table, order=order),
        )
        _results(ranking, file, order, notes)


def _ask_for_a_file() -> None:
    upload = st.file_uploader(
        "A table with a row for each candidate, a column for their group, and one for their score "
        f"or rank. Up to {reading.MAX_CANDIDATES:,} rows and {reading.MAX_GROUPS} groups. You can "
        "choose the columns and the order next."
    )
    if upload:
        try:
            table = parse_table(upload.name, upload.getvalue())
            reading.require_size(table)
        except InputError as error:
            show.problem(error)
        else:
            file = st.session_state[_KEPT] = _File(table, stated_origin(table))
            recovery.hold(_KEPT, file, 4 * upload.size)
            uploads.release(upload)
            forget_choices()
            st.rerun()
    example = Scenario("NDKL Fair 1", "4 v 4").ranking.table()
    show.download(example, Origin("Simulated", "made-up students"), "ranking", "An example file")


def _remove() -> None:
    st.session_state.pop(_KEPT, None)
    cache.forget(recovery.token())
    recovery.hold(_KEPT, None)
    forget_choices()


def _usual_top(ranking: Ranking, file: _File, order: Order) -> int:
    """With coarse scores, such as deciles, the rows' order would otherwise pick the shortlist."""
    top = readouts.usual_top(ranking)
    if not (tie := reading.tied_at_the_cut(file.table, order, top)):
        return top
    first, last = tie
    if last - first < max(2, top / 10):
        return top
    return last if last < len(ranking) else first - 1 or top


def _audit(file: _File, order: Order, top: int, usual_top: int) -> readouts.Audit:
    how = order.in_words(file.table)
    name = f"{file.origin.name}, ordered {how}, with a shortlist of {top:,}"
    words = f"top {top} {how} {PurePath(file.origin.name).stem}"
    return readouts.Audit(replace(file.origin, name=name), words, usual_top)


def _results(ranking: Ranking, file: _File, order: Order, notes: list[str]) -> None:
    usual = readouts.cached(
        "usual top", (file, order), len(ranking), lambda: _usual_top(ranking, file, order)
    )
    scored, top = order.columns.score is not None, readouts.top_places(ranking, usual)
    audit = _audit(file, order, top, usual)
    size = (
        f"{counted(len(ranking), 'candidate')} in {counted(int(ranking.codes.max()) + 1, 'group')}"
    )
    st.subheader(for_markdown(f"{file.origin.name}: {size}"), anchor=False)
    said = f"Ordered {order.in_words(file.table)}. The shortlist is the top {top:,}."
    if tie := readouts.cached(
        "tie",
        (file, order, top),
        len(ranking),
        lambda: reading.tied_at_the_cut(file.table, order, top),
    ):
        said += f" Places {tie[0]:,} to {tie[1]:,} are tied, so the rows' order picks among them."
    st.markdown(for_markdown(said))
    if readouts.cached(
        "upside down", ranking, len(ranking), lambda: reading.looks_upside_down(ranking)
    ):
        st.warning(
            "Most of the lower scores are placed higher. If the file runs from the bottom up, "
            "choose another order. If a low score is good, choose “(none)” as the score."
        )
    tiles = st.container(gap="xsmall")
    left, right = st.columns([9, 11], gap="medium")
    with left:
        with st.expander("If each place came with an award", expanded=bool(address.get("awards"))):
            awards = controls.select("Awards", "awards", list(AWARDS), width=150)
            readout = readouts.cached(
                "readout",
                (ranking, awards, top),
                len(ranking),
                lambda: read_out(ranking, AWARDS[awards](len(ranking)), top),
            )
            st.caption("These are made up, from \\$1,000 a place, as in the study.")
            ranking_tables.awards_by_group(readout, "People")
        if scored:  # a room is shown the scores
            with st.container(horizontal=True, vertical_alignment="center"):
                send_button(ranking, name="By score" if order.by_score else "As proposed")
            people.basis(ranking)
        else:
            st.caption("With no score column, the ranking cannot be set beside score order.")
        show.sentences(notes)
        show.table(_listed(ranking, scored), audit.origin, f"ranking {audit.file_words}")
    with tiles:
        if scored:
            people.headline(ranking, readout.distance)
        readouts.numbers(readout, top, scored=scored)
    if len(readout.awards) > 1:
        with right:
            _explore(ranking, file, order.columns, top, audit)


def _explore(
    ranking: Ranking, file: _File, columns: Columns, top: int, audit: readouts.Audit
) -> None:
    scored = columns.score is not None
    tab = controls.segments("Explore", "tab", _TABS, show_label=False)
    if tab == "why":
        readouts.why(ranking, audit)
    elif tab == "shortlist":
        readouts.shortlist(ranking, audit)
    elif proposal := fairer(ranking, top, scored, audit):
        new = ranking.reordered(proposal.order.tolist())
        table = _listed(new, scored).assign(earlier_rank=np.add(proposal.order, 1))
        made = Origin("Computed", f"{audit.origin.name}, re-ranked for {proposal.aim}")
        with proposal.row:
            whole = partial(_with_other_columns, table, file, columns)
            show.download(
                whole, made, f"fairer ranking {audit.file_words}", "Download the new ranking"
            )
        proposal.explain()
        if scored:
            with st.container(horizontal=True, vertical_alignment="center"):
                send_button(new, name="Made fairer", key="fairer")


def _with_other_columns(table: pd.DataFrame, file: _File, columns: Columns) -> pd.DataFrame:
    others = reading.other_columns(file.table, columns).loc[table["name"]].set_axis(table.index)
    return pd.concat([table, others], axis=1).set_axis(distinct([*table, *others]), axis=1)


def _listed(ranking: Ranking, scored: bool) -> pd.DataFrame:
    return ranking.table() if scored else ranking.table().drop(columns="score")
