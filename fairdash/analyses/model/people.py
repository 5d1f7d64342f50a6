"""How much people disagree: each one's own effect, and the share who lean each way."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fairdash.analyses.analysis import Detail
from fairdash.analyses.model.comparison import Comparison
from fairdash.charts.chart import Chart, axis_title, figure, hover, reference_line
from fairdash.charts.palette import BLUE, GREY
from fairdash.stats.models.contrast_families import Family, Means
from fairdash.stats.ordinal.likelihood import Problem
from fairdash.stats.ordinal.person_effects import leanings, lets_people_differ
from fairdash.wording.numbers import counted, fixed, percent

LABEL = "How people differ"
_OUT_BY = 0.05  # in a share
_MOST_DOTS = 1_000


def people_detail(comparison: Comparison, problem: Problem) -> Detail | None:
    """For any pair of levels that people respond to differently; first, the furthest apart."""
    fit, choices = comparison.fit, {}
    varied = [effects.term for effects, values in fit.outcome.spreads if values.any()]
    for factor in fit.factors:
        if not any(lets_people_differ(term, factor, fit.asked.factors) for term in varied):
            continue
        means = fit.means(Family((factor,)))
        gaps, levels = means.differences[0], means.grid.levels[0]
        for pair in np.argsort(-np.abs(gaps), kind="stable")[: (~np.isnan(gaps)).sum()]:
            a, b = sorted((means.a[pair], means.b[pair]), reverse=bool(gaps[pair] < 0))
            make = partial(_chart, comparison, problem, means, a, b)
            choices[f"{factor}: {levels[a]} against {levels[b]}"] = Detail(LABEL, make)
    return Detail.among(choices)


def _chart(comparison: Comparison, problem: Problem, means: Means, a: int, b: int) -> Chart:
    fit, names = comparison.fit, comparison.names(means)
    found = leanings(fit.outcome, problem, fit.grid, means.weights[a] - means.weights[b], fit.alpha)
    people = fit.ratings.frame["participant"].cat.categories
    table = pd.DataFrame({"participant": people, "estimate": found.own}).dropna()
    table = table.sort_values("estimate", ignore_index=True)
    shown = table.iloc[:: max(-(-len(table) // _MOST_DOTS), 1)]
    reach = [found.average - 2.8 * found.sd, found.average + 2.8 * found.sd, *shown["estimate"]]
    x = np.linspace(min(*reach, -0.5), max(*reach, 0.5), 80)
    lower = 1 - round(found.share, 2)
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": "People in general, by the model",
            "x": x.tolist(),
            "y": ndtr((x - found.average) / found.sd).tolist(),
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
            "hovertext": [hover(who, fixed(own, signed=True)) for who, own in shown.to_numpy()],
        },
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": [0],
            "y": [1 - found.share],
            "text": [f"<b>{percent(lower)}</b>   "],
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
        shapes=[reference_line(0)],
    )
    title = (
        f"About {percent(1 - lower)} of people lean toward “{names[a]}”, and {percent(lower)} "
        f"toward “{names[b]}”"
    )
    if abs(found.among_these - found.share) > max(_OUT_BY, (found.high - found.low) / 2):
        title = (
            "People's effects do not follow the model's bell curve: "
            f"{(table['estimate'] > 0).sum():,} of {len(table):,} lean toward “{names[a]}”, and "
            f"the rest toward “{names[b]}”"
        )
    elif found.low < 0.5 < found.high:
        title = (
            f"It is not clear which way most people lean: {percent(found.low)} to "
            f"{percent(found.high)} lean toward “{names[a]}”, and the rest toward “{names[b]}”"
        )
    elif lower < 0.01:
        title = f"Nearly everyone leans toward “{names[a]}” over “{names[b]}”"
    subtitle = (
        f"The model puts {percent(1 - lower)} right of zero ({percent(1 - fit.alpha)} interval "
        f"{percent(found.low)} to {percent(found.high)}), if "
        "people's effects are spread normally. A few ratings say little, so each dot is pulled "
        f"toward the average: {(table['estimate'] < 0).sum():,} of "
        f"{counted(len(table), 'participant')} are left of zero."
    )
    measure = f"Each person's effect in log odds: {names[a]} minus {names[b]}"
    return Chart(title, subtitle, drawn, table, comparison.origin.about(measure=measure))
