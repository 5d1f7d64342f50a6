"""A covariate's curve: what the model expects along its range, with the ratings beside it.

If the covariate's slope may differ by a factor, each level of that factor has its own curve.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdash import progress
from fairdash.analyses.analysis import Detail
from fairdash.analyses.model.charts import OBSERVED, observed_name
from fairdash.analyses.model.comparison import Comparison, slope_factors
from fairdash.charts.chart import Chart, Spec, axis_title, figure, hover
from fairdash.charts.palette import BLUE, colours, translucent
from fairdash.escaping import for_plotly
from fairdash.stats.arrays import Floats
from fairdash.stats.ordinal.share_residuals import bands
from fairdash.wording.labels import brief, in_a_headline
from fairdash.wording.numbers import counted, listed, p_value, percent

_POINTS = 21
_MOST_NAMED = 3  # With more curves than this, a title names only the two that differ most.
_DASHES = ["solid", "dash", "dot", "dashdot"]


@dataclass(frozen=True, eq=False)
class _Curve:
    """What the model expects along a covariate, for the ratings at one level or for all of them."""

    level: str
    rows: NDArray[np.bool_]  # The ratings that it describes.
    x: Floats
    estimate: Floats
    low: Floats
    high: Floats


def curve_details(comparison: Comparison) -> dict[str, Detail]:
    """Each covariate's curves, by their keys in links."""
    offered: dict[str, Detail] = {}
    if not comparison.has_quantity:
        return offered
    for name in comparison.fit.covariates:
        by_factor = {
            factor: Detail(
                f"The curves of {name}", partial(_curves_by_level, comparison, name, factor)
            )
            for factor in slope_factors(comparison.fit, name)
            if not np.isnan(comparison.term_p[factor, name])
        }
        one_curve = Detail(f"The curve of {name}", partial(_one_curve, comparison, name))
        offered[f"curve.{name}"] = Detail.among(by_factor) or one_curve
    return offered


def slope_sentences(comparison: Comparison) -> dict[tuple[str, ...], str]:
    """For each term that lets a slope differ and has curves, their title without a full stop."""
    sentences: dict[tuple[str, ...], str] = {}
    for name in comparison.fit.covariates if comparison.has_quantity else []:
        for factor in slope_factors(comparison.fit, name):
            if not np.isnan(comparison.term_p[factor, name]):
                ends = _curves_of_levels(comparison, name, factor, points=2)
                sentences[factor, name] = _title_of_curves(comparison, name, factor, ends)
    return sentences


def _curve(
    comparison: Comparison,
    name: str,
    level: str,
    rows: NDArray[np.bool_],
    weights: Floats,
    points: int,
) -> _Curve:
    """The curve over the range that these ratings have, averaged over the cells by `weights`."""
    values = comparison.fit.ratings.numbers(name)[rows]
    x = np.linspace(values.min(), values.max(), points)
    expected = []
    for count, value in enumerate(x, 1):
        progress.report(f"point {count} of {points}")
        expected.append(comparison.expected_at(name, value, weights / weights.sum()))
    return _Curve(level, rows, x, *np.array(expected).T)


def _curves_of_levels(comparison: Comparison, name: str, factor: str, points: int) -> list[_Curve]:
    """A curve for each level that has one. No curve goes beyond its own level's values."""
    fit = comparison.fit
    level_of_cell = fit.grid.codes[fit.factors.index(factor)]
    curves = []
    for code, level in enumerate(fit.ratings.levels(factor)):
        weights = np.where(level_of_cell == code, comparison.cell_weights, 0)
        if weights.any():
            rows = fit.ratings.codes(factor) == code
            curves.append(_curve(comparison, name, level, rows, weights, points))
    return [curve for curve in curves if not np.isnan(curve.estimate).any()]


def _one_curve(comparison: Comparison, name: str) -> Chart:
    everyone = np.ones(len(comparison.fit.ratings), dtype=bool)
    curve = _curve(comparison, name, "", everyone, comparison.cell_weights, _POINTS)
    what = comparison.quantity.what
    p = comparison.term_p[(name,)]
    first, last = map(comparison.number, curve.estimate[[0, -1]])
    span = f"from {first} where it is {curve.x[0]:,.6g} to {last} where it is {curve.x[-1]:,.6g}"
    if miss := comparison.misfits.get(name):
        title = f"A straight line describes “{name}” poorly: {miss}"
    elif p < comparison.fit.alpha:
        direction = "rises" if curve.estimate[-1] > curve.estimate[0] else "falls"
        title = f"The {what} {direction} with “{name}”, {span}"
    else:
        title = f"No clear sign that “{name}” matters: the expected {what} runs {span}"
    return _chart(comparison, name, None, [curve], title, p)


def _curves_by_level(comparison: Comparison, name: str, factor: str) -> Chart:
    curves = _curves_of_levels(comparison, name, factor, _POINTS)
    title = _title_of_curves(comparison, name, factor, curves)
    return _chart(comparison, name, factor, curves, title, comparison.term_p[factor, name])


