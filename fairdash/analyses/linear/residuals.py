"""A look at what the linear model leaves unexplained, beside the bell curve that it assumes."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import ndtr

from fairdash.analyses.linear.comparison import LinearComparison
from fairdash.analyses.model.sentences import misfit_warnings
from fairdash.charts.chart import Chart, axis_title, figure, hover
from fairdash.charts.palette import BLUE, GREY
from fairdash.stats.arrays import Floats
from fairdash.wording.numbers import counted, fixed

# A shape is called poor only if it is beyond both its limit and this many standard errors.
_STANDARD_ERRORS = 3
_MOST_SKEWNESS = 1.0
_MOST_KURTOSIS = 2.0  # This is the excess over a bell curve's.
_LEAST_KURTOSIS = -1.0
_MOST_BINS = 40


def residuals_of(comparison: LinearComparison) -> Floats:
    """Each answer minus what the model expects of that person and item, as in lme4's `resid`."""
    fit = comparison.fit
    residuals = comparison.observed - comparison.predicted
    blocks = []
    for effects, parameters in fit.outcome.random_terms:
        loadings = effects.values.T @ effects.root(parameters) / fit.residual_sd
        rows, effect = np.indices(loadings.shape)
        columns = effects.group[rows] * loadings.shape[1] + effect
        blocks.append(sparse.coo_array((loadings.ravel(), (rows.ravel(), columns.ravel()))))
    if not blocks:
        return residuals
    # Given the variances, the random effects are a ridge regression with a penalty of 1.
    design = sparse.hstack(blocks, format="csr")
    random_effects = lsqr(design, residuals, damp=1, atol=1e-10, btol=1e-10)[0]
    return np.asarray(residuals - design @ random_effects)


def residuals_chart(comparison: LinearComparison) -> Chart:
    """A histogram of the residuals, with a verdict on their shape."""
    residuals = residuals_of(comparison)
    sd = residuals.std()
    standardised = (residuals - residuals.mean()) / sd
    skewness, kurtosis = float((standardised**3).mean()), float((standardised**4).mean() - 3)

    reach = max(np.abs(residuals).max(), 3 * sd)
    bins = int(np.clip(np.sqrt(len(residuals)), 8, _MOST_BINS))
    counts, edges = np.histogram(residuals, bins, (-reach, reach))
    expected = len(residuals) * np.diff(ndtr((edges - residuals.mean()) / sd))
    middles = ((edges[:-1] + edges[1:]) / 2).tolist()
    table = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "n": counts, "n_expected": expected})
    number = comparison.number
    bars = {
        "type": "bar",
        "name": "The answers",
        "x": middles,
        "y": counts.tolist(),
        "marker": {"color": BLUE},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{number(low)} to {number(high)}", counted(count, "answer"))
            for low, high, count in zip(edges[:-1], edges[1:], counts, strict=True)
        ],
    }
    bell = {
        "type": "scatter",
        "mode": "lines",
        "name": "A bell curve",
        "x": middles,
        "y": expected.tolist(),
        "line": {"color": GREY, "shape": "spline"},
        "hoverinfo": "skip",
    }
    drawn = figure(
        [bars, bell],
        height=340,
        showlegend=True,
        bargap=0.05,
        xaxis={"title": axis_title("← lower than expected · higher than expected →")},
        yaxis={"title": axis_title("Answers")},
    )
    subtitle = (
        "A residual is how far an answer is from what the model expects of that person and item. "
        f"Their skewness is {fixed(skewness)} and their excess kurtosis is {fixed(kurtosis)}. A "
        "bell curve has 0 for both."
    )
    title = "No clear sign of a poor fit: the residuals are roughly bell-shaped"
    if fault := _fault(skewness, kurtosis, len(residuals)):
        title = f"The residuals {fault}, so check the result with the Wilcoxon tests"
    elif comparison.fit.shape_warnings or comparison.misfits:
        title = (
            "Taken together the residuals are roughly bell-shaped, but the model has other faults"
        )
        subtitle = " ".join(
            [*comparison.fit.shape_warnings, *misfit_warnings(comparison), subtitle]
        )
    return Chart(title, subtitle, drawn, table, comparison.origin.about(measure="Residuals"))


def _fault(skewness: float, kurtosis: float, count: int) -> str:
    """Words that follow "The residuals", or "" if their shape is near enough to a bell's."""
    chance = _STANDARD_ERRORS * np.sqrt(6 / count)  # For the kurtosis, it is twice as much.
    if abs(skewness) > max(_MOST_SKEWNESS, chance):
        return f"are lopsided, with a long tail of {'high' if skewness > 0 else 'low'} answers"
    if kurtosis > max(_MOST_KURTOSIS, 2 * chance):
        return "include more extreme values than a bell curve has"
    if kurtosis < min(_LEAST_KURTOSIS, -2 * chance):
        return "are flatter than a bell curve, or fall into separate heaps"
    return ""
