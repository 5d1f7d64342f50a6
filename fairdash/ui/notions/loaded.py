"""Quiz results that were loaded from files, or sent over from a workshop room."""

from dataclasses import replace
from hashlib import sha256

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from fairdash.charts.notions import notions_held
from fairdash.classification.elicitation import MATCH
from fairdash.classification.results import Results, read_results
from fairdash.errors import InputError, quoted
from fairdash.escaping import for_markdown
from fairdash.importing.files.loading import parse_table
from fairdash.origin import Origin
from fairdash.server import uploads
from fairdash.studies.two_papers.notions import charts
from fairdash.tables.table import Table, distinct
from fairdash.ui.session import recovery
from fairdash.ui.widgets import controls, show
from fairdash.wording.numbers import counted
from fairdash.wording.quiz import view_name
from fairdash.wording.stories import ANY_STORY, STORIES, Story

# These are keys of the session's state.
_RESULTS = "quiz_results"
_FILES = "quiz_files"
_ORIGINS_OF_FILES = "from quiz files"
_STORIES = "stories of quiz results"
_MOST_SETS = 50
_THRESHOLDS = {f"{sure / 100:g}": f"{sure}%" for sure in (50, 60, 70, 80, 90, 95, 99)}


def keep(results: list[Results]) -> None:
    """Add sets of results at the top of the list. They replace earlier sets of the same origin."""
    new = {result_set.origin for result_set in results}
    earlier = [
        result_set
        for result_set in st.session_state.get(_RESULTS, [])
        if result_set.origin not in new
    ]
    st.session_state[_RESULTS] = [*results, *earlier][:_MOST_SETS]
    _hold_through_a_reload()


def drop(origin: Origin) -> None:
    """Remove the set of results that has this origin."""
    st.session_state[_RESULTS] = [
        result_set
        for result_set in st.session_state.get(_RESULTS, [])
        if result_set.origin != origin
    ]
    _hold_through_a_reload()


def _file_loader() -> None:
    """Draw the upload control. The session holds the files, as the control forgets its own."""
    loaded: dict[str, Table] = st.session_state.get(_FILES, {})
    with st.expander("Load results", expanded=not st.session_state.get(_RESULTS)):
        files = st.file_uploader(
            "Downloads from the quiz, or the study's own CSV files",
            accept_multiple_files=True,
            key=f"quiz files {st.session_state.get('quiz batches', 0)}",
        )
        st.caption(
            "The authors released theirs at https://github.com/meghabyte/fairness_kdd19: "
            "`crime_logresults_t20.csv`, `medical_logresults_t20.csv` and "
            "`randomAnswer_1000runs.csv`. Load them as they are."
        )
    if files:
        try:
            _use_files(_with_files(loaded, files))
            st.session_state["quiz batches"] = st.session_state.get("quiz batches", 0) + 1
            st.rerun()
        except InputError as error:
            show.problem(error)
    if loaded:
        with st.container(horizontal=True, vertical_alignment="center"):
            names = quoted([table.name for table in loaded.values()], 3)
            message = (
                f"{counted(len(loaded), 'file')} loaded: {names}. More will be added to these."
            )
            st.caption(for_markdown(message), width="content")
            st.button("Remove the files", type="tertiary", on_click=_use_files, args=({},))


def _with_files(loaded: dict[str, Table], files: list[UploadedFile]) -> dict[str, Table]:
    """Add files to the tables. Each is keyed by its content, so that a file counts once."""
    tables = dict(loaded)
    for file in files:
        digest = sha256(file.getvalue()).hexdigest()
        if digest not in tables:
            name = distinct([*(table.name for table in tables.values()), file.name])[-1]
            tables[digest] = replace(parse_table(file.name, file.getvalue()), name=name)
    return tables


def _use_files(tables: dict[str, Table]) -> None:
    """Replace the results that came from files with those in these tables."""
    results = read_results(tables.values())
    for origin in st.session_state.get(_ORIGINS_OF_FILES, []):
        drop(origin)
    keep(results)
    st.session_state.update(
        {_FILES: tables, _ORIGINS_OF_FILES: [result_set.origin for result_set in results]}
    )
    _hold_through_a_reload()


def _hold_through_a_reload() -> None:

    cells = sum(
        len(table) * len(table.names) for table in st.session_state.get(_FILES, {}).values()
    )
    for name in (_RESULTS, _FILES, _ORIGINS_OF_FILES, _STORIES):
        recovery.hold(name, st.session_state.get(name) or None, 50 * cells)


def loaded_view() -> None:
    if uploads.allowed():
        _file_loader()
    if sets := st.session_state.get(_RESULTS):
        with st.container(horizontal=True):
            names = {str(number): str(results.origin) for number, results in enumerate(sets, 1)}
            results = sets[int(controls.select("Results", "set", names, width=330)) - 1]
        story = _story_of(results)
        if "told" in results.people:
            show.chart(notions_held(results.told(), story, results.origin), "told")
        if not results.has_beliefs:
            _explanations(results, results.people["told"], story)
            return
        if "told" in results.people:
            st.subheader("For a replication: the 2019 study's own method", anchor=False)
        label = "To match, the study's method must be this sure"
        threshold = float(controls.segments(label, "threshold", _THRESHOLDS, str(MATCH)))
        _charts(results, threshold)
        _explanations(results, results.people.get("told", results.notions(threshold)), story)


def _story_of(results: Results) -> Story:
    """A download names its story only if that is one of the quiz's own."""
    stories: dict[Origin, Story] = st.session_state.get(_STORIES, {})
    return stories.get(results.origin) or STORIES.get(results.scenario or "", ANY_STORY)


def keep_from_a_room(results: Results, story: Story) -> None:
    st.session_state[_STORIES] = st.session_state.get(_STORIES, {}) | {results.origin: story}
    keep([results])


def _charts(results: Results, threshold: float) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(charts.matches(results, threshold), "matches")
        if results.scenario in STORIES:
            show.chart(charts.published_matches(results.scenario), "study")
    with right:
        show.chart(charts.belief_histogram(results.histogram(), results.origin), "beliefs")


def _explanations(results: Results, views: "pd.Series[str]", story: Story) -> None:
    names = [view_name(view, story) for view in views]
    table = results.people.assign(notion=names)[["notion", "explanation"]]
    table = table[table["explanation"] != ""]
    if table.empty:
        return
    st.subheader("In their own words", anchor=False)
    with st.container(horizontal=True):
        wanted = st.text_input("Search the explanations", width=330)
        notions = st.multiselect(
            "Notion", sorted(set(table["notion"])), placeholder="All", width=330
        )
    matches = table["explanation"].str.contains(wanted.strip(), case=False, regex=False)
    matches &= table["notion"].isin(notions or table["notion"])
    st.caption(f"{matches.sum():,} of {len(table):,}")
    show.table(table[matches], results.origin, "explanations")
