"""The Plan page's three ways to find a sample size: a formula, and two kinds of simulation."""

import numpy as np
import pandas as pd
import streamlit as st

from fairdash.analyses.model.sentences import allowances
from fairdash.analyses.registry import model_for
from fairdash.charts.power import power_chart
from fairdash.errors import InputError, quoted
from fairdash.escaping import for_markdown
from fairdash.origin import COMPUTED
from fairdash.ratings.defaults import pooling_note
from fairdash.stats.models.cells import Term
from fairdash.stats.models.spec import MAX_FACTORS
from fairdash.stats.population import Population, Target
from fairdash.stats.power import linear_power, linear_sample_size
from fairdash.ui.plan.simulation import simulation_view
from fairdash.ui.session import open_study, results
from fairdash.ui.widgets import controls, show
from fairdash.ui.widgets.page_form import PageForm
from fairdash.wording.numbers import percent

_EFFECT_SIZES = {
    "1": "As fitted",
    "0.75": "75% of it",
    "0.5": "Half of it",
    "0.25": "25% of it",
    "0": "None",
}
_NOT_FOR_CHOICES = (
    "This measure is a choice, and studies can be simulated only from ratings, sliders and scores. "
    "To compare a choice between two options under two conditions, use “Simulate a stated effect” "
    "with 2 points on the scale."
)


def formula_view(alpha: float, goal: float) -> None:
    """Power from the F test's formula. `goal` is the power that is wanted."""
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
    """Power by simulation, for two conditions and an effect that the visitor states."""
    left, right = st.columns([1, 2], gap="large")
    with left:
        kinds = {"ordinal": "A point on a scale", "continuous": "A slider or a score"}
        is_continuous = controls.segments("Each answer is", "answer", kinds) == "continuous"
        if is_continuous:
            help = (
                "The gap between the two means, over the SD of one answer. By convention, 0.2 is "
                "small, 0.5 medium and 0.8 large."
            )
            effect = controls.number("Standardised difference, d", "d", 0.4, 0, 5, help=help)
        else:
            help = "1 is no effect. 2 lifts a share rated fair from 50% to about 65%."
            effect = controls.number("Odds ratio", "odds", 2.0, 1, 50, help=help)
        designs = {"between": "Different people", "within": "The same people"}
        design = controls.segments("The two conditions are rated by", "design", designs)
        is_within = design == "within"
        answers = int(controls.number("Answers a person in a condition", "answers", 1, 1, 50))
        if is_continuous:
            help = "At 1, people differ from each other as much as one person's answers do."
            points = 0
        else:
            help = "The 2024 study found 0.7 to 1.5."
            points = int(controls.number("Points on the scale", "points", 6, 2, 11))
        sd = controls.number("How much people differ (SD)", "sd", 1.0, 0, 4, help=help)
        response_sd = 0.0
        if is_within:
            label = "How much people differ in the effect (SD)"
            response_sd = controls.number(label, "response_sd", 0.0, 0, 4)
        help = "Above 0, each of a person's answers is of another item, such as a vignette."
        item_sd = controls.number("How much items differ (SD)", "item_sd", 0.0, 0, 4, help=help)
    sds = (sd, response_sd, item_sd)
    if is_continuous:
        population = Population.stated_continuous(effect, is_within, answers, *sds)
    else:
        population = Population.stated(effect, is_within, answers, points, *sds)
    with right:
        simulation_view(
            population,
            Target(term=(0,)),
            population_key=(is_continuous, effect, is_within, answers, points, sds),
            no_effect=not population.means.any(),
            alpha=alpha,
            goal=goal,
            default_people=360,
        )


def fitted_view(form: PageForm, alpha: float, goal: float) -> None:
    """Power by simulation, from a model that is fitted to the open study's ratings."""
    if form.ratings.kind == "choice":
        st.info(_NOT_FOR_CHOICES)
        return
    with form.filtering():
        kind = model_for(form.ratings)
        model = kind(**kind.ask_design(form, allow_each=False))
    if len(form.ratings.design.varied) > MAX_FACTORS:
        note = f"A simulation takes at most three factors. This one uses {quoted(model.factors)}"
        st.info(for_markdown(f"{note}, and you can choose others under Compare."))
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
        target = _choose_target(population)
        help = "An effect picked because it stood out is usually overestimated, so plan for less."
        size = float(
            controls.select("Size of the effect", "size", _EFFECT_SIZES, width=None, help=help)
        )
        varying_terms = [effects.term for effects, root in population.random_terms if root.any()]
        if what_varies := allowances(varying_terms):
            st.caption(
                for_markdown(f"In each simulated study, as in these ratings, {what_varies}.")
            )
        for note in pooling_note(ratings, [*model.factors, *population.model.covariates]):
            st.caption(for_markdown(note))
    with right:
        simulation_view(
            population.scaled(target, size),
            target,
            population_key=(open_study.identity(), ratings.measure, repr(model), size),
            no_effect=size == 0,
            alpha=alpha,
            goal=goal,
            default_people=120,
        )


def _choose_target(population: Population) -> Target:
    """Ask which effect or contrast the planned study has to find."""
    grid = population.grid
    terms: dict[str, Term | str] = {grid.term_name(term): term for term in grid.terms}
    default = list(terms)[-1]
    terms |= {name: name for name in population.model.slope_terms}
    options = {name: f"The effect of {name.replace(':', ' × ')}" for name in terms}
    options["contrast"] = "A contrast between two cells"
    chosen = controls.select("To find", "target", options, default, width=None)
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
