"""Simulates people who take the quiz, to show how soon it finds their notion."""

import streamlit as st

from fairdash import progress
from fairdash.classification.notions import NOTIONS
from fairdash.classification.simulation import Simulation, simulate
from fairdash.server import cache
from fairdash.studies.two_papers.notions.quiz_charts import (
    random_answer_bands,
    selection_bands,
    simulated,
)
from fairdash.ui.session import address, results
from fairdash.ui.widgets import controls, show
from fairdash.wording.notions import notion_name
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
    # The seed is fixed, so all visitors can share the result for each size.
    key = cache.Key("quiz simulation", runs)
    try:
        with st.spinner("Simulating…"):
            simulation = results.cached(key, lambda: _simulate(runs), size=2**20, is_heavy=True)
    except results.Pending:
        results.show_progress("Fewer people")
        return
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(selection_bands(simulation, notion), "selection")
    with right:
        show.chart(random_answer_bands(simulation), "random-answers")
    show.table(simulation.summary, simulated(simulation), "simulation")
    st.caption(
        f"Sampling error is at most {50 / runs**0.5:.1f} points on a share. The paper shows single "
        "runs, at about 20 chosen questions against 600 random ones; over many, the gain is "
        "smaller. Random answers fit equal accuracy about twice as often here as in the authors' "
        "runs, which chose their questions approximately, from a quarter of the space."
    )


def _simulate(runs: int) -> Simulation:
    with progress.stage("Simulating"):
        return simulate(runs, progress=lambda done: progress.report(f"{percent(done)} done"))
