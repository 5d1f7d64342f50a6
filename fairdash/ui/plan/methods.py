"""The views of the Plan page."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import streamlit as st

from fairdash.charts.power import power_chart, simulated_power
from fairdash.errors import InputError
from fairdash.origin import COMPUTED
from fairdash.stats.cells import CellGrid
from fairdash.stats.ordinal import model_grid
from fairdash.stats.power import (
    Population,
    Target,
    linear_power,
    linear_sample_size,
    power_curve,
    simulated_p,
)
from fairdash.studies.analyses.model import PaperModel
from fairdash.ui.shell import controls, datasets, show
from fairdash.ui.shell.page_form import PageForm
from fairdash.wording.numbers import percent

_SIZES = {
    "1": "As fitted",
    "0.75": "75% of it",
    "0.5": "Half of it",
    "0.25": "25% of it",
    "0": "None",
}


@dataclass
class _Study:
    """A simulation's progress, which survives being stopped."""

    about: Hashable
    rounds: list[list[float]] = field(default_factory=list)
    running: bool = False


def formula_view(alpha: float, goal: float) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        f2 = controls.number(
            "Effect size, f²",
            "f2",
            0.35,
            0.001,
            5,
            help="By convention, 0.02 is small, 0.15 medium and 0.35 large.",
        )
        predictors = int(controls.number("Predictors tested", "predictors", 3, 1, 200))
        st.caption(
            "The 2024 study used this formula with f² = 0.35 and arrived at 37 people; it does not "
            "say how many predictors it assumed. The formula treats ratings as measurements, one "
            "from each person. Simulation suits rating studies better."
        )
    needed = linear_sample_size(f2, predictors, alpha, goal)
    sizes = np.unique(np.linspace(predictors + 2, 2 * needed, 60).astype(np.intp))
    curve = pd.DataFrame(
        {"participants": sizes, "power": linear_power(sizes, f2, predictors, alpha)}
    )
    with right:
        title = f"{percent(goal)} power takes {needed:,} participants"
        subtitle = f"F test in a linear model, with f² = {f2:g} and p below {alpha:g}."
        show.chart(power_chart(curve, goal, title, subtitle, COMPUTED), "power")


def stated_view(alpha: float, goal: float) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        designs = {"between": "Different people", "within": "The same people"}
        stated = (
            controls.number(
                "Odds ratio",
                "odds",
                2.0,
                1,
                50,
                help="1 is no effect. 2 lifts a share rated fair from 50% to about 65%.",
            ),
            controls.segments("The two conditions are rated by", "design", designs) == "within",
            int(controls.number("Answers a person in a condition", "answers", 1, 1, 50)),
            int(controls.number("Points on the scale", "points", 6, 2, 11)),
            controls.number(
                "How much people differ (SD)",
                "sd",
                1.0,
                0,
                4,
                help="The 2024 study found 0.7 to 1.5.",
            ),
        )
    with right:
        _simulate(
            Population.stated(*stated), Target(term=(0,)), stated, stated[0] == 1, alpha, goal, 360
        )


def fitted_view(form: PageForm, alpha: float, goal: float) -> None:
    with form.filtering():
        model = PaperModel(**PaperModel.ask_design(form, allow_each=False))
    ratings = model.part(form.ratings.where(**model.where))
    show.warnings(ratings.set_aside)
    grid = model_grid(ratings, model.factors)
    population = datasets.remembered(
        ("population", repr(model)), lambda: Population.fitted(ratings, grid)
    )
    left, right = st.columns([1, 2], gap="large")
    with left:
        target = _target(grid)
        help = "An effect picked because it stood out is usually overestimated, so plan for less."
        size = float(controls.select("Size of the effect", "size", _SIZES, width=None, help=help))
    with right:
        about = (datasets.identity(), repr(model), size)
        _simulate(population.scaled(target, size), target, about, not size, alpha, goal, 120)


def _target(grid: CellGrid) -> Target:
    terms = {grid.term_name(term): term for term in grid.terms}
    options = {name: f"The effect of {name.replace(':', ' × ')}" for name in terms}
    options["contrast"] = "A contrast between two cells"
    chosen = controls.select("To find", "target", options, list(terms)[-1], width=None)
    if chosen in terms:
        return Target(term=terms[chosen])
    names = grid.names(np.arange(len(grid)))
    if len(names) < 2:
        raise InputError("A contrast needs two cells. Choose a factor that varies.")
    a = controls.select("This cell", "a", names, width=None)
    b = controls.select("against", "b", [name for name in names if name != a], width=None)
    planned = controls.toggle(
        "It is the only one that I will test", "planned", help="Otherwise its p is Tukey-adjusted."
    )
    return Target(cells=(names.index(a), names.index(b)), adjusted=not planned)


def _simulate(
    population: Population,
    target: Target,
    about: Hashable,
    no_effect: bool,
    alpha: float,
    goal: float,
    default: int,
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        most = int(controls.number("Participants, up to", "most", default, 20, 5000, width=170))
        runs = int(controls.select("Studies of each size", "runs", ["100", "200", "1000"], "200"))
        population.require_size(most)
        study: _Study = st.session_state.setdefault("power", _Study(None))
        if study.about != (about, target, most):
            study = st.session_state["power"] = _Study((about, target, most))
        study.running &= len(study.rounds) < runs
        button = st.empty()
        label = "Stop" if study.running else "Carry on" if study.rounds else "Simulate"
        if len(study.rounds) < runs:
            button.button(
                label, type="primary", on_click=setattr, args=(study, "running", not study.running)
            )
    sizes = sorted({max(round(most * sixth / 6), 6) for sixth in range(1, 7)})
    progress = st.empty()
    while study.running and len(study.rounds) < runs:
        found = []
        for size in sizes:
            # Streamlit notices a press of Stop only when something is drawn.
            progress.progress(len(study.rounds) / runs, f"{len(study.rounds)} of {runs}")
            found.append(simulated_p(population, target, size, len(study.rounds)))
        study.rounds.append(found)
    progress.empty()
    if len(study.rounds) >= runs:
        button.empty()
    if not study.rounds:
        st.info(
            "Press Simulate to run many made-up studies, and see how often each size finds the "
            "effect."
        )
        return
    curve = power_curve(pd.DataFrame(study.rounds[:runs], columns=sizes), alpha)
    show.chart(simulated_power(curve, goal, no_effect, alpha), "power")
    if untestable := int(curve["untestable"].sum()):
        st.caption(f"{untestable:,} studies could not be tested, and count as finding nothing.")
