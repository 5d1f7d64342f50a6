"""Quiz results from files."""

import streamlit as st

from fairdash.classification.elicitation import MATCH
from fairdash.classification.results import Results, read_results
from fairdash.errors import InputError
from fairdash.origin import Origin
from fairdash.studies.charts import notions as charts
from fairdash.studies.wording.notions import STORIES
from fairdash.tables.loading import parse_table
from fairdash.ui.shell import controls, show, uploads

_KEPT = "quiz_results"
_MOST_SETS = 50
_THRESHOLDS = ["0.5", "0.6", "0.7", "0.8", "0.9", "0.95", "0.99"]


def keep(results: list[Results]) -> None:
    """Put these first. They replace earlier sets of the same name, and no others."""
    new = {one.origin for one in results}
    earlier = [one for one in st.session_state.get(_KEPT, []) if one.origin not in new]
    st.session_state[_KEPT] = [*results, *earlier][:_MOST_SETS]


def drop(origin: Origin) -> None:
    st.session_state[_KEPT] = [
        one for one in st.session_state.get(_KEPT, []) if one.origin != origin
    ]


def _load() -> None:
    with st.expander("Load results", expanded=not st.session_state.get(_KEPT)):
        files = st.file_uploader(
            "Downloads from the quiz, or the study's own CSV files", accept_multiple_files=True
        )
        st.caption(
            "The authors released theirs at https://github.com/meghabyte/fairness_kdd19: "
            "`crime_logresults_t20.csv`, `medical_logresults_t20.csv` and "
            "`randomAnswer_1000runs.csv`. Load them as they are."
        )
    ids = [file.file_id for file in files]
    if files and st.session_state.get("quiz_files") != ids:
        try:
            keep(read_results(parse_table(file.name, file.getvalue()) for file in files))
            st.session_state["quiz_files"] = ids
        except InputError as error:
            show.problem(error)


def loaded_view() -> None:
    if uploads.allowed():
        _load()
    if sets := st.session_state.get(_KEPT):
        with st.container(horizontal=True):
            names = {str(at + 1): str(results.origin) for at, results in enumerate(sets)}
            results = sets[int(controls.select("Results", "set", names, width=330)) - 1]
            label = "A match takes a belief above"
            threshold = float(controls.segments(label, "threshold", _THRESHOLDS, str(MATCH)))
        _charts(results, threshold)
        _explanations(results, threshold)


def _charts(results: Results, threshold: float) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(charts.matches(results, threshold), "matches")
        if results.scenario in STORIES:
            show.chart(charts.published_matches(results.scenario), "study")
    with right:
        show.chart(charts.belief_histogram(results.histogram(), results.origin), "beliefs")


def _explanations(results: Results, threshold: float) -> None:
    table = results.people.assign(notion=results.notions(threshold))[["notion", "explanation"]]
    table = table[table["explanation"] != ""]
    if table.empty:
        return
    st.subheader("In their own words", anchor=False)
    with st.container(horizontal=True):
        wanted = st.text_input("Search the explanations", width=330)
        notions = st.multiselect(
            "Notion", sorted(set(table["notion"])), placeholder="All", width=330
        )
    found = table["explanation"].str.contains(wanted.strip(), case=False, regex=False)
    found &= table["notion"].isin(notions or table["notion"])
    st.caption(f"{found.sum():,} of {len(table):,}")
    show.table(table[found], results.origin, "explanations")
