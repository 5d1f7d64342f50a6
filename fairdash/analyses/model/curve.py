"""A covariate's curve: the expected share along its range, with the observed share beside it."""

import numpy as np
import pandas as pd

from fairdash import progress
from fairdash.analyses.model.charts import IN_THE_RATINGS, OBSERVED
from fairdash.analyses.model.comparison import Comparison
from fairdash.charts.chart import Chart, axis_title, figure, hover
from fairdash.charts.palette import BLUE, translucent
from fairdash.stats.ordinal.expected_shares import cell_shares
from fairdash.stats.ordinal.share_residuals import bands
from fairdash.wording.numbers import counted, p_value, percent

_POINTS = 21


def covariate_curve(comparison: Comparison, name: str) -> Chart:
    fit, share = comparison.fit, comparison.quantity
    values = fit.ratings.numbers(name)
    x = np.linspace(values.min(), values.max(), _POINTS)
    mix = np.where(np.isnan(fit.expected(share.cut).values), 0, fit.counts)
    rows = []
    for count, value in enumerate(x, 1):
        progress.report(f"point {count} of {_POINTS}")
        found = cell_shares(fit.outcome, fit.grid, share.cut, (name, value))
        found = found.averaged(mix[None] / mix.sum())
        rows.append([found.values[0], *np.ravel(found.interval(fit.alpha))])
    table = pd.DataFrame(rows, columns=["estimate", "low", "high"])
    table.insert(0, name, x, allow_duplicates=True)
    estimate, low, high = np.array(rows).T

    band = bands(values)
    counts = np.bincount(band)
    middles = np.bincount(band, values) / counts
    seen = np.bincount(band, fit.ratings.frame["rating"].to_numpy() >= share.cut) / counts
    traces = [
        {
            "type": "scatter",
            "mode": "none",
            "x": [*x, *x[::-1]],
            "y": [*low, *high[::-1]],
            "fill": "toself",
            "fillcolor": translucent(BLUE),
            "showlegend": False,
            "hoverinfo": "skip",
        },
        {
            "type": "scatter",
            "mode": "lines+text",
            "name": "Expected by the model",
            "x": x.tolist(),
            "y": estimate.tolist(),
            "text": [
                f"<b>{percent(y)}</b>" * (at in (0, _POINTS - 1)) for at, y in enumerate(estimate)
            ],
            "textposition": ["middle left"] + ["middle right"] * (_POINTS - 1),
            "cliponaxis": False,
            "line": {"color": BLUE},
            "hoverinfo": "text",
            "hovertext": [
                hover(f"{name} {at:.4g}", percent(y)) for at, y in zip(x, estimate, strict=True)
            ],
        },
        {
            "type": "scatter",
            "mode": "markers",
            "name": IN_THE_RATINGS,
            "x": middles.tolist(),
            "y": seen.tolist(),
            "marker": {**OBSERVED, "symbol": "line-ew"},
            "hoverinfo": "text",
            "hovertext": [
                hover(percent(y), counted(n, "rating")) for y, n in zip(seen, counts, strict=True)
            ],
        },
    ]
    drawn = figure(
        traces,
        height=380,
        showlegend=True,
        xaxis={
            "title": axis_title(name),
            "range": [x[0] - 2.5 * (x[1] - x[0]), x[-1] + 2.5 * (x[1] - x[0])],
        },
        yaxis={
            "title": axis_title(share.what.capitalize()),
            "tickformat": ".0%",
            "range": [0, 1.05],
        },
    )
    p = comparison.term_p[name,]
    span = (
        f"from {percent(estimate[0])} where it is {x[0]:,.6g} to {percent(estimate[-1])} where it "
        f"is {x[-1]:,.6g}"
    )
    way = "rises" if estimate[-1] > estimate[0] else "falls"
    title = (
        f"The {share.what} {way} with “{name}”, {span}"
        if p < fit.alpha
        else f"No clear sign that “{name}” matters: the expected {share.what} runs {span}"
    )
    if miss := comparison.misfits.get(name):
        title = f"A straight line describes “{name}” poorly: {miss}"
    subtitle = (
        f"With its {percent(1 - fit.alpha)} interval, and all else as in the ratings"
        f"{'' if np.isnan(p) else f' ({p_value(p)})'}. The model takes the effect to be straight "
        "in log odds. The grey marks are bands of the ratings, with no adjustment."
    )
    origin = comparison.share_origin.about(measure=f"{share.name}, expected along {name}")
    return Chart(title, subtitle, drawn, table, origin)
