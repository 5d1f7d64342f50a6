"""How much people disagree: each participant's own effect, and the share who lean each way."""

import math
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fairdash.analyses.analysis import Detail
from fairdash.analyses.model.ordinal_comparison import OrdinalComparison
from fairdash.charts.chart import Chart, axis_title, figure, hover, vertical_line
from fairdash.charts.palette import BLUE, GREY
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.ordinal.person_effects import estimate_person_effects, lets_people_differ
from fairdash.wording.numbers import counted, fixed, percent

LABEL = "How people differ"
# The smallest gap between the model's share and the participants' that counts as a poor fit.
_SMALLEST_MISFIT = 0.05
_MOST_DOTS = 1_000


def people_detail(comparison: OrdinalComparison, problem: Problem) -> Detail | None:
    """A chart for each pair of levels whose effect the model lets differ between people.

    The pair that is furthest apart comes first. A pair is left out if nobody rated both of its
    levels, because its chart would have no participants in it.
    """
    fit = comparison.fit
    choices = {}
    terms = [effects.term for effects, values in fit.outcome.random_terms if values.any()]
    for factor in fit.factors:
        if not any(lets_people_differ(term, factor, fit.asked.factors) for term in terms):
            continue
        means = fit.means(Family((factor,)))
        gaps = means.differences[0]
        levels = means.grid.levels[0]
        raters = _raters(problem, means)
        for pair in np.argsort(-np.abs(gaps), kind="stable"):
            a, b = means.a[pair], means.b[pair]
            if np.isnan(gaps[pair]) or raters[a].isdisjoint(raters[b]):
                continue
            if gaps[pair] < 0:
                a, b = b, a
            make = partial(_chart, comparison, problem, means, a, b)
            choices[f"{factor}: {levels[a]} against {levels[b]}"] = Detail(LABEL, make)
    return Detail.among(choices)


def _raters(problem: Problem, means: Means) -> list[set[int]]:
    """For each mean, the participants who rated any of the cells that it averages."""
    participants = problem.ratings.codes("participant")[problem.rows]
    cells = problem.cells[problem.cell]
    return [set(participants[weights[cells] > 0].tolist()) for weights in means.weights]


def _chart(comparison: OrdinalComparison, problem: Problem, means: Means, a: int, b: int) -> Chart:
    """Each participant's effect of level `a` against `b`, on the model's cumulative curve."""
    fit = comparison.fit
    names = comparison.names(means)
    effects = estimate_person_effects(
        fit.outcome, problem, fit.grid, means.weights[a] - means.weights[b], fit.alpha
    )
    people = fit.ratings.frame["participant"].cat.categories
    table = pd.DataFrame({"participant": people, "estimate": effects.own}).dropna()
    table = table.sort_values("estimate", ignore_index=True)
    step = max(math.ceil(len(table) / _MOST_DOTS), 1)
    shown = table.iloc[::step]
    x_values = [
        effects.average - 2.8 * effects.sd,
        effects.average + 2.8 * effects.sd,
        *shown["estimate"],
    ]
    x = np.linspace(min(*x_values, -0.5), max(*x_values, 0.5), 80)
    below = 1 - round(effects.share, 2)
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": "People in general, by the model",
            "x": x.tolist(),
            "y": ndtr((x - effects.average) / effects.sd).tolist(),
            "line": {"color": GREY},
            "hoverinfo": "skip",
        },
        {
            "type": "scatter",
            "mode": "markers",
            "name": "One participant",
            "x": shown["estimate"].tolist(),
            "y": ((shown.index + 0.5) / max(len(table), 1)).tolist(),
            "marker": {"color": BLUE, "size": 7},
            "hoverinfo": "text",
            "hovertext": [
                hover(name, fixed(effect, signed=True)) for name, effect in shown.to_numpy()
            ],
        },
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": [0],
            "y": [1 - effects.share],
            "text": [f"<b>{percent(below)}</b>   "],
            "textposition": "top left",
            "marker": {"color": GREY, "size": 9, "symbol": "diamond"},
            "showlegend": False,
            "hoverinfo": "skip",
        },
    ]
    drawn = figure(
        traces,
        height=380,
        showlegend=True,
        xaxis={"title": axis_title(f"← {names[b][:30]} · log odds · {names[a][:30]} →")},
        yaxis={
            "title": axis_title("Share of people at or below"),
            "tickformat": ".0%",
            "range": [-0.03, 1.05],
        },
        shapes=[vertical_line(0)],
    )
    title = (
        f"About {percent(1 - below)} of people lean toward “{names[a]}”, and {percent(below)} "
        f"toward “{names[b]}”"
    )
    if abs(effects.among_these - effects.share) > max(
        _SMALLEST_MISFIT, (effects.high - effects.low) / 2
    ):
        title = (
            "People's effects do not follow the model's bell curve: "
            f"{(table['estimate'] > 0).sum():,} of {len(table):,} lean toward “{names[a]}”, and "
            f"the rest toward “{names[b]}”"
        )
    elif effects.low < 0.5 < effects.high:
        title = (
            f"It is not clear which way most people lean: {percent(effects.low)} to "
            f"{percent(effects.high)} lean toward “{names[a]}”, and the rest toward “{names[b]}”"
        )
    elif below < 0.01:
        title = f"Nearly everyone leans toward “{names[a]}” over “{names[b]}”"
    subtitle = (
        f"The model puts {percent(1 - below)} right of zero ({percent(1 - fit.alpha)} interval "
        f"{percent(effects.low)} to {percent(effects.high)}), if "
        "people's effects are spread normally. A few ratings say little, so each dot is pulled "
        f"toward the average: {(table['estimate'] < 0).sum():,} of "
        f"{counted(len(table), 'participant')} are left of zero."
    )
    measure = f"Each person's effect in log odds: {names[a]} minus {names[b]}"
    return Chart(title, subtitle, drawn, table, comparison.origin.about(measure=measure))
