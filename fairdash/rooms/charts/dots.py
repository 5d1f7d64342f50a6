"""Dots with intervals, for the shares and means that a room's charts compare."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.analyses.shares.quantity import Quantity
from fairdash.charts.chart import Spec, axis_title, hover

# The numbers stand to the right of the scale. These are fractions of the scale's length.
_GAP = 0.03
_ROOM_FOR_NUMBERS = 0.24


def span_of(quantity: Quantity, estimates: Sequence[float] = ()) -> tuple[float, float]:
    """The ends of the axis. A study's mean may lie outside a slider that the presenter set."""
    if quantity.statistic == "share":
        return 0, 1
    numbers = [*quantity.measure.span, *estimates]
    return float(np.nanmin(numbers)), float(np.nanmax(numbers))


def dots_axis(quantity: Quantity, span: tuple[float, float]) -> Spec:
    low, high = span
    axis: Spec = {"range": [low - _GAP * (high - low), high + _ROOM_FOR_NUMBERS * (high - low)]}
    if quantity.statistic == "share":
        ticks = {"tickformat": ".0%", "tickvals": [0, 0.25, 0.5, 0.75, 1]}
        return axis | ticks | {"title": axis_title(quantity.name)}
    title = axis_title(" → ".join(quantity.ratings.scale))
    return axis | {"title": title, "tickvals": np.linspace(low, high, 5).tolist()}


def dots(
    quantity: Quantity,
    name: str,
    table: pd.DataFrame,
    places: Sequence[float],
    marker: Spec,
    span: tuple[float, float],
) -> list[Spec]:
    """Dots with intervals, and their numbers at the right.

    The table's columns are the estimate, the two ends of its interval, and the count.
    """
    estimate, low, high, n = table.to_numpy(dtype=float).T
    points = {
        "name": name,
        "mode": "markers",
        "x": estimate.tolist(),
        "error_x": {
            "array": (high - estimate).tolist(),
            "arrayminus": (estimate - low).tolist(),
            "width": 0,
        },
        "marker": {"size": 10, **marker},
        "hoverinfo": "text",
        "hovertext": [
            hover(f"{name}: {quantity.short(value)}", f"n = {count:,.0f}")
            for value, count in zip(estimate, n, strict=True)
        ],
    }
    joiner = " of" if quantity.statistic == "share" else ", n ="
    labels = {
        "mode": "text",
        "x": [span[1] + _GAP * (span[1] - span[0])] * len(estimate),
        "text": [
            "" if np.isnan(value) else f"<b>{quantity.short(value)}</b>{joiner} {count:,.0f}"
            for value, count in zip(estimate, n, strict=True)
        ],
        "textposition": "middle right",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return [{"type": "scatter", "y": list(places), **trace} for trace in (points, labels)]
