"""The views of the Plan page."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from fairdash import progress
from fairdash.analyses.model.sentences import allowances
from fairdash.analyses.registry import model_for
from fairdash.charts.power import power_chart, simulated_power
from fairdash.errors import InputError
from fairdash.escaping import for_markdown
from fairdash.origin import COMPUTED
from fairdash.ratings.defaults import pooling_note
from fairdash.ratings.nouns import plural
from fairdash.server import jobs
from fairdash.stats.models.cells import Term
from fairdash.stats.ordinal.population import Population, Target
from fairdash.stats.power import linear_power, linear_sample_size, power_curve, simulated_p
from fairdash.ui.session import open_study, results
from fairdash.ui.widgets import controls, show
from fairdash.ui.widgets.page_form import PageForm
from fairdash.wording.numbers import percent

_MOST_ITEMS = 500
_SIZES = {
    "1": "As fitted",
    "0.75": "75% of it",
    "0.5": "Half of it",
    "0.25": "25% of it",
    "0": "None",
}


@dataclass(eq=False)
class _Simulation:
    """A simulation's progress, which survives being stopped."""

    about: Hashable
    # For each round, by its number, the p-value of one simulated study of each size.
    rounds: dict[int, list[float]] = field(default_factory=dict)
    is_running: bool = False

    def start(self) -> None:
        self.is_running = True

    def stop(self) -> None:
        self.is_running = False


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
        response = "How much people differ in the effect (SD)"
        response_sd = controls.number(response, "response_sd", 0.0, 0, 4) if stated[1] else 0
        help = "Above 0, each of a person's answers is of another item, such as a vignette."
        item_sd = controls.number("How much items differ (SD)", "item_sd", 0.0, 0, 4, help=help)
    with right:
        population, about = (
            Population.stated(*stated, response_sd, item_sd),
            (stated, response_sd, item_sd),
        )
        _simulate(population, Target(term=(0,)), about, stated[0] == 1, alpha, goal, 360)


def fitted_view(form: PageForm, alpha: float, goal: float) -> None:
    with form.filtering():
        kind = model_for(form.ratings)
        model = kind(**kind.ask_design(form, allow_each=False))
    ratings = model.part(form.ratings.where(**model.where))
    population = results.cached(
        results.key_for(open_study.identity(), ratings, ("population", repr(model))),
        lambda: Population.fitted(ratings, model.spec(ratings)),
        size=results.size_of_a_fit(ratings),
        is_heavy=results.is_heavy(ratings),
    )
    show.warnings(population.design.set_aside or ratings.set_aside)
    left, right = st.columns([1, 2], gap="large")
    with left:
        target = _target(population)
        help = "An effect picked because it stood out is usually overestimated, so plan for less."
        size = float(controls.select("Size of the effect", "size", _SIZES, width=None, help=help))
        if lets := allowances([effects.term for effects, root in population.spreads if root.any()]):
            st.caption(for_markdown(f"In each simulated study, as in these ratings, {lets}."))
        for note in pooling_note(ratings, [*model.factors, *model.covariates]):
            st.caption(for_markdown(note))
    with right:
        about = (open_study.identity(), ratings.measure, repr(model), size)
        _simulate(population.scaled(target, size), target, about, not size, alpha, goal, 120)


def _target(population: Population) -> Target:
    grid = population.grid
    terms: dict[str, Term | str] = {grid.term_name(term): term for term in grid.terms}
    usual = list(terms)[-1]
    terms |= {name: name for name in population.slopes}
    options = {name: f"The effect of {name.replace(':', ' × ')}" for name in terms}
    options["contrast"] = "A contrast between two cells"
    chosen = controls.select("To find", "target", options, usual, width=None)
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


def _sizes(
    population: Population, default: int
) -> tuple[dict[int, tuple[int, int | None]], str, str]:
    """The people and items at each point of the curve; what it counts; and what stays the same."""

    def up_to(most: int, fewest: int) -> list[int]:
        return sorted({max(round(most * sixth / 6), fewest) for sixth in range(1, 7)})

    def people(label: str) -> int:
        return int(controls.number(label, "most", default, 20, 5000, width=150))

    if not population.item:
        return {n: (n, None) for n in up_to(people("Participants, up to"), 6)}, "participants", ""
    noun, have = plural(population.item), len(population.design.levels(population.item))
    label = for_markdown(noun[0].upper() + noun[1:])
    spread = (
        "Everyone rates all those of their conditions."
        if population.everyone_rates_all
        else "Each person gives as many ratings as now, if there are items enough."
    )
    if (
        controls.segments("Vary", "vary", {"people": "People", "items": "Items"}, resets=["items"])
        == "people"
    ):
        most = people("Participants, up to")
        items = int(
            controls.number(label, "items", min(have, _MOST_ITEMS), 3, _MOST_ITEMS, width=150)
        )
        items = population.items_near(items)
        held = f"With {items:,} {noun}. {spread}"
        return {n: (n, items) for n in up_to(most, 6)}, "participants", held
    most = people("Participants")
    usual = min(max(3 * have, 24), _MOST_ITEMS)
    items = int(controls.number(f"{label}, up to", "items", usual, 3, _MOST_ITEMS, width=150))
    sizes: dict[int, tuple[int, int | None]] = {
        n: (most, n) for n in map(population.items_near, up_to(items, 4))
    }
    return sizes, noun, f"With {most:,} participants. {spread}"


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
        sizes, unit, held = _sizes(population, default)
        runs = int(controls.select("Studies of each size", "runs", ["100", "200", "1000"], "200"))
        population.require_size(*sizes[max(sizes)])
        inputs = (about, target, *sizes.values())
        simulation: _Simulation | None = st.session_state.get("power")
        if not simulation or simulation.about != inputs:
            simulation = st.session_state["power"] = _Simulation(inputs)
        if not simulation.is_running and len(simulation.rounds) < runs:
            label = "Carry on" if simulation.rounds else "Simulate"
            st.button(label, type="primary", on_click=simulation.start)
    if simulation.is_running:
        work = partial(_run_rounds, simulation, population, target, list(sizes.values()), runs)
        try:
            results.wait_for((simulation, runs), work, is_heavy=True)
        except results.Pending:
            results.show_progress("Fewer studies", on_stop=simulation.stop)
            return
        simulation.stop()
    rounds = list(simulation.rounds.values())[:runs]
    if not rounds:
        st.info(
            "Press Simulate to run many made-up studies, and see how often each size finds the "
            "effect."
        )
        return
    curve = power_curve(pd.DataFrame(rounds, columns=list(sizes)), alpha, unit)
    show.chart(simulated_power(curve, goal, no_effect, alpha, held), "power")
    if untestable := int(curve["untestable"].sum()):
        st.caption(f"{untestable:,} studies could not be tested, and count as finding nothing.")


def _run_rounds(
    simulation: _Simulation,
    population: Population,
    target: Target,
    sizes: list[tuple[int, int | None]],
    runs: int,
) -> None:
    """Add rounds until there are `runs`. Each round is seeded by its number."""
    started, first = time.monotonic(), len(simulation.rounds)
    for number in range(first, runs):
        stage = f"{number} of {runs}"
        if number > first + 2:
            seconds_a_round = (time.monotonic() - started) / (number - first)
            stage += f", about {seconds_a_round * (runs - number):,.0f} s left"
        found = []
        for people, items in sizes:
            jobs.let_others_go_first()
            with progress.stage(stage):
                progress.report("simulating")
                found.append(simulated_p(population, target, people, number, items))
        simulation.rounds[number] = found
