"""The playground with a ranking from the visitor's own file."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.importing.files.loading import parse_table
from fairdash.origin import Kind, Origin
from fairdash.ranking import reading
from fairdash.ranking.candidates import AWARDS, Ranking, Readout, read_out
from fairdash.ranking.columns import Columns
from fairdash.ranking.order import Order
from fairdash.server import cache, uploads
from fairdash.studies.two_papers.rankings.scenarios import Scenario
from fairdash.tables.export import stated_origin
from fairdash.tables.table import Table
from fairdash.ui.playground import ranking_tables, readouts
from fairdash.ui.playground.fairer import fairer
from fairdash.ui.playground.file_controls import choose_order, forget_choices
from fairdash.ui.playground.sending import send_button
from fairdash.ui.session import address, recovery
from fairdash.ui.widgets import controls, show
from fairdash.wording.numbers import counted

_FILE = "uploaded_ranking"
_TABS = {"why": "Why", "shortlist": "Shortlist", "fairer": "Make it fairer"}


@dataclass(frozen=True, eq=False)
class _File:
    table: Table
    origin: Origin


def upload_view(bar: DeltaGenerator) -> None:
    if not uploads.allowed():
        return
    file = st.session_state.get(_FILE)
    if not file:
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
        _audit_view(ranking, file, order, notes)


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
            file = st.session_state[_FILE] = _File(table, stated_origin(table))
            recovery.hold(_FILE, file, 4 * upload.size)
            uploads.release(upload)
            forget_choices()
            st.rerun()
    example = Scenario("NDKL Fair 1", "4 v 4").ranking.table()
    show.download(example, Origin("Simulated", "made-up students"), "ranking", "An example file")


def _remove() -> None:
    st.session_state.pop(_FILE, None)
    cache.forget(recovery.token())
    recovery.hold(_FILE, None)
    forget_choices()


def _default_top(ranking: Ranking, file: _File, order: Order) -> int:
    """The shortlist's default length, moved so that it does not cut through a long tie.

    With coarse scores, such as deciles, the order of the rows would otherwise pick the shortlist.
    """
    top = readouts.default_top(ranking)
    tie = reading.tied_at_the_cut(file.table, order, top)
    if not tie:
        return top
    first, last = tie
    if last - first < max(2, top / 10):
        return top
    if last < len(ranking):
        return last
    # The tie runs to the end of the list, so the shortlist stops before it if anybody is there.
    return first - 1 if first > 1 else top


def _audit(file: _File, order: Order, top: int, default_top: int) -> readouts.Audit:
    how = order.in_words(file.table)
    name = f"{file.origin.name}, ordered {how}, with a shortlist of {top:,}"
    words = f"top {top} {how} {PurePath(file.origin.name).stem}"
    return readouts.Audit(replace(file.origin, name=name), words, default_top)


def _audit_view(ranking: Ranking, file: _File, order: Order, notes: list[str]) -> None:
    """Draw the metrics of the file's ranking, its table, and the tabs that explain them."""
    default_top = readouts.cached(
        "default top", (file, order), len(ranking), lambda: _default_top(ranking, file, order)
    )
    top = readouts.top_places(ranking, default_top)
    scored = order.columns.score is not None
    audit = _audit(file, order, top, default_top)
    _describe_ranking(ranking, file, order, top)
    tiles = st.container(gap="xsmall")
    left, right = st.columns([9, 11], gap="medium")
    with left:
        readout = _awards_section(ranking, top)
        if scored:  # A room is shown the scores, so a ranking without them cannot be sent.
            with st.container(horizontal=True, vertical_alignment="center"):
                send_button(ranking, name="By score" if order.by_score else "As proposed")
        else:
            st.caption("With no score column, the ranking cannot be set beside score order.")
        show.sentences(notes)
        show.table(_as_table(ranking, scored), audit.origin, f"ranking {audit.file_words}")
    with tiles:
        readouts.numbers(readout, top, scored=scored)
    if len(readout.awards) > 1:
        with right:
            _explore(ranking, file, order.columns, top, audit)


def _describe_ranking(ranking: Ranking, file: _File, order: Order, top: int) -> None:
    """Say what is being audited, and warn of a tie at the cut or a list that is upside down."""
    candidates = counted(len(ranking), "candidate")
    groups = counted(int(ranking.codes.max()) + 1, "group")
    st.subheader(for_markdown(f"{file.origin.name}: {candidates} in {groups}"), anchor=False)
    text = f"Ordered {order.in_words(file.table)}. The shortlist is the top {top:,}."
    find_tie = partial(reading.tied_at_the_cut, file.table, order, top)
    if tie := readouts.cached("tie", (file, order, top), len(ranking), find_tie):
        text += f" Places {tie[0]:,} to {tie[1]:,} are tied, so the rows' order picks among them."
    st.markdown(for_markdown(text))
    is_upside_down = readouts.cached(
        "upside down", ranking, len(ranking), lambda: reading.looks_upside_down(ranking)
    )
    if is_upside_down:
        st.warning(
            "Most of the lower scores are placed higher. If the file runs from the bottom up, "
            "choose another order. If a low score is good, choose “(none)” as the score."
        )


def _awards_section(ranking: Ranking, top: int) -> Readout:
    """Draw the made-up awards by group, and return all the ranking's measures with them."""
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
    return readout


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
        kind: Kind = "Simulated" if file.origin.kind == "Simulated" else "Computed"
        origin = Origin(kind, f"{audit.origin.name}, re-ranked for {proposal.aim}")
        with proposal.row:
            whole = partial(reading.with_new_rank, file.table, columns, new)
            show.download(
                whole, origin, f"fairer ranking {audit.file_words}", "Download the new ranking"
            )
        proposal.explain()
        if scored:
            with st.container(horizontal=True, vertical_alignment="center"):
                send_button(new, name="Made fairer", key="fairer")


def _as_table(ranking: Ranking, scored: bool) -> pd.DataFrame:
    return ranking.table() if scored else ranking.table().drop(columns="score")
