"""A dot and an interval for each level, under a heading for each factor, as for a conjoint."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.charts.chart import Spec, axis_title, figure, labelled_axis, vertical_line
from fairdash.charts.palette import SYMBOLS, colours
from fairdash.charts.rows import stack
from fairdash.escaping import for_plotly
from fairdash.wording.labels import brief

MOST_SERIES = len(SYMBOLS)
_WRAP = 20  # Characters in a line of a level's name, which leaves room for the dots on a phone.
_LINE_HEIGHT = 15
_CHARACTER_WIDTH = 7


def level_dots(
    marks: pd.DataFrame,
    axis_name: str,
    line_at: float | None,
    tickformat: str,
    series: Sequence[str] = (),
) -> Spec:
    """Draw the marks, with a vertical line at `line_at`.

    `marks` has the columns panel, row, estimate, low, high, label and tip. The label is plain text
    that goes beside the interval, and the tip comes from `hover`. If `series` lists the values of
    a column of that name, they share each row, in colours that follow that list.
    """
    rows = stack(marks, "row", "panel", {}, name_panels=False)
    row_names = dict(zip(rows.positions, marks["row"], strict=True))
    y_axis = rows.axis | labelled_axis(list(row_names.values()), row_names, wrap=_WRAP)
    name_lines = 1 + max(text.count("<br>") for text in y_axis["ticktext"])

    marks = marks.assign(line=rows.positions, series=marks.get("series", ""))
    colour_of = colours(series or [""])
    drawn_series = [name for name in colour_of if (marks["series"] == name).any()]
    traces = []
    for index, name in enumerate(drawn_series):
        own = marks[marks["series"] == name].dropna(subset="estimate")
        y = own["line"] + 0.8 * ((index + 0.5) / len(drawn_series) - 0.5)
        symbol = SYMBOLS[list(colour_of).index(name)]
        traces += _dots_and_labels(
            own.assign(y=y), brief(drawn_series)[name], colour_of[name], symbol
        )

    reach = marks[["estimate", "low", "high"]].to_numpy(dtype=float).ravel()
    if line_at is not None:
        reach = np.append(reach, line_at)
    lowest, highest = float(np.nanmin(reach)), float(np.nanmax(reach))
    padding = 0.06 * (highest - lowest) or 0.05
    row_height = max(
        36 if rows.lines < 9 else 24,
        (_LINE_HEIGHT + 2) * name_lines,
        round(_LINE_HEIGHT * len(drawn_series) / 0.8),
    )
    drawn = figure(
        [*traces, rows.heading_trace(lowest - padding)],
        height=(110 if len(drawn_series) > 1 else 80) + rows.lines * row_height,
        showlegend=len(drawn_series) > 1,
        shapes=[] if line_at is None else [vertical_line(line_at) | {"layer": "below"}],
        xaxis={
            "title": axis_title(axis_name),
            "range": [lowest - padding, highest + padding],
            "tickformat": tickformat,
            "tickangle": 0,
        },
        yaxis=y_axis,
    )
    # The last label needs the same room at any width, so it gets a margin and not more axis.
    drawn["layout"]["margin"]["r"] = _CHARACTER_WIDTH * (1 + max(map(len, marks["label"])))
    return drawn


def _dots_and_labels(marks: pd.DataFrame, name: str, colour: str, symbol: str) -> list[Spec]:
    estimate = marks["estimate"]
    low, high = marks["low"].fillna(estimate), marks["high"].fillna(estimate)
    dots = {
        "type": "scatter",
        "mode": "markers",
        "name": for_plotly(name),
        "x": estimate.tolist(),
        "y": marks["y"].tolist(),
        "error_x": {
            "array": (high - estimate).tolist(),
            "arrayminus": (estimate - low).tolist(),
            "width": 0,
        },
        "marker": {"color": colour, "size": 9, "symbol": symbol},
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": marks["tip"].tolist(),
    }
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": high.tolist(),
        "y": marks["y"].tolist(),
        "text": [f"  {for_plotly(label)}" for label in marks["label"]],
        "textposition": "middle right",
        "cliponaxis": False,
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return [dots, labels]
