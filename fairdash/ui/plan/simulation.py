"""Simulating power on the Plan page, in a job that can be stopped and carried on."""

import contextvars
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from fairdash import progress
from fairdash.charts.power import simulated_power
from fairdash.escaping import for_markdown
from fairdash.ratings.nouns import plural
from fairdash.server import jobs
from fairdash.stats.population import Population, Target
from fairdash.stats.power import power_curve, simulated_p
from fairdash.ui.session import results
from fairdash.ui.widgets import controls, show

_MOST_ITEMS = 500
_POINTS_ON_THE_CURVE = 6


class _Size(NamedTuple):
    """How large one simulated study is."""

    people: int
    items: int | None = None


@dataclass(frozen=True)
class _Axis:
    """The horizontal axis of the power curve."""

    sizes: dict[int, _Size]  # The study to simulate at each of the axis's values.
    unit: str = "participants"
    held_constant: str = ""  # Sentences that say what is the same at every point.


@dataclass(eq=False)
class _Simulation:
    """A simulation's progress, which survives being stopped."""

    inputs: Hashable
    # For each round, by its number, the p-value of one simulated study of each size.
    rounds: dict[int, list[float]] = field(default_factory=dict)
    is_running: bool = False

    def start(self) -> None:
        self.is_running = True

    def stop(self) -> None:
        self.is_running = False


def simulation_view(
    population: Population,
    target: Target,
    *,
    population_key: Hashable,
    no_effect: bool,
    alpha: float,
    goal: float,
    default_people: int,
) -> None:
    """Draw the simulation's controls, and then its progress or its power curve.

    `population_key` differs whenever the population does. The rounds so far are then dropped.
    """
    with st.container(horizontal=True, vertical_alignment="bottom"):
        axis = _choose_axis(population, default_people)
        runs = int(controls.select("Studies of each size", "runs", ["100", "200", "1000"], "200"))
        population.require_size(*axis.sizes[max(axis.sizes)])
        sizes = list(axis.sizes.values())
        simulation = _simulation_for((population_key, target, *sizes))
        if not simulation.is_running and len(simulation.rounds) < runs:
            label = "Carry on" if simulation.rounds else "Simulate"
            st.button(label, type="primary", on_click=simulation.start)
    if simulation.is_running:
        work = partial(_run_rounds, simulation, population, target, sizes, runs)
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
    curve = power_curve(pd.DataFrame(rounds, columns=list(axis.sizes)), alpha, axis.unit)
    show.chart(simulated_power(curve, goal, no_effect, alpha, axis.held_constant), "power")
    if untestable := int(curve["untestable"].sum()):
        st.caption(f"{untestable:,} studies could not be tested, and count as finding nothing.")


def _choose_axis(population: Population, default_people: int) -> _Axis:
    """Ask how large the studies get, and whether it is their people or their items that vary."""

    def ask_people(label: str) -> int:
        return int(controls.number(label, "most", default_people, 20, 5000, width=150))

    def ask_items(label: str, default: int) -> int:
        default = min(default, _MOST_ITEMS)
        return int(controls.number(label, "items", default, 3, _MOST_ITEMS, width=150))

    if not population.item:
        people = ask_people("Participants, up to")
        return _Axis({n: _Size(n) for n in _steps_up_to(people, fewest=6)})

    noun = plural(population.item)
    label = for_markdown(noun[0].upper() + noun[1:])
    items_in_the_data = len(population.design.levels(population.item))
    if population.everyone_rates_all:
        who_rates_what = "Everyone rates all those of their conditions."
    else:
        who_rates_what = "Each person gives as many ratings as now, if there are items enough."
    options = {"people": "People", "items": "Items"}
    if controls.segments("Vary", "vary", options, resets=["items"]) == "people":
        people = ask_people("Participants, up to")
        items = population.items_near(ask_items(label, items_in_the_data))
        sizes = {n: _Size(n, items) for n in _steps_up_to(people, fewest=6)}
        return _Axis(sizes, "participants", f"With {items:,} {noun}. {who_rates_what}")

    people = ask_people("Participants")
    items = ask_items(f"{label}, up to", max(3 * items_in_the_data, 24))
    sizes = {n: _Size(people, n) for n in map(population.items_near, _steps_up_to(items, fewest=4))}
    return _Axis(sizes, noun, f"With {people:,} participants. {who_rates_what}")


def _steps_up_to(most: int, fewest: int) -> list[int]:
    steps = range(1, _POINTS_ON_THE_CURVE + 1)
    return sorted({max(round(most * step / _POINTS_ON_THE_CURVE), fewest) for step in steps})


def _simulation_for(inputs: Hashable) -> _Simulation:
    """This tab's simulation, or a new one if its inputs have changed."""
    simulation: _Simulation | None = st.session_state.get("power")
    if not simulation or simulation.inputs != inputs:
        simulation = st.session_state["power"] = _Simulation(inputs)
    return simulation


def _run_rounds(
    simulation: _Simulation, population: Population, target: Target, sizes: list[_Size], runs: int
) -> None:
    """Add rounds until there are `runs`. Each round is seeded by its number."""
    started = time.monotonic()
    first = len(simulation.rounds)
    for number in range(first, runs):
        count = f"{number} of {runs}"
        if number > first + 2:
            seconds_a_round = (time.monotonic() - started) / (number - first)
            count += f", about {seconds_a_round * (runs - number):,.0f} s left"
        p_values = []
        for size in sizes:
            jobs.let_others_go_first()
            with _reporting_only(count):
                p_values.append(simulated_p(population, target, size.people, number, size.items))
        simulation.rounds[number] = p_values


@contextmanager
def _reporting_only(count: str) -> Iterator[None]:
    """Report `count` in place of the steps of each fit, which would hide how many are done.

    Each of those steps still reaches the job runner, so a stopped job ends in the middle of a fit.
    """
    with progress.stage("Simulating"):
        outside = contextvars.copy_context()
    outside.run(progress.report, count)
    with progress.watched(lambda _step: outside.run(progress.report, count)):
        yield
