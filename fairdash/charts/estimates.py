"""The simple chart of a finding: a bar for each number, with its interval and its value."""

import pandas as pd

from fairdash.charts.chart import Spec, figure, labelled_axis
from fairdash.charts.palette import BLUE, GREY
from fairdash.charts.rows import stack
from fairdash.escaping import for_plotly

MOST_BARS = 12
_WRAP = 19  # Characters in a line of a name, which leaves room for the bars on a phone.
_CHARACTER_WIDTH = 8
_INTERVAL_COLOUR = "#6b7480"  # It shows on both kinds of bar, and on light and dark pages.


def estimate_bars(marks: pd.DataFrame, start: float, end: float) -> Spec:
    """Draw bars that begin at `start`, on an axis that reaches at least to `end`.

    `marks` has the columns row, estimate, low, high, label, tip and is_named, and may have panel.
    The bars that the claim names are coloured.
    """
    rows = stack(marks, "row", "panel" if "panel" in marks else None, {}, name_panels=False)
    y_axis = rows.axis | labelled_axis(marks["row"].tolist(), rows.positions, wrap=_WRAP)
    name_lines = 1 + max(text.count("<br>") for text in y_axis["ticktext"])
    estimate = marks["estimate"]
    low, high = marks["low"].fillna(estimate), marks["high"].fillna(estimate)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": (estimate - start).tolist(),
        "base": start,
        "y": rows.positions,
        "width": 0.62,
        "marker": {"color": [BLUE if is_named else GREY for is_named in marks["is_named"]]},
        "opacity": 0.8,
        "hoverinfo": "text",
        "hovertext": marks["tip"].tolist(),
    }
    ends = [each for each in zip(low, high, rows.positions, strict=True) if each[0] < each[1]]
    intervals = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for left, right, _ in ends for x in (left, right, None)],
        "y": [y for _, _, line in ends for y in (line, line, None)],
        "line": {"color": _INTERVAL_COLOUR, "width": 2},
        "hoverinfo": "skip",
    }
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": high.clip(lower=start).tolist(),
        "y": rows.positions,
        "text": [f"\u00a0\u00a0{for_plotly(label)}" for label in marks["label"]],
        "textposition": "middle right",
        "textfont": {"weight": 700},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    left = min(start, float(low.min()))
    drawn = figure(
        [bars, *([intervals] if ends else []), labels, rows.heading_trace(left)],
        height=20 + rows.lines * max(36 if rows.lines < 9 else 28, 17 * name_lines + 4),
        xaxis={"visible": False, "range": [left, max(end, float(high.max()), left + 1e-9)]},
        yaxis=y_axis,
    )
    drawn["layout"]["margin"]["r"] = _CHARACTER_WIDTH * (2 + max(map(len, marks["label"])))
    return drawn
