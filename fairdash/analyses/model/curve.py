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
    """Draw the expected share along one covariate, averaged over the cells."""
    fit = comparison.fit
    share = comparison.quantity
    values = fit.ratings.numbers(name)
    x = np.linspace(values.min(), values.max(), _POINTS)
    # Each cell counts by its number of ratings, unless it has no expected share.
    cell_weights = np.where(np.isnan(fit.expected(share.cut).values), 0, fit.counts)
    rows = []
    for count, value in enumerate(x, 1):
        progress.report(f"point {count} of {_POINTS}")
        expected_shares = cell_shares(fit.outcome, fit.grid, share.cut, (name, value))
        expected_shares = expected_shares.averaged(cell_weights[None] / cell_weights.sum())
        rows.append([expected_shares.values[0], *np.ravel(expected_shares.interval(fit.alpha))])
    table = pd.DataFrame(rows, columns=["estimate", "low", "high"])
    table.insert(0, name, x, allow_duplicates=True)
    estimate, low, high = np.array(rows).T

    band = bands(values)
    counts = np.bincount(band)
    middles = np.bincount(band, values) / counts
    observed = np.bincount(band, fit.ratings.frame["rating"].to_numpy() >= share.cut) / counts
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
                f"<b>{percent(y)}</b>" if index in (0, _POINTS - 1) else ""
                for index, y in enumerate(estimate)
            ],
            "textposition": ["middle left"] + ["middle right"] * (_POINTS - 1),
            "cliponaxis": False,
            "line": {"color": BLUE},
            "hoverinfo": "text",
            "hovertext": [
                hover(f"{name} {value:.4g}", percent(y))
                for value, y in zip(x, estimate, strict=True)
            ],
        },
        {
            "type": "scatter",
            "mode": "markers",
            "name": IN_THE_RATINGS,
            "x": middles.tolist(),
            "y": observed.tolist(),
            "marker": {**OBSERVED, "symbol": "line-ew"},
            "hoverinfo": "text",
            "hovertext": [
                hover(percent(y), counted(n, "rating"))
                for y, n in zip(observed, counts, strict=True)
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
    p = comparison.term_p[(name,)]
    span = (
        f"from {percent(estimate[0])} where it is {x[0]:,.6g} to {percent(estimate[-1])} where it "
        f"is {x[-1]:,.6g}"
    )
    direction = "rises" if estimate[-1] > estimate[0] else "falls"
    title = (
        f"The {share.what} {direction} with “{name}”, {span}"
        if p < fit.alpha
        else f"No clear sign that “{name}” matters: the expected {share.what} runs {span}"
    )
    if miss := comparison.misfits.get(name):
        title = f"A straight line describes “{name}” poorly: {miss}"
    p_text = "" if np.isnan(p) else f" ({p_value(p)})"
    subtitle = (
        f"With its {percent(1 - fit.alpha)} interval, and all else as in the ratings"
        f"{p_text}. The model takes the effect to be straight "
        "in log odds. The grey marks are bands of the ratings, with no adjustment."
    )
    origin = comparison.share_origin.about(measure=f"{share.name}, expected along {name}")
    return Chart(title, subtitle, drawn, table, origin)
