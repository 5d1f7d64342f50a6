"""Marks for comparisons in pairs: group letters, and a matrix of which pairs differ."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from fairdash.charts.chart import Spec, figure, labelled_axis, wrapped
from fairdash.charts.palette import DIVERGING, colour_scale

MATRIX_KEY = (
    "▲ the row is rated clearly above the column; ▼ clearly below; · no clear difference; "
    "? cannot be compared. Columns are numbered like the rows."
)


def letters_trace(x: Iterable[float], y: Iterable[float], letters: Iterable[str]) -> Spec:
    """Bold text, such as a level's group letters, just to the right of each point."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": list(x),
        "y": list(y),
        "text": [f" <b>{text}</b>" for text in letters],
        "textposition": "middle right",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def matrix(
    names: Sequence[str],
    estimates: "pd.Series[float]",
    differences: "pd.Series[float]",
    p_values: "pd.Series[float]",
    sentences: Sequence[str],
    alpha: float,
) -> Spec:
    """A square grid that shows, for each pair of `names`, whether they differ at level `alpha`.

    `estimates` has a value for each name, and the rows run from the highest to the lowest.
    `differences`, `p_values` and the tooltips' `sentences` have an entry for each pair, in the
    order of `itertools.combinations`.
    """
    size = len(names)
    order = np.argsort(-estimates.fillna(-np.inf).to_numpy(), kind="stable")
    position_of = np.argsort(order).tolist()
    z = np.full((size, size), None)
    marks = np.full(z.shape, "", dtype=object)
    tips = np.full(z.shape, "", dtype=object)
    pairs = zip(combinations(position_of, 2), differences, p_values, sentences, strict=True)
    for (first, second), difference, p, sentence in pairs:
        for row, column, signed in ((first, second, difference), (second, first, -difference)):
            z[row, column] = signed if p < alpha else 0
            marks[row, column] = _mark(signed, p, alpha)
            tips[row, column] = wrapped(sentence, 50)
    largest = float(np.nanmax([1e-9, *differences.abs()]))
    tiles = {
        "type": "heatmap",
        "z": z.tolist(),
        "zmin": -largest,
        "zmax": largest,
        "colorscale": colour_scale(DIVERGING),
        "showscale": False,
        "text": marks.tolist(),
        "texttemplate": "%{text}",
        "hovertext": tips.tolist(),
        "hoverinfo": "text",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    numbers = [str(number + 1) for number in range(size)]
    labels = [f"{number}. {names[index]}" for number, index in zip(numbers, order, strict=True)]
    return figure(
        [tiles],
        height=40 + 28 * size,
        xaxis={**labelled_axis(numbers), "side": "top"},
        yaxis={**labelled_axis(labels, wrap=32), "autorange": "reversed"},
    )


def _mark(difference: float, p: float, alpha: float) -> str:
    """The symbol for a pair, as `MATRIX_KEY` explains it."""
    if np.isnan(p):
        return "?"
    if p >= alpha:
        return "·"
    return "▼" if difference < 0 else "▲"