def _title_of_curves(
    comparison: Comparison, name: str, factor: str, curves: Sequence[_Curve]
) -> str:
    """Say whether the slopes differ, and where the curves start and end."""
    verdict = f"the effect of “{name}” changes with “{factor}”"
    if comparison.term_p[factor, name] < comparison.fit.alpha:
        verdict = verdict[0].upper() + verdict[1:]
    else:
        verdict = f"There is no clear sign that {verdict}"
    if name in comparison.misfits:
        return f"{verdict}, but straight lines describe it poorly: {comparison.misfits[name]}"
    if not curves:
        return verdict
    named = sorted(curves, key=lambda curve: curve.estimate[0] - curve.estimate[-1])
    if len(named) > _MOST_NAMED:
        named = [named[0], named[-1]]
    levels = in_a_headline(factor, comparison.fit.ratings.levels(factor))
    share_a_range = len({(curve.x[0], curve.x[-1]) for curve in named}) == 1

    def end(curve: _Curve, index: int) -> str:
        number = comparison.number(curve.estimate[index])
        return number if share_a_range else f"{number} at {curve.x[index]:,.6g}"

    spans = [
        f"from {end(curve, 0)} to {end(curve, -1)} for “{levels[curve.level]}”" for curve in named
    ]
    x = named[0].x
    along = f"as it goes from {x[0]:,.6g} to {x[-1]:,.6g}, " if share_a_range else ""
    return f"{verdict}: {along}the {comparison.quantity.what} goes {listed(spans)}"


def _chart(
    comparison: Comparison,
    name: str,
    factor: str | None,
    curves: Sequence[_Curve],
    title: str,
    p: float,
) -> Chart:
    fit = comparison.fit
    levels = fit.ratings.levels(factor) if factor else []
    traces = []
    tables = []
    for index, curve in enumerate(curves):
        colour = colours(levels)[curve.level] if factor else BLUE
        line = _line_trace(comparison, name, curve, colour)
        marks = _observed_trace(comparison, name, curve)
        table = pd.DataFrame({"estimate": curve.estimate, "low": curve.low, "high": curve.high})
        table.insert(0, name, curve.x, allow_duplicates=True)
        if factor:
            table.insert(0, factor, curve.level, allow_duplicates=True)
            line["name"] = for_plotly(f"{factor}: {brief(levels)[curve.level]}")
            line["line"]["dash"] = _DASHES[index % len(_DASHES)]
            marks["marker"]["line"] = {**marks["marker"]["line"], "color": colour}
            marks["showlegend"] = False
            for end, side in ((0, "left"), (-1, "right")):
                line["textposition"][end] = f"{_label_height(curve, curves, end)} {side}"
        traces += [_band_trace(curve, colour), line, marks]
        tables.append(table)

    values = fit.ratings.numbers(name)
    margin = 2.5 * np.ptp(values) / (_POINTS - 1)  # It makes room for the labels at the ends.
    y_axis: Spec = {"title": axis_title(comparison.quantity.what.capitalize())}
    if comparison.quantity.statistic == "share":
        y_axis |= {"tickformat": ".0%", "range": [0, 1.05]}
    drawn = figure(
        traces,
        height=380,
        showlegend=True,
        xaxis={"title": axis_title(name), "range": [values.min() - margin, values.max() + margin]},
        yaxis=y_axis,
    )
    measure = f"{comparison.quantity.name}, expected along {name}"
    origin = comparison.quantity_origin.about(measure=measure)
    subtitle = _subtitle(comparison, has_several=bool(factor), p=p)
    return Chart(title, subtitle, drawn, pd.concat(tables, ignore_index=True), origin)


def _label_height(curve: _Curve, curves: Sequence[_Curve], end: int) -> str:
    """Where a label goes at one end of its curve, so that curves which meet there stay legible."""
    ranked = sorted(curves, key=lambda each: each.estimate[end])
    if curve is ranked[-1]:
        return "top"
    return "bottom" if curve is ranked[0] else "middle"


def _subtitle(comparison: Comparison, has_several: bool, p: float) -> str:
    p_text = "" if np.isnan(p) else f" ({p_value(p)})"
    units = f" in {comparison.model_units}" if comparison.model_units else ""
    return (
        f"{'Each with' if has_several else 'With'} its {percent(1 - comparison.fit.alpha)} "
        f"interval, and all else as in the ratings{p_text}. The model takes the effect to be "
        f"straight{units}. The {'short' if has_several else 'grey'} marks are bands of the "
        "ratings, with no adjustment."
    )


def _band_trace(curve: _Curve, colour: str) -> Spec:
    return {
        "type": "scatter",
        "mode": "none",
        "x": [*curve.x, *curve.x[::-1]],
        "y": [*curve.low, *curve.high[::-1]],
        "fill": "toself",
        "fillcolor": translucent(colour),
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _line_trace(comparison: Comparison, name: str, curve: _Curve, colour: str) -> Spec:
    numbers = [comparison.number(y) for y in curve.estimate]
    return {
        "type": "scatter",
        "mode": "lines+text",
        "name": "Expected by the model",
        "x": curve.x.tolist(),
        "y": curve.estimate.tolist(),
        "text": [f"<b>{numbers[0]}</b>", *[""] * (_POINTS - 2), f"<b>{numbers[-1]}</b>"],
        "textposition": ["middle left"] + ["middle right"] * (_POINTS - 1),
        "cliponaxis": False,
        "line": {"color": colour},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{name} {value:.4g}", number)
            for value, number in zip(curve.x, numbers, strict=True)
        ],
    }


def _observed_trace(comparison: Comparison, name: str, curve: _Curve) -> Spec:
    values = comparison.fit.ratings.numbers(name)[curve.rows]
    band = bands(values)
    counts = np.bincount(band)
    observed = np.bincount(band, comparison.observed[curve.rows]) / counts
    return {
        "type": "scatter",
        "mode": "markers",
        "name": observed_name(comparison),
        "x": (np.bincount(band, values) / counts).tolist(),
        "y": observed.tolist(),
        "marker": {**OBSERVED, "symbol": "line-ew"},
        "hoverinfo": "text",
        "hovertext": [
            hover(comparison.number(y), counted(n, "rating"))
            for y, n in zip(observed, counts, strict=True)
        ],
    }
