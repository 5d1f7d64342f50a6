"""Simulated quiz takers, on demand."""

import streamlit as st

from fairdash.classification.notions import NOTIONS
from fairdash.classification.simulation import Simulation, simulate
from fairdash.stats import progress
from fairdash.studies.charts.beliefs import random_answer_bands, selection_bands, simulated
from fairdash.studies.wording.notions import notion_name
from fairdash.ui.shell import address, controls, jobs, show
from fairdash.ui.shell.lanes import HEAVY
from fairdash.wording.numbers import percent

_RUNS = {"200": "200", "1000": "1,000", "3000": "3,000"}


def simulation_view() -> None:
    st.markdown(
        "How good is the quiz? Simulated people follow one notion each, as noisily as the study's "
        "model assumes, and we watch how soon the quiz finds them out."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        runs = int(
            controls.segments("People for each notion", "runs", _RUNS, "1000", resets=["run"])
        )
        if not controls.is_on("run"):
            st.button(
                "Run the simulation",
                type="primary",
                on_click=address.change,
                args=("run", ["true"]),
            )
            return
        names = {notion: notion_name(notion) for notion in NOTIONS}
        notion = controls.select("Who follow", "notion", names, width=250)
    finished = _finished()
    if runs not in finished:
        try:
            with st.spinner("Simulating…"):
                finished[runs] = jobs.finished(("quiz", runs), lambda: _simulate(runs), HEAVY)
        except jobs.Pending:
            jobs.show("Fewer people")
            return
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(selection_bands(finished[runs], notion), "selection")
    with right:
        show.chart(random_answer_bands(finished[runs]), "random-answers")
    show.table(finished[runs].summary, simulated(finished[runs]), "simulation")
    st.caption(
        f"Sampling error is at most {50 / runs**0.5:.1f} points on a share. The paper shows single "
        "runs, at about 20 chosen questions against 600 random ones; over many, the gain is "
        "smaller. Random answers fit equal accuracy about twice as often here as in the authors' "
        "runs, which chose their questions approximately, from a quarter of the space."
    )


def _simulate(runs: int) -> Simulation:
    with progress.stage("Simulating"):
        return simulate(runs, progress=lambda done: progress.report(f"{percent(done)} done"))


@st.cache_resource(show_spinner=False)
def _finished() -> dict[int, Simulation]:
    """The seed is fixed, so everyone can share the result for each size."""
    return {}
