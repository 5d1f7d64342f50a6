"""Marks for comparisons in pairs: group letters, and a matrix of which pairs differ."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from fairdash.charts.chart import Spec, figure, labelled_axis, wrapped
from fairdash.charts.palette import DIVERGING, colour_scale

MATRIX_KEY = (
    "▲ the row is rated clearly above the column; ▼ clearly below; · no clear difference; "
    "? cannot be compared. Columns are numbered like the rows."
)


def letters_trace(x: Iterable[float], y: Iterable[float], letters: Iterable[str]) -> Spec:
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
    height_of: "pd.Series[float]",
    differences: "pd.Series[float]",
    p_values: "pd.Series[float]",
    sentences: Sequence[str],
    alpha: float,
) -> Spec:
    """The pairs come in the order of `itertools.combinations`; rows run from highest to lowest."""
    size = len(names)
    order = np.argsort(-height_of.fillna(-np.inf).to_numpy(), kind="stable")
    place = np.argsort(order)
    z = np.full((size, size), None)
    marks, tips = np.full(z.shape, "", dtype=object), np.full(z.shape, "", dtype=object)
    firsts, seconds = (place[side] for side in np.triu_indices(size, 1))
    for a, b, gap, p, sentence in zip(
        firsts, seconds, differences, p_values, sentences, strict=True
    ):
        tips[a, b] = tips[b, a] = wrapped(sentence, 50)
        for row, column, signed in ((a, b, gap), (b, a, -gap)):
            z[row, column] = signed if p < alpha else 0
            marks[row, column] = (
                "?" if np.isnan(p) else "·" if p >= alpha else "▲▼"[int(signed < 0)]
            )
    reach = float(np.nanmax([1e-9, *differences.abs()]))
    tiles = {
        "type": "heatmap",
        "z": z.tolist(),
        "zmin": -reach,
        "zmax": reach,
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
    labels = [f"{number}. {names[at]}" for number, at in zip(numbers, order, strict=True)]
    return figure(
        [tiles],
        height=40 + 28 * size,
        xaxis={**labelled_axis(numbers), "side": "top"},
        yaxis={**labelled_axis(labels, wrap=32), "autorange": "reversed"},
    )
